"""How strongly two columns go together, from 0 to 1, with what chance gives taken off.

One formula gives Spearman's correlation for two numbers, the correlation ratio for a number and a
category, and Cramér's V for two categories.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fairfit.arrays import Array, ratio
from fairfit.tables.profiles import as_floats, kind_of

_LEVELS_IN_ALL = 1200
_LEVELS_EACH = (30, 400)  # at least, and at most. Rarer ones count as one.
_MIN_SHARED_ROWS = 10
_MIN_STRENGTH = 0.1
_SHOWN = 15
_ROUNDING = 1e-4  # of a sum of squares in single precision


@dataclass(frozen=True)
class Association:
    first: str
    second: str
    strength: float  # negative where one number falls as the other rises


def associations(columns: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Return the strength for each pair of the columns, in the rows that have both."""
    n_wide = sum(
        kind_of(v) == "category" and v.nunique() > _LEVELS_EACH[0] for v in columns.values()
    )
    most = int(np.clip(_LEVELS_IN_ALL // max(n_wide, 1), *_LEVELS_EACH))
    bases = {name: basis for name, v in columns.items() if (basis := _basis(v, most)).any()}
    if not bases:
        return pd.DataFrame()
    sizes = np.array([each.shape[1] for each in bases.values()])
    starts, owners = np.cumsum(sizes) - sizes, np.arange(len(sizes)).repeat(sizes)
    is_number = np.array([kind_of(columns[name]) != "category" for name in bases])
    x = np.hstack(list(bases.values()), dtype=np.float32)
    present = np.array([columns[name].notna() for name in bases], np.float32).T
    with threadpool_limits(1, "blas"):  # threads change the last bit of a sum
        products, shared = x.T @ x, present.T @ present
        sums, squares = x.T @ present, (x**2).T @ present  # in the rows that each column has
    means = ratio(sums, shared[owners], 0)
    products = products - means[:, owners] * sums[:, owners].T
    varies = (deviations := squares - means * sums) > _ROUNDING * squares
    scales = (np.where(is_number[owners, None], deviations, squares) * varies)[:, owners]
    parts = ratio(products**2, scales * scales.T, 0)
    freedom = (np.add.reduceat(varies, starts, dtype=int) - 1).clip(min=1)
    tests, least = freedom * freedom.T, np.minimum(freedom, freedom.T)
    found = np.add.reduceat(np.add.reduceat(parts, starts, 0), starts, 1) / least
    chance = ratio(tests, shared * least, 1)
    # Three standard deviations above chance, since many pairs are tried.
    is_plain = found > chance * (1 + 3 * np.sqrt(2 / tests) + 6 / tests)
    strengths = np.sqrt(ratio(found - chance, 1 - chance, 0).clip(0, 1))
    strengths *= is_plain & (shared >= _MIN_SHARED_ROWS)
    signs = np.where(np.outer(is_number, is_number), np.sign(products[np.ix_(starts, starts)]), 1)
    return pd.DataFrame(strengths * signs, list(bases), list(bases))


def strongest(strengths: pd.DataFrame) -> list[Association]:
    """Return the strongest pairs in a square table of strengths, or in a column of one."""
    values = np.triu(strengths, 1) if strengths.shape[1] > 1 else strengths.to_numpy()
    order = np.argsort(-np.abs(values).round(4), axis=None, kind="stable")[:_SHOWN]
    return [
        Association(strengths.index[row], strengths.columns[column], float(values[row, column]))
        for row, column in (divmod(each, values.shape[1]) for each in order)
        if abs(values[row, column]) >= _MIN_STRENGTH
    ]


def _basis(values: pd.Series, n_levels: int) -> Array:
    """Return standardised ranks, or indicators of the levels. A blank is 0 in them."""
    if kind_of(values) != "category":
        ranks = pd.Series(as_floats(values)).rank()
        return np.asarray(((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0))[:, None]
    codes = pd.factorize(values.array)[0]
    counts = np.bincount(codes[codes >= 0])
    common = np.argsort(-counts, kind="stable")[:n_levels]
    is_level = codes[:, None] == common[counts[common] > 1]
    return np.column_stack([is_level, (codes >= 0) & ~is_level.any(axis=1)])
