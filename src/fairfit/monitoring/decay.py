"""Scores on new rows against those at training, allowing for chance on both sides."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from fairfit.arrays import Array
from fairfit.metrics.classification import ROC_AUC
from fairfit.metrics.intervals import Estimate, estimates
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.metrics.regression import MAE
from fairfit.predictor.predictor import Predictor

Status = Literal["holding", "decayed", "unknown"]

_FALSE_ALARMS = 0.025  # for each of two scores, over all periods or twelve runs of the command
_RUNS = 12
_MIN_GROUPS = 30
_TOLERATED_FALL = 0.05  # of the AUC
_TOLERATED_RISE = 0.15  # of a loss
_TOLERATED_SKILL = 0.5  # of the gain over the baseline, where that is less
_NEGLIGIBLE = 1 / 3  # of the tolerance
_TEST_ROWS_PER_TRAINING_ROW = 1 / 3  # by default


@dataclass(frozen=True)
class ScoreChange:
    now: Estimate
    at_training: Estimate
    tolerance: float
    loss: float  # how much worse it is now
    status: Status

    @property
    def is_far_better(self) -> bool:
        spread = (self.now.high - self.now.low + self.at_training.high - self.at_training.low) / 2
        return -self.loss > max(_NEGLIGIBLE * self.tolerance, spread)


def judges(predictor: Predictor) -> list[Metric]:
    """Return the loss, and a score that a few rows or another base rate cannot sway."""
    robust = ROC_AUC if predictor.task.is_classifier else MAE
    return [*filter(None, [predictor.cost]), predictor.task.default_metric, robust]


def score_changes(
    predictor: Predictor, outcomes: Outcomes, groups: Array, n_periods: int
) -> dict[str, ScoreChange]:
    n_groups, changes = len(np.unique(groups)), {}
    is_enough, is_varied = n_groups >= _MIN_GROUPS, predictor.task.can_judge(outcomes)
    scores = estimates(judges(predictor), outcomes, groups)
    for metric in judges(predictor):
        now = scores.get(metric.name)
        if now and (then := _at_training(predictor, metric.name, now, n_groups)):
            tolerance, loss = (
                _tolerance(predictor, metric, then),
                metric.sign * (now.value - then.value),
            )
            (now_good, now_bad), (then_good, then_bad) = (_errors(metric, e) for e in (now, then))
            least = loss + ndtri(_FALSE_ALARMS / max(n_periods, _RUNS)) * math.hypot(
                now_good, then_bad
            )
            most = loss + ndtri(0.95) * math.hypot(now_bad, then_good)
            status: Status = "holding" if most < tolerance and is_varied else "unknown"
            if least > 0 and loss > _NEGLIGIBLE * tolerance:
                status = "decayed"
            changes[metric.name] = ScoreChange(
                now, then, tolerance, loss, status if is_enough else "unknown"
            )
    return changes


def worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=["decayed", "unknown", "holding"].index, default="unknown")


def _errors(metric: Metric, score: Estimate) -> tuple[float, float]:
    """Return the standard error towards better scores, and towards worse ones."""
    down, up = (abs(end - score.value) / ndtri(0.975) for end in (score.low, score.high))
    return (up, down) if metric.greater_is_better else (down, up)


def _at_training(predictor: Predictor, name: str, now: Estimate, n_groups: int) -> Estimate | None:
    if predictor.record:
        return predictor.record.scores.get(name)
    if (value := predictor.performance.test.get(name)) is None:
        return None
    # A file of format 1 has no interval, so take today's, scaled to the rows that it was tested on.
    scale = (n_groups / _TEST_ROWS_PER_TRAINING_ROW / predictor.ensemble.recipe.n_rows) ** 0.5
    return Estimate(value, *(value + scale * (end - now.value) for end in (now.low, now.high)))


def _tolerance(predictor: Predictor, metric: Metric, then: Estimate) -> float:
    tolerance = _TOLERATED_FALL if metric is ROC_AUC else _TOLERATED_RISE * then.value
    baseline = predictor.record.baseline.get(metric.name, np.nan) if predictor.record else np.nan
    gain = metric.sign * (baseline - then.value)
    return min(tolerance, _TOLERATED_SKILL * gain) if gain > 0 else tolerance
