import numpy as np
import pandas as pd
import pytest
from support import customers, days_after, houses

from fairfit.evaluation.data_changes import data_changes


def test_the_metrics_file_and_what_the_model_leans_on(priced):
    scores, details = priced.metrics("evaluate"), priced.details("evaluate")
    assert (
        scores["low"]["rmse"]
        < scores["test"]["rmse"]
        < scores["high"]["rmse"]
        < scores["baseline"]["rmse"]
    )
    assert list(details["importance"])[:2] == ["area", "town"]
    test = priced.table("test")
    errors = abs(priced.model("model").predict(test)["prediction"] - test["price"])
    assert scores["test"]["mae"] == pytest.approx(errors.mean())
    assert details["details"]["within_tolerance"] == pytest.approx(
        (errors <= 0.1 * test["price"]).mean(), abs=1e-5
    )


def test_class_details_add_up(project):
    made = project(customers(400, ("a", "b", "c")), "outcome").run(
        train={"model": "tree", "params": {"max_depth": 2}}
    )
    details, test = made.details("evaluate"), made.table("test")
    assert (
        details["details"]["confusion"]
        == pd.crosstab(
            test["outcome"],
            pd.Categorical(made.model("model").predict(test)["prediction"], list("abc")),
            dropna=False,
        )
        .to_numpy()
        .tolist()
    )
    split = details["explanation"]["tree"]["split"]
    assert split["feature"] == "spend"
    assert "spend is above" in made.text("reports/report.html")


@pytest.mark.parametrize("trend", [0, 400])
def test_a_flattering_shuffle_is_shown_and_a_harmless_one_is_not(project, capsys, trend):
    days = np.random.default_rng(0).integers(0, 1000, 1200)
    table = houses(1200).assign(sold=days_after("2020-01-01", days))
    table["price"] += trend * days
    made = project(table, "price").run(train={"model": "boosting"})
    assert ("future" in made.metrics("evaluate")) == bool(trend)
    assert ("scored on the future" in capsys.readouterr().out) == bool(trend)


def test_data_changes():
    old = houses(500)
    new = pd.concat(
        [old[10:], houses(100, seed=1).assign(area=lambda t: t["area"] * 2)], ignore_index=True
    )
    new.loc[:2, "price"] = 1
    found = data_changes(old, new.sample(frac=1, random_state=0), ["house_id"])
    assert [
        getattr(found, key) for key in ("rows_added", "rows_removed", "rows_edited", "drifted")
    ] == [
        100,
        10,
        3,
        ["area"],
    ]


@pytest.mark.parametrize("own_level", [0, 100_000])
def test_a_score_that_holds_only_for_known_entities_is_shown(project, capsys, own_level):
    table, random = houses(1200).drop(columns="house_id"), np.random.default_rng(0)
    table["street"] = [f"s{row // 20}" for row in range(1200)]
    table["price"] += np.repeat(random.normal(0, own_level, 60), 20).round()
    made = project(table, "price").run(train={"model": "linear"})
    assert ("new" in made.metrics("evaluate")) == bool(own_level)
    assert ("for a street that the model has seen" in capsys.readouterr().out) == bool(own_level)
