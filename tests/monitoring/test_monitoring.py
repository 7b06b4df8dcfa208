import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support import ROOT, houses, loans, monitored, run

import fairfit

LINEAR = {"model": "linear"}
TRAINING = loans(4000, 0, year=2023)


@pytest.fixture(scope="module")
def model():
    return fairfit.fit(TRAINING, "default", train=LINEAR).model


def test_rows_like_the_training_rows_hold(model):
    found = monitored(model, loans(6000, 1))
    assert (found["verdict"], found["drift"], found["bias"]["covered"]) == ("holding", [], ["sex"])
    assert [each["period"] for each in found["periods"]] == [f"2024-{n:02}" for n in range(1, 13)]


def test_few_rows_show_nothing(model):
    assert monitored(model, loans(60, 1))["verdict"] == "unknown"


def test_late_decay_is_not_hidden_by_sound_months(model):
    new = loans(12_000, 8)
    late = new["day"] >= "2024-12-01"
    new["default"] = new["default"].mask(late, new["default"].to_numpy()[::-1])
    found = monitored(model, new)
    assert found["verdict"] == "decayed"
    assert [p["period"] for p in found["periods"] if p["verdict"] == "decayed"] == ["2024-12"]


def test_without_labels_it_ranks_the_drift_and_never_holds(model):
    new = loans(5000, 3, spread=0.5)
    found = monitored(model, new.assign(noise=new["noise"] + 2).drop(columns="default"))
    assert found["verdict"] == "unknown"
    assert [each["column"] for each in found["drift"]] == ["debt", "income", "noise"]
    actual = roc_auc_score(new["default"], model.predict(new)["proba_1"])
    assert found["expected"]["roc_auc"] == pytest.approx(actual, abs=0.025)
    assert actual < 0.73
    assert "can see a change in how the target" in " ".join(found["notes"])


def test_a_model_that_is_sure_of_everything_expects_no_more_than_it_got():
    tree = fairfit.fit(TRAINING, "default", train={"model": "tree"})
    expected = monitored(tree.model, loans(2000, 4).drop(columns="default"))["expected"]["roc_auc"]
    assert expected == pytest.approx(tree.metrics["evaluate"]["test"]["roc_auc"], abs=0.04)


def test_the_expected_error_grows_with_the_houses(priced):
    large = houses(8000, 5).query("area > 110")
    expected = monitored(priced.model(), large.drop(columns="price"))["expected"]["mae"]
    actual = (priced.model().predict(large)["prediction"] - large["price"]).abs().mean()
    assert expected == pytest.approx(actual, rel=0.2)


def test_training_rows_cannot_vouch_for_the_model(model):
    assert "trained on many" in monitored(model, TRAINING)["summary"]
    later = loans(1500, 6, flipped=0.15)
    found = monitored(model, pd.concat([TRAINING, later]))
    assert (found["verdict"], found["rows"]) == ("decayed", len(later))


def test_rows_that_training_filtered_out_are_not_decay():
    def with_mansions(table):
        return table.assign(price=table["price"] * np.where(table.index % 50, 1, 40))

    clean = {"filter": "price < 900000"}
    model = fairfit.fit(with_mansions(houses(2000)), "price", clean=clean, train=LINEAR).model
    found = monitored(model, with_mansions(houses(2000, 1)))
    assert (found["verdict"], found["rows"]) == ("holding", 1960)


def test_a_model_of_format_1_is_monitored():
    table = pd.read_csv(ROOT / "tests/format_1/table.csv")
    model = fairfit.load(ROOT / "tests/format_1/amount.fairfit")
    name = model.predictor.plan.target
    assert monitored(model, table.assign(**{name: 2 * table[name]}))["verdict"] == "decayed"


def test_the_command(model, here):
    model.save("m.fairfit")
    loans(3000, 7, flipped=0.15).rename(columns={"default": "<b>"}).to_csv("new.csv", index=False)
    command = ["fairfit", "monitor", "new.csv", "--model", "m.fairfit"]
    done = run(*command, "--target", "<b>", "--output", "m.html", check=False)
    assert (done.returncode, "Verdict: decayed" in done.stdout) == (1, True)
    assert "2024-12" in (here / "m.html").read_text(encoding="utf-8")
    found = json.loads(run(*command, "--json", "--period", "quarter").stdout)
    assert (found["verdict"], len(found["periods"])) == ("unknown", 4)


def test_copies_of_a_row_are_one_case(model):
    for seed in range(10, 15):
        found = monitored(model, pd.concat([loans(100, seed).assign(day="2024-01-01")] * 20))
        assert (found["verdict"], found["drift"]) == ("unknown", [])


def test_new_levels_of_a_wide_category_are_drift_and_raise_the_expected_error():
    random = np.random.default_rng(0)
    shops = random.integers(0, 200, 4000)
    table = pd.DataFrame({"shop": [f"s{n}" for n in shops], "x": random.normal(size=4000)})
    table["y"] = random.normal(0, 3, 200)[shops] + table["x"] + random.normal(size=4000)
    model = fairfit.fit(table, "y", train=LINEAR).model
    found = monitored(model, table.assign(shop="new " + table["shop"]).drop(columns="y"))
    assert [(each["column"], each["distance"]) for each in found["drift"]] == [("shop", 1)]
    assert found["expected"]["rmse"] == pytest.approx(10**0.5, rel=0.25)


def test_labels_that_have_all_become_one_class_are_decay(model):
    assert monitored(model, loans(2000, 9).assign(default=1))["verdict"] == "decayed"


def test_drift_from_a_top_value_and_to_a_rare_level_is_seen():
    def table(seed, at_top, in_one_shop):
        random = np.random.default_rng(seed)
        shops = np.where(
            random.random(3000) < in_one_shop, 59, random.integers(0, 1800, 3000) ** 2 // 54_000
        )
        stars = np.where(random.random(3000) < at_top, 5, random.integers(1, 5, 3000))
        y = stars + random.normal(size=3000)
        return pd.DataFrame({"stars": stars, "shop": [f"s{n}" for n in shops], "y": y})

    model = fairfit.fit(table(0, 0.95, 0), "y", train=LINEAR).model
    drift = monitored(model, table(1, 0.1, 0.2))["drift"]
    assert [each["distance"] for each in drift] == pytest.approx([0.85, 0.2], abs=0.05)


def test_values_beyond_the_range_are_drift_and_allow_no_expectation(model):
    new = loans(2000, 9).drop(columns="default")
    found = monitored(model, new.assign(debt=new["debt"].mask(new["debt"] > 1, 500)))
    assert ([each["column"] for each in found["drift"]], found["expected"]) == (["debt"], {})


def test_neither_a_mistyped_date_nor_an_earlier_one_hides_late_decay():
    def with_signup(table):
        return table.assign(signup=table["day"] - pd.Timedelta(days=3000))[["signup", *table]]

    training = TRAINING.assign(day=TRAINING["day"].mask(TRAINING.index == 0, pd.Timestamp("2033")))
    new = loans(12_000, 8)
    new["default"] = new["default"].mask(
        new["day"] >= "2024-12-01", new["default"].to_numpy()[::-1]
    )
    earlier = new.assign(signup=pd.Timestamp("2015-06-01"))
    for old, later in ((training, new), (with_signup(TRAINING), earlier)):
        model = fairfit.fit(
            old, "default", clean={"features": ["debt", "income"]}, train=LINEAR
        ).model
        assert monitored(model, later)["verdict"] == "decayed"
