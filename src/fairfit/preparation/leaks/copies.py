"""One column that is the target again: rescaled, relabelled, cut into bands, or with some noise."""

from itertools import pairwise

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation import unexplained
from fairfit.preparation.leaks.suspect import MIN_ROWS

_MIN_PRESENT_SHARE = 0.2  # of the rows, to judge a column on its filled cells alone
_MAX_DISCRETE_VALUES = 20

# The share left unexplained by a column that is a leak, whatever the others do. Of honest columns,
# a mushroom's odour leaves the least that we know: 0.03 of the errors.
_EXACT_ERRORS = 0.02
_EXACT_RANKS = 0.002
# And by one that is suspect. benchmarks/leaks.py scores these on real tables.
_NEAR_RANKS = 0.02  # noise of 14% of the target's standard deviation
_NEAR_LABEL = 0.3  # a copy with 8% of its labels wrong, or 1% where the class is rare
_NEAR_SCORE = 0.1  # lower, since a measurement often parts two classes well

_OUTLIERS = 0.03  # at each end. A few giants make any two sizes correlate.
_MIN_REPEAT_SHARE = 0.25  # of the rows, that repeat an earlier value of a discrete column
_MIN_TREND_CORRELATION = 0.95  # Spearman's, of the target with the row order
_MIN_STEP_AGREEMENT = 0.98  # mean product of the signs of a copy's and the target's differences
_MAX_BINS = 50
_MAX_BIN_GAP = 0.25  # as a share of the width of the narrower bin
_EDGE_RANK = 3  # a gap is measured between the values this far into each bin


def is_continuous(values: pd.Series) -> bool:
    return values.dtype.kind in "ifM" and values.nunique() > _MAX_DISCRETE_VALUES


def as_class_copy(values: pd.Series, y: Array) -> float | None:
    """Return the share that the column leaves unexplained, if it is suspect."""
    x, continuous = unexplained.as_numbers(values), is_continuous(values)
    present, shares = ~np.isnan(x), []
    views = [np.ones_like(present)] * (not continuous) + [present] * _is_filled_enough(present)
    for rows in views:
        baseline_errors = rows.sum() - np.bincount(y[rows]).max()
        if baseline_errors < MIN_ROWS:
            continue
        if _errors(x[rows], y[rows], continuous) <= _EXACT_ERRORS * baseline_errors:
            return 0
        measure = unexplained.by_neighbour if continuous else unexplained.by_level
        shares.append(measure(x[rows], unexplained.target_columns(y[rows], is_classes=True)))
    share = min(shares, default=1)
    return share if share <= (_NEAR_SCORE if continuous else _NEAR_LABEL) else None


def _is_filled_enough(present: Array) -> bool:
    return bool(present.sum() >= max(MIN_ROWS, _MIN_PRESENT_SHARE * len(present)))


def _errors(x: Array, y: Array, continuous: bool) -> float:
    """Return how many rows get the wrong class from `x` alone."""
    counts = pd.DataFrame({"x": x, "y": y}).value_counts(dropna=False)
    majority = counts[~counts.index.get_level_values("x").duplicated()].sort_index()
    if not continuous:
        return float(len(y) - majority[majority > 1].sum())  # a value seen once proves nothing
    # If each class is one interval of x, further changes of class come from outliers.
    labels = majority.index.get_level_values("y")
    outliers = max((np.diff(labels) != 0).sum() - (len(np.unique(y)) - 1), 0) / 2
    return float(len(y) - majority.sum() + outliers * len(y) / len(labels))


def as_number_copy(values: pd.Series, y: Array) -> float | None:
    """Return the share that the column leaves unexplained, if it is suspect."""
    x = unexplained.as_numbers(values)
    if not _is_filled_enough(present := ~np.isnan(x)) or not np.ptp(y[present]):
        return None
    x, y = x[present], y[present]
    ranks = unexplained.target_columns(y, is_classes=False)
    if is_continuous(values):
        share = min(
            unexplained.by_rank(x, ranks), unexplained.by_neighbour(x, ranks), _by_line(x, y)
        )
        if share > _NEAR_RANKS or _only_shares_trend(x, y):
            return None
        return 0 if share <= _EXACT_RANKS else share
    # Levels that tell the target closely are usual, as products tell prices.
    repeated = pd.Series(x).duplicated(keep=False).to_numpy()
    if len(x) - len(np.unique(x)) < max(MIN_ROWS, _MIN_REPEAT_SHARE * len(x)):
        return None
    return 0 if unexplained.by_level(x[repeated], ranks[repeated]) <= _EXACT_RANKS else None


def _by_line(x: Array, y: Array) -> float:
    """Noise scrambles the ranks of tied or skewed values, and leaves their line as it is."""
    x, y = (each.clip(*np.quantile(each, [_OUTLIERS, 1 - _OUTLIERS])) for each in (x, y))
    return float(1 - np.corrcoef(x, y)[0, 1] ** 2) if np.ptp(x) and np.ptp(y) else 1


def is_sorted(y: Array) -> bool:
    return bool((np.diff(y) >= 0).all() or (np.diff(y) <= 0).all())


def _only_shares_trend(x: Array, y: Array) -> bool:
    """Return whether `x` and `y` agree in rank only because both trend with the row order.

    A copy also agrees with the target in the direction of each step.
    """
    trending = abs(pd.Series(y).rank().corr(pd.Series(range(len(y))))) > _MIN_TREND_CORRELATION
    agreement = (np.sign(np.diff(x)) * np.sign(np.diff(y)))[np.diff(y) != 0].mean()
    return bool(trending and not is_sorted(y) and abs(agreement) < _MIN_STEP_AGREEMENT)


def is_binned_target(values: pd.Series, y: Array) -> bool:
    """Return whether each value covers its own interval of `y`, with no gaps between.

    A strong legitimate feature can separate the target too, but it leaves gaps.
    """
    present = ~np.isnan(x := unexplained.as_numbers(values))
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
