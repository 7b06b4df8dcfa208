from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import days_after, training_data

import fairfit
from fairfit.features.trends import fit_trend

DAYS = np.arange(1200.0)
NOISE = np.random.default_rng(0).normal(0, 3, len(DAYS))
SEASON = 30 * np.sin(2 * np.pi * DAYS / 365.25)


def series(y, days=DAYS):
    return replace(training_data({"noise": NOISE[: len(y)], "day": days}, y), times=days)


@pytest.mark.parametrize(
    ("y", "slope"),
    [
        (0.2 * DAYS, 0.2),
        (SEASON - 0.05 * DAYS, -0.05),
        (0.2 * DAYS + 500 * (DAYS == 700), 0.2),
        (0.2 * np.minimum(DAYS, 900), 0.09),
        (0 * DAYS, None),
        (SEASON, None),
        (50.0 * (DAYS > 600), None),
        (50.0 * (DAYS > 1050), None),
    ],
    ids=["line", "seasons too", "outlier", "levelled", "flat", "seasons", "step", "late step"],
)
def test_only_a_steady_rise_or_fall_is_a_trend(y, slope):
    trend = fit_trend(series(y + NOISE), of_log_mean=False)
    assert (trend and trend.slope) == pytest.approx(slope, abs=0.015)


def test_a_trend_is_followed_half_as_far_as_it_was_seen():
    data = series(np.exp(DAYS / 600))
    later = data.vectorizer.transform(pd.DataFrame({"noise": 0, "day": [1480, 1e4, 1e5, np.nan]}))
    offsets = fit_trend(data, of_log_mean=True).offsets(later)
    assert offsets == pytest.approx([0.5, 0.97, 0.97, 0], abs=0.01)


def test_a_forecast_follows_a_trend_past_unbooked_days_and_warns_far_ahead():
    x = np.random.default_rng(1).normal(size=len(DAYS))
    days = days_after("2020-01-01", DAYS)
    table = pd.DataFrame({"day": days, "x": x, "y": 100 + 0.2 * DAYS + 5 * x + NOISE})
    past, future = table[:500].copy(), table[500:]
    past.loc[498:, "y"] = 0
    with pytest.warns(UserWarning, match="2 rows with a target far"):
        model = fairfit.fit(past, "y", split={"time": "day"}, train={"folds": 2}).model
    found = model.predict(future)
    assert (found["prediction"] - future["y"])[:120].abs().mean() < 4
    assert found["warning"].str.contains("far from").iloc[[120, -1]].tolist() == [False, True]


def test_the_time_of_a_split_is_no_term_of_a_leak():
    x = np.random.default_rng(1).normal(size=len(DAYS))
    table = pd.DataFrame({"t": DAYS, "x": x, "z": x[::-1], "y": 0.2 * DAYS + 5 * x + NOISE})
    run = fairfit.fit(table, "y", split={"time": "t"}, train={"model": "linear"})
    assert run.results.plan.inputs == ["t", "x", "z"]
