"""Calibration and lift by decile. It is aggregated, so it may go into git."""

from dataclasses import dataclass

import numpy as np

from fairfit.arrays import Real, ratio
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.metrics.metric import Outcomes, weighted_mean
from fairfit.tasks.task import Task


@dataclass(frozen=True)
class Decile:
    decile: int
    predicted: Real
    actual: Real
    lift: Real
    predicted_total: Real
    actual_total: Real


def deciles(outcomes: Outcomes, task: Task) -> list[Decile]:
    """Return tenths of the rows, the highest predictions first."""
    (predicted, actual), weight = task.calibration_pairs(outcomes), outcomes.sample_weight
    if not (n_parts := min(len(actual) // MIN_ROWS_IN_GIT, 10)):
        return []
    overall, found = weighted_mean(actual, weight), []
    for number, rows in enumerate(
        np.array_split(np.argsort(-predicted, kind="stable"), n_parts), 1
    ):
        expected, seen = (weighted_mean(each[rows], weight[rows]) for each in (predicted, actual))
        lift, size = float(ratio(seen, overall, 0)), weight[rows].sum()
        found.append(Decile(number, expected, seen, lift, expected * size, seen * size))
    return found
