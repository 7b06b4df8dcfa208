"""Columns whose sum or product is a regression target."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.preparation.exclusions import Exclusion
from fairfit.preparation.leaks.common import MIN_ROWS

_MIN_FIT_ROWS = 2 * MIN_ROWS
_MIN_TARGET_VALUES = 10
_MAX_TERMS = 8
_MAX_CANDIDATES = 2 * _MAX_TERMS  # a greedy search picks some columns that are not terms
_MIN_ROWS_PER_CANDIDATE = 4
_MIN_EXACT_SHARE = 0.9  # of the rows, in which the formula must hold
_MIN_POSITIVE_SHARE = 0.9  # of a column's values, for it to be tried as a factor
_SUM_RTOL = 0.002
_SUM_ATOL = 1e-4  # in standard deviations of the target
_PRODUCT_ATOL = 0.015  # in standard deviations of the target's logarithm
_PRECISION_SAMPLE_ROWS = 200
_EPSILON = 1e-12


def find_arithmetic_leaks(table: pd.DataFrame, y: Array) -> dict[str, Exclusion]:
    """Return exclusions for all terms of a sum that gives `y`, or for one factor of a product."""
    if table.shape[1] < 2 or len(y) < _MIN_FIT_ROWS or len(np.unique(y)) < _MIN_TARGET_VALUES:
        return {}
    x = table.to_numpy(float, na_value=0)
    if terms := list(table.columns[_sum_terms(x, y)]):
        return dict.fromkeys(terms, Exclusion("target_sum", terms))
    if factors := list(table.columns[_product_factors(x, y)]):
        # In price = area * price per area, the computed column has the most decimals.
        computed = max(factors, key=lambda name: _precision(table[name]))
        return {computed: Exclusion("target_product", factors)}
    return {}


def _sum_terms(x: Array, y: Array) -> list[int]:
    """Return the indices of the columns that give `y` when added or subtracted."""
    return _signed_sum(x, y, _SUM_RTOL * np.abs(y) + _SUM_ATOL * y.std())


def _product_factors(x: Array, y: Array) -> list[int]:
    """Return the indices of the columns that give `y` when multiplied or divided."""
    positive = np.flatnonzero((x > 0).mean(axis=0) > _MIN_POSITIVE_SHARE)
    rows = (y > 0) & (x[:, positive] > 0).all(axis=1)
    if len(positive) < 2 or rows.sum() < _MIN_FIT_ROWS:
        return []
    logs = np.log(np.column_stack([x[rows][:, positive], y[rows]]))
    logs -= logs.mean(axis=0)  # to allow any constant factor
    log_x, log_y = logs[:, :-1], logs[:, -1]
    return [int(positive[i]) for i in _signed_sum(log_x, log_y, _PRODUCT_ATOL * log_y.std())]


def _precision(values: pd.Series) -> tuple[int, int]:
    """Return the numbers of decimal places and of distinct values in a sample."""
    sample = values.dropna().head(_PRECISION_SAMPLE_ROWS)
    places = sum(len(f"{value:.7g}".partition(".")[2]) for value in sample)
    return places, sample.nunique()


def _signed_sum(x: Array, y: Array, tolerance: Array | float) -> list[int]:
    """Return the indices of a few columns that give `y` in most rows, with coefficients 1 or -1.

    They are found by forward selection. The list is empty if there are none.
    """
    scale = np.abs(y) + np.median(np.abs(y)) + _EPSILON  # so that one huge row does not decide
    a, b = x / scale[:, None], y / scale
    remaining, chosen = a.copy(), []
    min_norms = _EPSILON * (a**2).sum(axis=0)
    for _ in range(min(_MAX_CANDIDATES, x.shape[1], len(y) // _MIN_ROWS_PER_CANDIDATE)):
        norms = (remaining**2).sum(axis=0)
        gains = np.where(norms > min_norms, ratio((b @ remaining) ** 2, norms, 0), 0)
        if not gains.any():
            break
        chosen.append(int(gains.argmax()))
        direction = remaining[:, chosen[-1]] / np.sqrt(norms[chosen[-1]])
        remaining -= np.outer(direction, direction @ remaining)
        residuals = np.abs(b - a[:, chosen] @ np.linalg.lstsq(a[:, chosen], b)[0])
        inliers = residuals <= np.quantile(residuals, _MIN_EXACT_SHARE)
        signs = np.linalg.lstsq(a[inliers][:, chosen], b[inliers])[0].round()
        exact = np.abs(x[:, chosen] @ signs - y) <= tolerance
        terms = [column for column, sign in zip(chosen, signs, strict=True) if sign]
        if (
            np.abs(signs).max() == 1
            and 1 < len(terms) <= _MAX_TERMS
            and exact[y != 0].mean() >= _MIN_EXACT_SHARE
        ):
            return sorted(terms)
    return []
