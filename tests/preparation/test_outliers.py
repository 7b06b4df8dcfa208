import numpy as np
import pandas as pd
import pytest

import fairfit
from fairfit.preparation.outliers import stray_targets
from fairfit.preparation.plan import Plan

DAYS = np.arange(1000)
X, NOISE = np.random.default_rng(0).normal(size=(2, len(DAYS)))
FLAT, RISING = 100 + 10 * X + 3 * NOISE, 100 + 0.2 * DAYS + 3 * NOISE


def strays(y, changes, time=None, task="regression", **columns):
    table = pd.DataFrame({"day": DAYS, "x": X, **columns, "y": y})
    table.loc[list(changes), "y"] = list(changes.values())
    kinds = {n: "number" if v.dtype.kind in "if" else "category" for n, v in table.items()}
    del kinds["y"]
    plan = Plan("y", task, [], None, None, [], kinds, [], list(kinds), {}, [])
    return np.flatnonzero(stray_targets(table, plan, time)).tolist()


def test_slips_at_either_end_are_strays():
    assert strays(FLAT, {5: 99999, 70: 999, 300: -999}) == [5, 70, 300]


def test_zeros_are_strays_among_the_latest_rows_unless_such_days_came_before():
    unbooked = dict.fromkeys(range(995, 1000), 0)
    assert strays(RISING, unbooked) == []
    assert strays(RISING, unbooked, "day") == list(unbooked)
    assert strays(RISING, unbooked | {630: 0}, "day") == []


@pytest.mark.parametrize(
    "column",
    [
        np.isin(DAYS, [5, 980]).astype(int),
        np.where(np.isin(DAYS, [5, 980]), "flagship", "other"),
        np.where(np.isin(DAYS, [5, 980]), 50, NOISE),
    ],
    ids=["flag", "level", "size"],
)
def test_what_an_input_explains_is_no_stray(column):
    assert strays(FLAT, {5: 5000, 980: 5100}, "day") == [5, 980]
    assert strays(FLAT, {5: 5000, 980: 5100}, "day", cause=column) == []


def test_long_tails_rare_amounts_and_costs_are_left_alone():
    tails = np.random.default_rng(1).lognormal(0, 1.5, (100, len(DAYS)))
    assert sum(bool(strays(each, {})) for each in tails) <= 5
    assert strays(0.0 * DAYS, {1: 5, 2: 900}) == []
    assert strays(FLAT, {5: 99999}, task="tweedie") == []


def test_a_stray_target_moves_no_prediction_and_is_still_scored():
    table = pd.DataFrame({"x": X, "y": FLAT})[:300]
    slipped = table.assign(y=table["y"].mask(table.index == 6, 99999))
    with pytest.warns(UserWarning, match="train.outliers: keep"):
        run = fairfit.fit(slipped, "y", train={"folds": 2})
    found = run.model.predict(table)
    assert (found["prediction"] - table["y"]).abs().mean() < 3
    assert (found["upper"] - found["lower"]).mean() < 15
    assert run.metrics["evaluate"]["high"]["rmse"] > 1000
    assert run.results.evaluation.guess.value == pytest.approx(100, abs=3)
    kept = fairfit.fit(slipped, "y", train={"folds": 2, "outliers": "keep"})
    assert (kept.model.predict(table)["prediction"] - table["y"]).abs().mean() > 30
