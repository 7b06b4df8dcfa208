"""Finding the rows that were made up to balance the classes: repeats, or SMOTE's blends of two.

Either is known by being common in one class and rare in another.
"""

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.preparation.measurements import Points, points_of

_MIN_CLASS_ROWS = 30
_MIN_REPEATED_SHARE = 0.25  # of a class
_MIN_BLENDED_SHARE = 0.1
_CONTRAST = 8  # times the share in the class that has the fewest
_PROBES = 150  # rows of each class that are tried first
_NEIGHBOURS = 24
_PASSES = 4  # each reaches further, as the rows found in the last are out of the way
_BATCH_ROWS = 5000
_MIN_SPAN = 4  # in steps of rounding, from a blend to each of its ends
_MAX_CHANCE_SHARE = 0.5  # of the repeats
_MAX_BALANCE = 1.25  # the size of a class after oversampling, over the largest other's
_MAX_CLASSES = 20


def made_up_rows(table: pd.DataFrame, y: Array) -> Array:
    """Return which rows are made up. `table` holds the features, and `y` the class indices."""
    made_up = np.zeros(len(y), bool)
    commonest = np.argsort(-np.bincount(y), kind="stable")[:_MAX_CLASSES]
    classes = [rows for c in commonest if len(rows := np.flatnonzero(y == c)) >= _MIN_CLASS_ROWS]
    if len(classes) < 2:
        return made_up
    repeats = table.set_index(y).reset_index(allow_duplicates=True).duplicated().to_numpy()
    for rows in _standing_out(classes, [repeats[r].mean() for r in classes], _MIN_REPEATED_SHARE):
        largest = max(len(each) for each in classes if each is not rows)
        made_up[rows] = repeats[rows] & _are_drawn_again(table.iloc[rows], largest)
    if (points := points_of(table, least_columns=2)) is None:
        return made_up
    classes = [rows[~repeats[rows] & points.is_complete[rows]] for rows in classes]
    classes = [rows for rows in classes if len(rows) >= _MIN_CLASS_ROWS]
    shares = [
        _blends(points, rows, rows[sample_rows(len(rows), _PROBES)]).mean() for rows in classes
    ]
    for rows in _standing_out(classes, shares, _MIN_BLENDED_SHARE):
        for _ in range(_PASSES):
            rows = rows[~made_up[rows]]
            made_up[rows] = _blends(points, rows, rows)
    return made_up


def _are_drawn_again(table: pd.DataFrame, largest_class: int) -> bool:
    """Return whether a class's repeats are spread evenly over its rows, as drawing makes them, and
    bring it up to the others. Real ones gather on a few ordinary rows."""
    counts = pd.util.hash_pandas_object(table, index=False).value_counts()
    random = np.random.default_rng(0)
    shuffled = pd.DataFrame(
        {i: random.permutation(each.factorize()[0]) for i, (_, each) in enumerate(table.items())}
    )
    if shuffled.duplicated().mean() > _MAX_CHANCE_SHARE * table.duplicated().mean():
        return False  # so few rows are possible that they repeat anyway
    is_even = (counts > 1).mean() >= _MIN_REPEATED_SHARE and counts.var() <= 2 * counts.mean()
    return bool(
        is_even and len(counts) < largest_class and len(table) <= _MAX_BALANCE * largest_class
    )


def _standing_out(classes: list[Array], shares: list[float], least: float) -> list[Array]:
    least = max(least, _CONTRAST * min(shares, default=0))
    return [rows for rows, share in zip(classes, shares, strict=True) if share >= least]


def _blends(points: Points, rows: Array, tried: Array) -> Array:
    """Return which of the `tried` rows lie on the line between two of their neighbours."""
    found = []
    for batch, neighbours, _ in points.neighbours(rows, tried, _NEIGHBOURS, _BATCH_ROWS):
        offsets = points.values[neighbours] - points.values[batch, None]
        lengths = np.linalg.norm(offsets, axis=2)
        is_far = lengths > _MIN_SPAN * np.linalg.norm(points.steps)
        directions = offsets / np.where(is_far, lengths, np.inf)[..., None]
        # For each neighbour, the one that is most nearly opposite.
        cosines = directions @ directions.transpose(0, 2, 1)
        opposite = np.take_along_axis(offsets, cosines.argmin(axis=2)[..., None], axis=1)
        span = opposite - offsets
        along = -(offsets * span).sum(axis=2) / np.maximum((span**2).sum(axis=2), 1e-300)
        on_line = (np.abs(offsets + along[..., None] * span) <= points.steps).all(axis=2)
        found.append((on_line & (cosines.min(axis=2) < -0.5)).any(axis=1))
    return np.concatenate(found)
