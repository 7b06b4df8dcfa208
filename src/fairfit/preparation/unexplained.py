"""How much of the target one column leaves unexplained, where no row helps to predict itself.

It is a share of the baseline's squared error: 0 for a copy, and about 1 for noise. The target is
taken as its ranks, or as a column of 0 and 1 for each class.
"""

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.tables.profiles import as_floats, kind_of

_MAX_CLASSES = 30  # the commonest stand for all


def target_columns(y: Array, is_classes: bool) -> Array:
    if not is_classes:
        return np.asarray(pd.Series(y).rank(pct=True))[:, None]
    commonest = np.argsort(-np.bincount(y), kind="stable")[:_MAX_CLASSES]
    return np.asarray(y[:, None] == commonest, float)


def targets_of(target: pd.Series, is_classes: bool) -> Array:
    """Return `target_columns` for a column that may have blanks, and is not yet encoded."""
    if is_classes or kind_of(target) == "category":
        return target_columns(target.factorize(use_na_sentinel=False)[0], is_classes=True)
    return np.nan_to_num(target_columns(as_floats(target), is_classes=False), nan=0.5)


def as_numbers(values: pd.Series) -> Array:
    """Return the column as floats: categories and texts as codes, and missing values as NaN."""
    if kind_of(values) != "category":
        return as_floats(values)
    codes: Array = pd.factorize(values.array)[0]
    return np.where(codes < 0, np.nan, codes)


def share_left(targets: Array, predicted: Array) -> float:
    spread = ((targets - targets.mean(axis=0)) ** 2).sum()
    return float(ratio(((targets - predicted) ** 2).sum(), spread, 1))


def between(targets: Array, others: Array) -> float:
    """Return the share that each row's partner leaves, but for the partner's own noise."""
    return share_left(targets, others) / 2


def by_level(x: Array, targets: Array) -> float:
    """Predict each row by the other rows with its value. A value seen once proves nothing."""
    codes = np.unique(x, return_inverse=True)[1]
    n_others = np.bincount(codes)[codes, None] - 1
    sums = np.column_stack([np.bincount(codes, column) for column in targets.T])[codes]
    means = np.where(n_others, ratio(sums - targets, n_others), targets.mean(axis=0))
    return share_left(targets, means)


def by_neighbour(x: Array, targets: Array) -> float:
    """Predict each row by one with the nearest different value. An equal one may be its copy."""
    distinct, first, inverse = np.unique(x, return_index=True, return_inverse=True)
    gaps = np.nan_to_num(np.diff(distinct), nan=np.inf)
    upward = np.append(gaps, np.inf) < np.append(np.inf, gaps)
    nearest = np.clip(np.arange(len(distinct)) + np.where(upward, 1, -1), 0, len(distinct) - 1)
    return between(targets, targets[first[nearest][inverse]])


def by_rank(x: Array, targets: Array) -> float:
    """Predict the target by a straight line along the ranks of `x`."""
    ranks = pd.Series(x).rank().to_numpy()[:, None] - (len(x) + 1) / 2
    slopes = ratio((ranks * targets).sum(axis=0), (ranks**2).sum(), 0)
    return share_left(targets, targets.mean(axis=0) + ranks * slopes)
