"""Stray targets, such as a typing slip or the zero of a day that is not booked yet.

Under squared error one of them can move every prediction. Training rows are judged by their values,
and test rows by how far off the tested model is. A long tail is left alone.
"""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.plan import Plan
from fairfit.tables.profiles import as_floats

_MIN_ROWS = 40
_MAX_STRAYS, _MAX_STRAY_SHARE = 5, 0.01  # whichever is more
_GAP = 5  # times as far off as other rows.
_INPUT_GAP = 1.5  # the same, for an input that explains it
_USUAL_SHARE = 0.95  # of the test rows. Where more are far off, the level has changed.
_BEYOND_WORST = 2


def stray_targets(table: pd.DataFrame, plan: Plan) -> Array:
    """Return which rows have one of a few targets beyond a wide gap, that no input explains."""
    if len(table) < _MIN_ROWS:
        return np.zeros(len(table), bool)
    if (is_stray := _beyond_a_gap(plan.y(table))).any():
        explained = share_a_cause(table, plan, is_stray) | _have_far_input(table, plan, is_stray)
        is_stray[is_stray] = ~explained
    return is_stray


def stray_errors(errors: Array, worst_in_training: float) -> Array:
    """Return which test rows are far off, beside the others and beside any out-of-fold error."""
    usual = np.quantile(errors, _USUAL_SHARE, method="lower")
    return np.asarray(errors > max(_GAP * usual, _BEYOND_WORST * worst_in_training))


def _beyond_a_gap(y: Array) -> Array:
    distances = np.abs(y - np.median(y))
    most = max(_MAX_STRAYS, int(_MAX_STRAY_SHARE * len(y)))
    furthest = np.sort(distances)[-most - 1 :]
    gaps = np.flatnonzero((furthest[1:] > _GAP * furthest[:-1]) & (furthest[0] > 0))
    return distances > furthest[gaps[0]] if len(gaps) else np.zeros(len(y), bool)


def share_a_cause(table: pd.DataFrame, plan: Plan, rows: Array) -> Array:
    """Return which of these rows share a level, a flag or a day of the year that is theirs."""
    found = np.zeros(rows.sum(), bool)
    for name, kind in plan.features.items():
        own, others = table[name][rows].reset_index(drop=True), table[name][~rows]
        occasions = own.index.to_series()
        if kind == "date":  # such as a yearly sale
            occasions = own.dt.year
            own, others = (100 * each.dt.month + each.dt.day for each in (own, others))
        elif kind != "category" and others.nunique() > 2:
            continue
        shared = occasions.groupby(own).nunique()
        is_theirs = (shared > 1) & (shared > others.value_counts().reindex(shared.index).fillna(0))
        found |= own.isin(shared.index[is_theirs]).to_numpy(bool)
    return found


def _have_far_input(table: pd.DataFrame, plan: Plan, rows: Array) -> Array:
    found = np.zeros(rows.sum(), bool)
    for name in plan.features_of_kind("number") + plan.features_of_kind("boolean"):
        if len(usual := as_floats(table[name][~rows].dropna())):
            median, own = np.median(usual), as_floats(table[name][rows])
            found |= np.abs(own - median) > _INPUT_GAP * np.abs(usual - median).max()
    return found
