import numpy as np
import pandas as pd
import pytest
from support import days_after

import fairfit
from fairfit.preparation.outliers import stray_errors, stray_targets
from fairfit.preparation.plan import Plan
from fairfit.tables.profiles import kind_of

DAYS = np.arange(1000)
X, NOISE = np.random.default_rng(0).normal(size=(2, len(DAYS)))
FLAT = 100 + 10 * X + 3 * NOISE


def strays(y, changes, **columns):
    table = pd.DataFrame({"day": DAYS, "x": X, **columns, "y": y})
    table.loc[list(changes), "y"] = list(changes.values())
    kinds = {name: kind_of(values) for name, values in table.items()}
    del kinds["y"]
    plan = Plan("y", "regression", [], None, None, [], kinds, [], list(kinds), {}, [])
    return np.flatnonzero(stray_targets(table, plan)).tolist()


def test_slips_at_either_end_are_strays():
    assert strays(FLAT, {5: 99999, 70: 999, 300: -999}) == [5, 70, 300]


def test_a_few_large_errors_are_strays_and_a_new_level_or_a_known_size_is_not():
    week, months = (np.abs(NOISE[:300]) + 300 * (DAYS[:300] < n) for n in (7, 60))
    assert np.flatnonzero(stray_errors(week, worst_in_training=4)).tolist() == list(range(7))
    assert not stray_errors(months, worst_in_training=4).any()
    assert not stray_errors(week, worst_in_training=200).any()


@pytest.mark.parametrize(
    "column",
    [
        np.isin(DAYS, [5, 980]).astype(int),
        np.where(np.isin(DAYS, [5, 980]), "flagship", "other"),
        np.where(np.isin(DAYS, [5, 980]), 50, NOISE),
        days_after("2020-01-01", np.where(DAYS == 980, 366 + 5, DAYS % 200 * (DAYS < 200))),
    ],
    ids=["flag", "level", "size", "day"],
)
def test_what_an_input_explains_is_no_stray(column):
    assert strays(FLAT, {5: 5000, 980: 5100}) == [5, 980]
    assert strays(FLAT, {5: 5000, 980: 5100}, cause=column) == []


def test_long_tails_and_rare_amounts_are_left_alone():
    tails = np.random.default_rng(1).lognormal(0, 1.5, (100, len(DAYS)))
    assert sum(bool(strays(each, {})) for each in tails) <= 5
    assert strays(0.0 * DAYS, {1: 5, 2: 900}) == []


def test_stray_targets_move_no_prediction_and_are_still_scored():
    table = pd.DataFrame({"x": X, "y": FLAT})[:400]
    slipped = table.assign(y=table["y"].mask(table.index < 6, 100 * table["y"]))
    with pytest.warns(UserWarning, match="6 rows with a target far.*train.outliers: keep"):
        run = fairfit.fit(slipped, "y", train={"folds": 2})
    assert 0 < (run.test_predictions.index < 6).sum() < 6
    found = run.model.predict(table)
    assert (found["prediction"] - table["y"]).abs().mean() < 3
    assert (found["upper"] - found["lower"]).mean() < 15
    assert run.metrics["evaluate"]["test"]["rmse"] > 500
    assert run.results.evaluation.guess.value == pytest.approx(100, abs=3)
    kept = fairfit.fit(slipped, "y", train={"folds": 2, "outliers": "keep"})
    assert (kept.model.predict(table)["prediction"] - table["y"]).abs().mean() > 30


def test_an_event_that_is_once_in_training_and_once_in_the_test_is_no_stray():
    is_sale = np.isin(DAYS, [100, 900])
    table = pd.DataFrame({"day": DAYS, "event": np.where(is_sale, "sale", "none"), "x": X})
    run = fairfit.fit(
        table.assign(y=FLAT + 5000 * is_sale), "y", split={"time": "day"}, train={"folds": 2}
    )
    assert run.results.finalized.ignored == []
