"""Stray targets, such as a typing slip or the zero of a day that is not booked yet.

Under squared error one of them can move every prediction. A long tail is left alone, as it has no
such gap, and so is a value that an input explains.
"""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.plan import Plan
from fairfit.tables.profiles import as_floats

_MIN_ROWS = 40
_MAX_STRAYS, _MAX_STRAY_SHARE = 5, 0.002  # whichever is more
_GAP = 5  # times as far from the median as any other row
_INPUT_GAP = 1.5  # the same, for an input that explains it
_LATEST_SHARE = 0.1
_PRECEDENT = 0.8  # of a latest row's distance, that an earlier row has reached


def stray_targets(table: pd.DataFrame, plan: Plan, time: str | None) -> Array:
    """Return which rows are strays. With `time`, the latest are also judged among themselves."""
    if plan.task.is_classifier or plan.task.tweedie_power or len(table) < _MIN_ROWS:
        return np.zeros(len(table), bool)  # of a count or a cost, the tail is what matters
    is_stray = _beyond_a_gap(y := plan.y(table))
    if time:
        times, n_latest = as_floats(table[time]), max(int(_LATEST_SHARE * len(y)), _MIN_ROWS)
        is_latest = times >= np.sort(times)[-n_latest]
        latest, earlier = y[is_latest], y[~is_latest & ~is_stray]
        near = np.median(latest) + _PRECEDENT * (latest - np.median(latest))
        is_new = (near < earlier.min(initial=np.inf)) | (near > earlier.max(initial=-np.inf))
        is_stray[is_latest] |= _beyond_a_gap(latest) & is_new
    if is_stray.any():
        is_stray[is_stray] = ~_are_explained(table, plan, is_stray)
    return is_stray


def _beyond_a_gap(y: Array) -> Array:
    distances = np.abs(y - np.median(y))
    most = max(_MAX_STRAYS, int(_MAX_STRAY_SHARE * len(y)))
    furthest = np.sort(distances)[-most - 1 :]
    gaps = np.flatnonzero((furthest[1:] > _GAP * furthest[:-1]) & (furthest[0] > 0))
    return distances > furthest[gaps[0]] if len(gaps) else np.zeros(len(y), bool)


def _are_explained(table: pd.DataFrame, plan: Plan, rows: Array) -> Array:
    """Return which of these rows share a level of their own, or stand as far apart in a number."""
    explained = np.zeros(rows.sum(), bool)
    for name, kind in plan.features.items():
        own, others = table[name][rows], table[name][~rows]
        if kind == "category":
            explained |= (own.duplicated(keep=False) & ~own.isin(others.unique())).to_numpy()
        elif kind in ("number", "boolean") and len(usual := as_floats(others.dropna())):
            median = np.median(usual)
            explained |= np.abs(as_floats(own) - median) > _INPUT_GAP * np.abs(usual - median).max()
    return explained
