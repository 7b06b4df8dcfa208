"""What a score is held against, and what is said beside it."""

import re

import numpy as np
import pandas as pd
import pytest
from support import customers

import fairfit

LINEAR = {"model": "linear"}
RANDOM = np.random.default_rng(0)
DAYS = pd.Series(pd.date_range("2020", periods=900))
WALK = pd.DataFrame({"x": RANDOM.random(900), "y": np.arange(900) + RANDOM.normal(0, 20, 900)})


@pytest.mark.parametrize(
    "parts",
    [
        {"year": DAYS.dt.year, "month": DAYS.dt.month, "day": DAYS.dt.day},
        {"Yr Sold": DAYS.dt.year, "Mo Sold": DAYS.dt.month_name().str[:3]},
        {"year": DAYS.dt.year, "week": DAYS.dt.day_of_year // 7 + 1},
        {"year": DAYS.dt.year, "quarter": DAYS.dt.quarter},
        {"year": 1980 + np.arange(900) // 30},
        *({"when": DAYS.dt.strftime(each)} for each in ("%b-%y", "%m/%Y", "%YM%m", "%G-W%V")),
        {"yearmonth": DAYS.dt.strftime("%Y%m").astype(int)},
        {"sale_year": 1980 + np.arange(900) // 30},
        {"days_since_launch": np.arange(900) // 3},
        {"week": np.arange(900) // 7},
    ],
)
def test_time_is_recognised_however_it_is_written(parts):
    scores = fairfit.fit(WALK.assign(**parts), "y", train={"model": "tree"}).metrics["evaluate"]
    assert scores["future"]["rmse"] > 1.5 * scores["test"]["rmse"]


@pytest.mark.parametrize(("effect", "is_better"), [(0, False), (60, True)])
def test_a_forecast_is_held_against_the_mean_by_season(effect, is_better):
    at, random = pd.Series(pd.date_range("2024", periods=3000, freq="h")), np.random.default_rng(0)
    table = pd.DataFrame({"at": at, "rain": random.random(3000)})
    season = 50 * np.sin(at.dt.hour / 4) + 40 * (at.dt.day_of_week > 4)
    table["y"] = 200 + season + effect * table["rain"] + random.normal(0, 10, 3000)
    run = fairfit.fit(table, "y", split={"time": "at"}, train={"model": "boosting"})
    assert sorted(run.results.evaluation.rule.rule.keys) == ["hour", "weekday"]
    assert run.metrics["evaluate"]["rule"]["rmse"] == pytest.approx(
        np.hypot(10, effect / 12**0.5), 0.1
    )
    assert ("no better than a simple rule" not in repr(run)) == is_better


def test_with_costs_the_headline_is_the_cost():
    decision = {"costs": {"miss": 5, "false_alarm": 1}}
    run = fairfit.fit(customers(1200), "outcome", train=LINEAR | {"decision": decision})
    test, scores = run.test_predictions, run.metrics["evaluate"]
    actual, flagged = test["outcome"] == "leaves", test["prediction"] == "leaves"
    cost = (5 * (actual & ~flagged) + (flagged & ~actual)).mean()
    assert scores["low"]["cost"] < scores["test"]["cost"] == pytest.approx(cost, 1e-5)
    assert scores["baseline"]["cost"] == pytest.approx((~actual).mean(), 1e-5)
    assert f"Flagging nobody costs {5 * actual.mean():.4g} a row" in repr(run)
    assert re.search(r'class="big">([^<]*)', run.report())[1] == f"{cost:.4g}"
    [row] = [each for each in run.results.evaluation.thresholds if each.is_chosen]
    assert (row.n_flagged, row.cost) == (flagged.sum(), pytest.approx(cost))


def test_a_test_set_with_no_positives_cannot_tell():
    table = customers(400).assign(week=np.arange(400) // 10)
    table.loc[280:, "outcome"] = "stays"
    assert "too few to tell" in repr(
        fairfit.fit(table, "outcome", split={"time": "week"}, train=LINEAR)
    )


def test_the_interval_allows_for_large_errors_among_the_training_rows():
    table = WALK.assign(at=DAYS)
    table.loc[[400, 500, 600], "y"] += 3000
    run = fairfit.fit(table, "y", split={"time": "at"}, train=LINEAR)
    scores = run.metrics["evaluate"]
    assert (
        scores["test"]["rmse"] < 100 < run.metrics["train"]["cv"]["rmse"] < scores["high"]["rmse"]
    )


def test_the_last_value_of_a_numbered_entity_is_a_rule():
    random = np.random.default_rng(0)
    levels = random.normal(100, 40, (100, 1)) + random.normal(0, 2, (100, 8)).cumsum(axis=1)
    table = pd.DataFrame({"store_id": np.arange(800) // 8, "month": np.arange(800) % 8})
    table = table.assign(x=random.random(800), y=levels.ravel())
    rule = fairfit.fit(table, "y", split={"time": "month"}, train=LINEAR).results.evaluation.rule
    assert (rule.rule.keys, rule.verdict) == (["store_id"], "worse")


def test_the_interval_of_a_forecast_allows_for_what_a_week_shares():
    def covers(seed):
        random, week = np.random.default_rng(seed), np.arange(1600) // 50
        table = pd.DataFrame({"week": week, "x": random.normal(size=1600)})
        table["y"] = 3 * table["x"] + random.normal(0, 3, 32)[week] + random.normal(size=1600)
        options = {"split": {"time": "week"}, "clean": {"features": ["x"]}, "train": LINEAR}
        scores = fairfit.fit(table, "y", **options).metrics["evaluate"]
        return scores["low"]["rmse"] < 10**0.5 < scores["high"]["rmse"]

    assert sum(map(covers, range(8))) >= 7
