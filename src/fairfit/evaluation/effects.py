"""Effect curves: how the prediction moves along one column while the others stay as they are.

They are Apley's accumulated local effects. Each row is moved only a little, to the ends of its own
bin, so that it stays a row that could exist. Levels have no order, so each is tried in all rows.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array, Real, ratio, sample_rows
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.predictor.predictor import Predictor
from fairfit.tables.labels import as_label
from fairfit.tables.profiles import as_floats, from_floats

_COLUMNS = 6
_ROWS = 400
_LEVEL_ROWS = 80
_LEVELS = 8
_DATE_KNOTS = 50
_CYCLES = (7, 1, 1 / 24)  # in days
_KNOTS = np.linspace(0.02, 0.98, 13)


@dataclass(frozen=True)
class Effect:
    column: str
    label: str  # of the class whose probability it is, if any
    knots: list[float]  # of a number, or days of a date
    levels: list[str]
    n_levels: int  # in all
    scores: list[Real]


def effects(predictor: Predictor, table: pd.DataFrame, main: list[str]) -> list[Effect]:
    """Return the effects of the main columns. With many classes, it is on the commonest."""
    task, kinds = predictor.task, {name: each.kind for name, each in predictor.profiles.items()}
    shown = 1 if task.has_threshold else pd.Series(predictor.plan.y(table)).mode()[0]
    label = task.classes[shown] if task.is_classifier else ""

    def scores(rows: pd.DataFrame, name: str, values: list[object]) -> list[Array]:
        y_scores = predictor.perturbed_scores(rows, [{name: each} for each in values])
        return [task.reported_scores(each)[label] for each in y_scores]

    found = []
    for name in [name for name in main if kinds[name] != "text"][:_COLUMNS]:
        present = table[predictor.plan.inputs].dropna(subset=name)
        if kinds[name] in ("category", "boolean"):
            counts = present[name].value_counts()
            levels = list(counts.index[counts >= MIN_ROWS_IN_GIT][:_LEVELS])
            rows = present.iloc[sample_rows(len(present), _LEVEL_ROWS)]
            means = [float(each.mean()) for each in scores(rows, name, levels)]
            found.append(Effect(name, label, [], list(map(as_label, levels)), len(counts), means))
            continue
        rows = present.iloc[sample_rows(len(present), _ROWS)]
        floats = as_floats(rows[name])
        knots = np.unique(np.quantile(floats, _KNOTS, method="nearest"))
        if kinds[name] == "date":
            knots = _in_step(floats)
        elif len(knots) < 3:  # mostly one value
            knots = np.unique(
                np.quantile(np.unique(floats), np.linspace(0, 1, 9), method="nearest")
            )
        if len(knots) > 1:
            bins = (np.searchsorted(knots, floats) - 1).clip(0, len(knots) - 2)
            ends = [from_floats(knots[bins + side], kinds[name]).array for side in (0, 1)]
            lower, upper, own = scores(rows, name, [*ends, rows[name].array])
            sums = [np.bincount(bins, each, len(knots) - 1) for each in (upper - lower, None)]
            curve = np.append(0, np.cumsum(ratio(sums[0], sums[1], 0)))
            curve += own.mean() - np.interp(floats, knots, curve).mean()
            found.append(Effect(name, label, knots.tolist(), [], 0, curve.tolist()))
    return [each for each in found if len(each.scores) > 1]


def _in_step(days: Array) -> Array:
    """Return knots on one weekday, or at one hour, so that a cycle does not pass for a trend."""
    start, end = np.quantile(days, _KNOTS[[0, -1]], method="nearest")
    cycle = next((each for each in _CYCLES if end - start >= _DATE_KNOTS * each / 7), _CYCLES[-1])
    step = cycle * max(np.ceil((end - start) / cycle / _DATE_KNOTS), 1)
    return np.asarray(start + step * np.arange((end - start) // step + 1))
