import numpy as np
import pandas as pd
import pytest
from support import ROOT, houses

import fairfit

NEW = houses(1000, seed=9)


def width(found):
    return (found["upper"] - found["lower"]).mean()


def test_intervals_hold_and_widen_as_less_is_known(priced):
    model, known = priced.model(), (["area", "rooms", "town"], ["rooms", "town"], ["town"])
    found = [model.predict(NEW[names], partial=True) for names in known]
    for each in found:
        assert 0.87 <= NEW["price"].between(each["lower"], each["upper"]).mean() <= 0.97
    assert width(found[0]) < width(found[1]) < width(found[2])


def test_unknown_columns_follow_the_known_ones(priced):
    found = priced.model().predict(NEW[["rooms", "town"]], partial=True)["prediction"]
    best = NEW.groupby(["rooms", "town"])["price"].transform("mean")
    assert (found - NEW["price"]).std() < 1.08 * (best - NEW["price"]).std()


def test_they_follow_a_relation_that_rises_and_falls():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"hour": random.uniform(0, 24, 2000), "other": random.normal(size=2000)})
    table["light"] = 6 - np.abs(table["hour"] - 12) + random.normal(0, 1, 2000)
    table["y"] = table["light"] + table["other"] + random.normal(0, 1, 2000)
    model = fairfit.fit(table, "y", train={"model": "linear"}).model
    found = model.predict(pd.DataFrame({"hour": [2, 10, 22]}), partial=True)["prediction"]
    assert found.tolist() == pytest.approx([-4, 4, -4], abs=0.7)


def test_unknown_is_not_the_blank_that_training_had():
    table = houses(600)
    table["price"] -= 60_000 * table["garden"].isna()
    model, row = fairfit.fit(table, "price", train={"model": "linear"}).model, NEW.head(1)
    none, unknown = (
        model.predict(each, partial=True)["prediction"][0]
        for each in (row.assign(garden=None), row.drop(columns="garden"))
    )
    assert unknown - none == pytest.approx(54_000, rel=0.25)
    pd.testing.assert_frame_equal(model.predict(NEW, partial=True), model.predict(NEW))


def test_a_blank_that_training_never_had_is_unknown_by_default(priced):
    model, rows = priced.model(), NEW.dropna().head(20)
    absent = model.predict(rows.drop(columns="area"), partial=True)
    pd.testing.assert_frame_equal(model.predict(rows.assign(area=None)), absent)
    pd.testing.assert_frame_equal(model.predict(rows[3:4].assign(area=None)), absent[3:4])


def test_a_model_of_format_1_says_that_it_cannot_allow_for_them():
    model = fairfit.load(ROOT / "tests/format_1/amount.fairfit")
    rows = pd.read_csv(ROOT / "tests/format_1/table.csv").head(3)
    found = model.predict(rows[model.predictor.ranked_inputs[:1]], partial=True, reasons=True)
    assert found["warning"].str.contains("trained again").all()


@pytest.mark.parametrize(("name", "value"), [("area", 167), ("month", 13), ("month", 0)])
def test_a_value_beyond_the_range_is_flagged_on_either_side(name, value):
    table = houses(600).assign(
        month=np.arange(600) * 7 % 12 + 1, area=lambda t: t["area"] * 20 - 430
    )
    table.loc[0, "area"] = 334
    model = fairfit.fit(table[table["area"] >= 334], "price", train={"model": "linear"}).model
    assert (
        f"{name} is {value}, outside"
        in model.predict(table[1:2].assign(**{name: value}))["warning"][1]
    )


def described(rows, seed):
    random = np.random.default_rng(seed)
    state, x = random.integers(0, 3, rows), random.normal(size=rows).round(2)
    filler = random.choice(["flat", "near", "park", "with", "view", "of", "the", "city"], (rows, 8))
    words = np.column_stack([filler, np.array(["ruined", "plain", "luxury"])[state]])
    y = 100 + 5 * x + np.array([-40, 0, 80])[state] + random.normal(0, 3, rows)
    return pd.DataFrame({"x": x, "text": [" ".join(random.permutation(w)) for w in words], "y": y})


def test_an_unknown_text_is_any_text_and_not_a_blank_one():
    table, new = described(600, 0), described(500, 1)
    model = fairfit.fit(table, "y", train={"model": "linear"}).model
    found = model.predict(new[["x"]], partial=True)
    assert found["prediction"].mean() == pytest.approx(new["y"].mean(), abs=8)
    assert 0.83 <= new["y"].between(found["lower"], found["upper"]).mean() <= 0.97
    assert set(model.predictor.joint.marginals["text"].levels).isdisjoint(table["text"])


def test_a_rare_flag_is_allowed_for_and_has_its_sign():
    random = np.random.default_rng(0)
    flags = pd.DataFrame(random.random((2500, 4)) < 0.015).add_prefix("flag").astype(int)
    table = flags.assign(x=random.normal(size=2500))
    table["y"] = 50 + 20 * flags.sum(axis=1) + table["x"] + random.normal(0, 2, 2500)
    model = fairfit.fit(table, "y", clean={"keep": list(flags)}, train={"model": "linear"}).model
    plain = table[flags.sum(axis=1) == 0].head(5)
    assert model.explain(plain)[list(flags)].to_numpy() == pytest.approx(-0.3, abs=0.27)


def test_a_date_in_another_century_is_flagged():
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(600) * 7 % 900, "D")
    model = fairfit.fit(houses(600).assign(sold=days), "price", train={"model": "linear"}).model
    new = houses(600).head(3).assign(sold=["1921-05-01", "2024-05-01", "2121-05-01"])
    assert model.predict(new)["warning"].str.contains("far from").tolist() == [True, False, True]


def test_an_interval_keeps_the_bound_where_rows_pile_up():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(3000, 2)), columns=["a", "b"])
    table["claims"] = random.poisson(np.exp(0.5 * table["a"] + 0.6 * table["b"]))
    model, new = fairfit.fit(table[:2000], "claims", train={"model": "linear"}).model, table[2000:]
    found = model.predict(new[["a"]], partial=True)
    assert new["claims"].between(found["lower"], found["upper"]).mean() > 0.87


def test_a_category_alone_gives_the_shares_of_its_rows():
    random = np.random.default_rng(0)
    kind, sex = random.integers(0, 3, 900), random.integers(0, 2, 900)
    sizes = random.normal(0, 0.7, (900, 3)) + 2 * np.eye(3)[kind] + (sex * (kind > 0))[:, None] * 3
    table = pd.DataFrame(sizes).add_prefix("size").assign(sex=np.array(["F", "M"])[sex])
    table["kind"] = np.array(list("abc"))[kind]
    model = fairfit.fit(table, "kind", train={"model": "boosting", "folds": 2}).model
    found = model.predict(pd.DataFrame({"sex": ["F", "M"]}), partial=True).filter(like="proba_")
    shares = pd.crosstab(table["sex"], table["kind"], normalize="index")
    assert found.to_numpy() == pytest.approx(shares.to_numpy(), abs=0.08)
