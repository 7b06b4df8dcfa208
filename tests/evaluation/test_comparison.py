import pandas as pd
import pytest
from support import houses, loans

import fairfit
from fairfit.evaluation.comparison import Version, compare_models

LOANS = loans(4000, 0).drop(columns="day")
COSTS = {"costs": {"miss": 5, "false_alarm": 1}}


def version(table, target, train=None, **sections):
    run = fairfit.fit(table, target, train={"model": "linear", **(train or {})}, **sections)
    results = run.results
    return Version("", results.params, run.tested_model.predictor, results.table, results.indices)


@pytest.mark.parametrize(
    ("old", "new", "verdict", "metric"),
    [
        ({"threshold": 0.5}, {"threshold": 0.95}, "worse", "accuracy"),
        ({"best": "f1"}, {"threshold": 0.95}, "worse", "f1"),
        ({"threshold": 0.2}, {"threshold": 0.5}, "worse", "cost"),
        (COSTS, {"best": "f1"}, "worse", "cost"),
        ({"threshold": 0.5}, COSTS, "better", "cost"),
        ({"threshold": 0.5}, {"recall": 0.9}, "better", "recall"),
        ({"recall": 0.9}, {"recall": 0.3}, "worse", "recall"),
        ({"threshold": 0.5}, {"threshold": 0.5}, "within noise", "log_loss"),
    ],
)
def test_decisions_are_judged_by_their_aim(old, new, verdict, metric):
    found = compare_models(*(version(LOANS, "default", {"decision": each}) for each in (old, new)))
    assert (found.verdict, found.metric) == (verdict, metric)


def test_the_old_model_keeps_a_column_that_the_new_data_has_lost():
    table = houses(800)
    found = compare_models(version(table, "price"), version(table.drop(columns="town"), "price"))
    assert (found.verdict, found.unknown_to_old, found.on_new_rows) == ("worse", [], None)


def test_new_rows_are_scored_apart():
    later = houses(400, seed=1).assign(town="Dale", price=lambda t: t["price"] * 1.5)
    new = version(pd.concat([houses(800), later], ignore_index=True), "price")
    apart = compare_models(version(houses(800), "price"), new).on_new_rows
    n_later = (new.table["town"].iloc[new.indices.test] == "Dale").sum()
    assert (apart.verdict, apart.n_rows) == ("better", n_later)


@pytest.mark.parametrize("towns", [{"Ash": "A", "Birch": "B", "Cedar": "C"}, {"Ash": "Alder"}])
def test_respelt_levels_do_not_handicap_the_old_model(towns):
    table = houses(2000).drop(columns="house_id")
    old, new = version(table, "price"), version(table.replace({"town": towns}), "price")
    found = compare_models(old, new)
    assert (found.verdict, found.on_new_rows) == ("within noise", None)
    assert found.n_rows == len(set(old.indices.test) & set(new.indices.test))
