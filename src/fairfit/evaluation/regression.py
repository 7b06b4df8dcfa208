"""A regressor's errors in terms that a reader can picture, and the coverage of its intervals."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Real, sample_rows
from fairfit.metrics.metric import Outcomes, weighted_mean
from fairfit.selection.conformal import PredictionIntervals

_COVERAGE_ROWS = 20_000


@dataclass(frozen=True)
class RegressionDetails:
    tolerance: str
    within_tolerance: float
    mae_share_of_mean: float | None
    predicted_total: float
    actual_total: float


@dataclass(frozen=True)
class Coverage:
    level: float
    overall: float
    by_third: list[float]  # of the predicted value
    median_width: Real


def regression_details(outcomes: Outcomes, tolerance: str) -> RegressionDetails:
    errors, weight = np.abs(outcomes.y_pred - outcomes.y_true), outcomes.sample_weight
    allowed = float(tolerance.rstrip("% "))
    bound = np.abs(outcomes.y_true) * allowed / 100 if tolerance.endswith("%") else allowed
    mean = weighted_mean(outcomes.y_true, weight)
    return RegressionDetails(
        tolerance,
        weighted_mean(errors <= bound, weight),
        weighted_mean(errors, weight) / mean if mean > 0 else None,
        float(outcomes.y_pred @ weight),
        float(outcomes.y_true @ weight),
    )


def coverage(intervals: PredictionIntervals, test: pd.DataFrame, outcomes: Outcomes) -> Coverage:
    rows = sample_rows(len(test), _COVERAGE_ROWS)
    y_true, y_pred = outcomes.y_true[rows], outcomes.y_pred[rows]
    lower, upper = intervals.around(y_pred, test.iloc[rows])
    covered = (lower <= y_true) & (y_true <= upper)
    thirds = np.array_split(covered[np.argsort(y_pred, kind="stable")], 3)
    return Coverage(
        intervals.level,
        covered.mean(),
        [third.mean() for third in thirds if len(third)],
        float(np.median(upper - lower)),
    )
