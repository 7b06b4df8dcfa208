"""Direct use: changing only a sensitive value, and measuring how far the prediction moves."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.bias.estimates import Mean
from fairfit.bias.evidence import Counterfactual
from fairfit.bias.findings import Measurement
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.sensitive import is_binned
from fairfit.tables.labels import as_label

_ROWS = 300
_LEVELS = 30
_LOW_END = 0.01
_QUANTILES = [0.05, 0.25, 0.5, 0.75, 0.95]


def counterfactuals(
    predictor: Predictor, table: pd.DataFrame, sensitive: list[str], tolerance: float
) -> Iterator[Measurement]:
    """Yield, for each column that the model reads, the change between its two furthest values."""
    task, rows = predictor.task, table.iloc[sample_rows(len(table), _ROWS)][predictor.plan.inputs]
    for name in (name for name in sensitive if name in rows):
        values, labels = _values(table[name])
        if len(values) < 2 or len(rows) < 2:
            continue
        y_scores = list(predictor.perturbed_scores(rows, [{name: value} for value in values]))
        reported = [task.reported_scores(each) for each in y_scores]
        scores = np.array([list(each.values()) for each in reported])  # by value, class and row
        distances = np.array([np.abs(scores - each).mean(axis=2) for each in scores])
        first, second, index = np.unravel_index(distances.argmax(), distances.shape)
        if scores[first, index].mean() < scores[second, index].mean():
            first, second = second, first
        changes = scores[second, index] - scores[first, index]
        unit = 1 if task.is_classifier else _level(scores[first, index]) or 1
        moved, flipped = Mean.of(np.abs(changes) / unit), None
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
        yield Measurement("counterfactual", name, moved.value, moved.bounds, tolerance, evidence)


def _level(scores: Array) -> float:
    """Return the mean height above zero, or above the low end of scores that go below it."""
    return float(scores.mean() - min(np.quantile(scores, _LOW_END), 0))


def _values(column: pd.Series) -> tuple[list[Any], list[str]]:
    """Return the values to try, and their names. Those go into git, so none is one person's."""
    present = column.dropna()
    if is_binned(present):
        values = present.quantile(_QUANTILES, interpolation="nearest")
        return list(values), [f"its {100 * share:.0f}th percentile" for share in _QUANTILES]
    counts = present.value_counts()
    values = counts.index[counts >= MIN_ROWS_IN_GIT][:_LEVELS]
    return list(values), list(map(as_label, values))
