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
        assert 0.87 <= NEW["price"].between(each["lower"], each["upper"]).mean() <= 0.95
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
