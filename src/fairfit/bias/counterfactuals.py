"""Direct use: changing only a sensitive value, and measuring how far the prediction moves."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.bias.estimates import Mean
from fairfit.bias.evidence import Counterfactual
from fairfit.bias.findings import Interval, Measurement
from fairfit.bias.scored import ScoredRows
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.sensitive import is_binned
from fairfit.tables.labels import as_label

_ROWS = 300
_LEVELS = 30
_CHANCE = 3  # standard errors of the difference between two groups' mean targets
_LOW_END = 0.01
_QUANTILES = [0.05, 0.25, 0.5, 0.75, 0.95]


def counterfactuals(
    predictor: Predictor, scored: ScoredRows, sensitive: list[str], tolerance: float
) -> Iterator[Measurement]:
    """Yield, for each column that the model reads, the change between its two furthest values."""
    table, task = scored.table, predictor.task
    rows = table.iloc[sample_rows(len(table), _ROWS)][predictor.plan.inputs]
    noise = np.subtract(*task.calibration_pairs(scored.outcomes)).std()
    for name in (name for name in sensitive if name in rows):
        values, labels, sizes = _values(table[name])
        if len(values) < 2 or len(rows) < 2:
            continue
        y_scores = list(predictor.perturbed_scores(rows, [{name: value} for value in values]))
        reported = [task.reported_scores(each) for each in y_scores]
        scores = np.array([list(each.values()) for each in reported])  # by value, class and row
        distances = np.array([np.abs(scores - each).mean(axis=2) for each in scores])
        units = np.array([[1 if task.is_classifier else _level(s) or 1 for s in e] for e in scores])
        is_past = distances > tolerance * np.maximum(units, units[:, None])
        chance = _CHANCE * noise * np.sqrt(1 / sizes + 1 / sizes[:, None])[..., None]
        net = np.abs(scores.mean(axis=2) - scores.mean(axis=2)[:, None])
        # Moves in both directions have many more ways to arise by chance.
        is_plain = is_past & ((net > chance) | (distances > 2 * chance))
        furthest = (distances * is_plain if is_plain.any() else distances).argmax()
        first, second, index = np.unravel_index(furthest, distances.shape)
        if scores[first, index].mean() < scores[second, index].mean():
            first, second = second, first
        changes = scores[second, index] - scores[first, index]
        moved, flipped = Mean.of(np.abs(changes) / units[first, index]), None
        if task.is_classifier:
            before, after = (task.decide(y_scores[i], predictor.threshold) for i in (first, second))
            flipped = float((before != after).mean())
        evidence = Counterfactual(
            name,
            (labels[first], labels[second]),
            list(reported[0])[index],
            float(np.abs(changes).mean()),
            float((changes <= 0).mean()),
            flipped,
        )
        is_noise = is_past.any() and not is_plain.any()
        interval = _from_zero(moved.bounds) if is_noise else moved.bounds
        yield Measurement("counterfactual", name, moved.value, interval, tolerance, evidence)


def _from_zero(interval: Interval) -> Interval:
    """A few rows can teach any model such a move by chance, so it neither fails nor passes."""
    return lambda alpha: (0, interval(alpha)[1])


def _level(scores: Array) -> float:
    """Return the mean height above zero, or above the low end of scores that go below it."""
    return float(scores.mean() - min(np.quantile(scores, _LOW_END), 0))


def _values(column: pd.Series) -> tuple[list[Any], list[str], Array]:
    """Return the values to try, their names, and how many rows are like each.

    The names go into git, so none is one person's value.
    """
    present = column.dropna()
    if is_binned(present):
        values = present.quantile(_QUANTILES, interpolation="nearest")
        names = [f"its {100 * share:.0f}th percentile" for share in _QUANTILES]
        return list(values), names, np.full(len(names), len(present) * 2 * _QUANTILES[0])
    counts = present.value_counts()
    counts = counts[counts >= MIN_ROWS_IN_GIT].head(_LEVELS)
    return list(counts.index), list(map(as_label, counts.index)), counts.to_numpy(float)
