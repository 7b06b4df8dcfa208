"""Columns that leak a regression target."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.exclusions import Exclusion
from fairfit.preparation.leaks.arithmetic import find_arithmetic_leaks
from fairfit.preparation.leaks.common import (
    MIN_PRESENT_SHARE,
    MIN_ROWS,
    SAMPLE_ROWS,
    encode,
    find_telling_pattern,
    is_continuous,
)
from fairfit.tables.schema import Kind

_MAX_UNEXPLAINED_VARIANCE = 0.002  # as a share of the variance of the target's ranks
_MIN_REPEAT_SHARE = 0.25  # of the rows, that repeat an earlier value of a discrete column
_MIN_TREND_CORRELATION = 0.95  # Spearman's, of the target with the row order
_MIN_STEP_AGREEMENT = 0.98  # mean product of the signs of a copy's and the target's differences
_MAX_BINS = 50
_MAX_BIN_GAP = 0.25  # as a share of the width of the narrower bin
_EDGE_RANK = 3  # a gap is measured between the values this far into each bin


def find_regression_leaks(
    table: pd.DataFrame, kinds: Mapping[str, Kind], y: Array
) -> dict[str, Exclusion]:
    """Return an exclusion for each column in `kinds` that leaks the target, alone or with others.

    `table` holds each distinct row once.
    """
    leaks = {}
    ranks = pd.Series(y).rank().to_numpy()
    is_zero = (y == 0).astype(int)
    for name, kind in kinds.items():
        x = encode(table[name], kind)
        if found := find_telling_pattern(x, kind, is_zero, n_classes=2):
            leaks[name] = Exclusion("telling_pattern", pattern=found.pattern)
        elif kind == "text":
            continue
        elif _is_copy(x, y, ranks, is_continuous(table[name], kind)):
            leaks[name] = Exclusion("target_copy")
        elif _is_binned_target(x, y):
            leaks[name] = Exclusion("target_bins")
    numeric = [name for name, kind in kinds.items() if kind == "number" and name not in leaks]
    return leaks | find_arithmetic_leaks(table[numeric].head(SAMPLE_ROWS), y[:SAMPLE_ROWS])


def _is_copy(x: Array, y: Array, ranks: Array, continuous: bool) -> bool:
    return _determines_rank(x, ranks, continuous) and not (continuous and _only_shares_trend(x, y))


def _determines_rank(x: Array, ranks: Array, continuous: bool) -> bool:
    """Return whether `x` alone explains almost all the variance of the target's ranks."""
    present = ~np.isnan(x)
    if present.sum() < max(MIN_ROWS, MIN_PRESENT_SHARE * len(x)):
        return False
    x, ranks = x[present], ranks[present]
    if ranks.var() == 0:
        return False
    if continuous:
        monotone_r2 = np.corrcoef(pd.Series(x).rank(), pd.Series(ranks).rank())[0, 1] ** 2
        local_variance = np.mean((ranks - ranks[_nearest_neighbours(x)]) ** 2) / 2
        return bool(min(1 - monotone_r2, local_variance / ranks.var()) <= _MAX_UNEXPLAINED_VARIANCE)
    groups = pd.Series(ranks).groupby(x)
    degrees_of_freedom = len(x) - groups.ngroups
    squared_error = ((ranks - groups.transform("mean")) ** 2).sum()
    return bool(
        degrees_of_freedom >= max(MIN_ROWS, _MIN_REPEAT_SHARE * len(x))
        and squared_error / degrees_of_freedom <= _MAX_UNEXPLAINED_VARIANCE * ranks.var()
    )


def _nearest_neighbours(x: Array) -> Array:
    """Return, for each row, the index of a row with the nearest different value.

    A row with an equal value will not do, because it may be a duplicate.
    """
    distinct, first, inverse = np.unique(x, return_index=True, return_inverse=True)
    gaps = np.nan_to_num(np.diff(distinct), nan=np.inf)
    upward = np.append(gaps, np.inf) < np.append(np.inf, gaps)
    nearest = np.clip(np.arange(len(distinct)) + np.where(upward, 1, -1), 0, len(distinct) - 1)
    neighbours: Array = first[nearest][inverse]
    return neighbours


def _only_shares_trend(x: Array, y: Array) -> bool:
    """Return whether `x` and `y` agree in rank only because both trend with the row order.

    A copy also agrees with the target in the direction of each step.
    """
    steps = pd.DataFrame({"x": x, "y": y}).dropna().diff().dropna()
    trending = abs(pd.Series(y).rank().corr(pd.Series(range(len(y))))) > _MIN_TREND_CORRELATION
    sorted_by_target = (steps["y"] >= 0).all() or (steps["y"] <= 0).all()
    agreement = (np.sign(steps["x"]) * np.sign(steps["y"]))[steps["y"] != 0].mean()
    return bool(trending and not sorted_by_target and abs(agreement) < _MIN_STEP_AGREEMENT)


def _is_binned_target(x: Array, y: Array) -> bool:
    """Return whether each value of `x` covers its own interval of `y`, with no gaps between.

    A strong legitimate feature can separate the target too, but it leaves gaps.
    """
    present = ~np.isnan(x)
    order = np.argsort(y[present], kind="stable")
    x, y = x[present][order], y[present][order]
    cuts = np.flatnonzero(np.diff(x)) + 1
    if not 0 < len(cuts) < min(_MAX_BINS, len(np.unique(x))) or (y[cuts] == y[cuts - 1]).any():
        return False
    adjoining = [
        _bins_adjoin(lower, upper)
        for lower, upper in pairwise(np.split(y, cuts))
        if min(len(lower), len(upper)) >= MIN_ROWS
    ]
    return sum(adjoining) > len(adjoining) / 2


def _bins_adjoin(lower: Array, upper: Array) -> bool:
    gap = upper[_EDGE_RANK - 1] - lower[-_EDGE_RANK]
    width = min(np.ptp(lower), np.ptp(upper))
    return bool(width > 0 and gap <= _MAX_BIN_GAP * width)
