"""The naive guess that a model is held against."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairfit.metrics.costs import COST
from fairfit.metrics.metric import Metric, Outcomes, weighted_mean
from fairfit.preparation.plan import Plan


@dataclass(frozen=True)
class Guess:
    """What the baseline predicts for every row."""

    value: float  # a number, for each unit of exposure if there is one; or a class index
    probability: float | None = None  # of that class


def baseline(
    plan: Plan, train: pd.DataFrame, test: pd.DataFrame, metric: Metric, outcomes: Outcomes
) -> tuple[Outcomes, Guess]:
    """Return the outcomes, on the test rows, of the best constant for the training rows."""
    task, y, weight = plan.task, plan.y(train), plan.sample_weight(train)
    if plan.exposure:
        exposure = plan.exposures(train)
        rate = weighted_mean(y / exposure, weight * exposure)
        expected = rate * plan.exposures(test)
        return task.outcomes(outcomes.y_true, expected, outcomes.sample_weight), Guess(rate)
    found = task.baseline(y, weight, metric, outcomes)
    if metric.name == COST.name:
        found = min((flagging(found, index) for index in (0, 1)), key=metric.score)
    guess = found.y_pred[0]
    return found, Guess(
        float(guess), float(found.y_score[0, guess]) if task.is_classifier else None
    )


def flagging(outcomes: Outcomes, index: int) -> Outcomes:
    """Return the outcomes of flagging nobody, for 0, or everybody, for 1."""
    return replace(outcomes, y_pred=np.full(len(outcomes), index))
