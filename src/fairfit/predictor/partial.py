"""Partly known rows: which cells are unknown, and the rows that they could be."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from fairfit.arrays import Array
from fairfit.predictor.joint import JointModel
from fairfit.tables.profiles import Columns, Profile

_DRAWS = (32, 64, 128, 256)
_MIN_RARE_DRAWS = 3
_MIN_IMPORTANCE = 0.02  # of that of all columns
BATCH_CELLS = 2_000_000
_BISECTIONS = 30


def unknown_cells(
    table: Columns, profiles: Mapping[str, Profile], absent: Collection[str] | None = None
) -> Array:
    """Return which inputs are unknown, by row: the absent ones, and blanks that training lacked.

    `absent` is given for partly known rows. Such a row with one unknown blank is a form that was
    left partly empty, so its other blanks are unknown too.
    """
    blank = np.array([table[name].array.isna() for name in profiles]).T
    is_absent = np.array([name in (absent or ()) for name in profiles])
    unknown = blank & ~is_absent & [not each.has_missing for each in profiles.values()]
    if absent is not None:
        unknown = blank & unknown.any(axis=1, keepdims=True) | is_absent
    return np.asarray(unknown)


def patterns(unknown: Array, cells_per_row: int) -> Iterator[tuple[Array, Array]]:
    """Yield batches of rows that have the same columns known, with which those are."""
    keys = pd.Series(map(bytes, np.packbits(unknown, axis=1)), dtype=object)
    size = max(BATCH_CELLS // cells_per_row, 1)
    for rows in keys.groupby(keys).indices.values():
        for start in range(0, len(rows), size):
            yield rows[start : start + size], ~unknown[rows[0]]


def draws_needed(joint: JointModel, importance: Mapping[str, float]) -> int:
    """Return enough draws for a few to differ, in each main column that is mostly one value."""
    least = _MIN_IMPORTANCE * sum(max(each, 0) for each in importance.values())
    main = (each for name, each in joint.marginals.items() if importance.get(name, 0) > least)
    rarest = min((1 - each.shares.max() for each in main if len(each.shares) > 1), default=1)
    return next((each for each in _DRAWS if each * rarest >= _MIN_RARE_DRAWS), _DRAWS[-1])


def completions(joint: JointModel, table: pd.DataFrame, known: Array, n_draws: int) -> pd.DataFrame:
    """Return a copy of the table for each draw of the columns that are not `known`."""
    is_known = known[joint.positions(list(table))]
    scores = joint.draw(joint.noise(n_draws), joint.observe(table), is_known)
    return joint.completed(table, scores, np.tile(known, (n_draws, 1)))


def mixture_interval(y_pred: Array, ends: list[Array], level: float) -> list[Array]:
    """Return the interval of a mixture of draws, each of which has an interval of this level.

    The arrays are by draw and row.
    """
    # An end may have been cut at the target's bound, where the rest of its tail then piles up.
    deviations = np.maximum(y_pred - ends[0], ends[1] - y_pred) / ndtri((1 + level) / 2) + 1e-12
    bounds = []
    for share in ((1 - level) / 2, (1 + level) / 2):
        low, high = ends[0].min(axis=0), ends[1].max(axis=0)
        for _ in range(_BISECTIONS):
            distance = (middle := (low + high) / 2) - y_pred
            is_short = ndtr(distance / deviations).mean(axis=0) < share
            low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
        bounds.append(low if share < 1 / 2 else high)
    return [np.minimum(bounds[0], y_pred.mean(axis=0)), np.maximum(bounds[1], y_pred.mean(axis=0))]
