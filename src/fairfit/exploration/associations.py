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

_MAX_LEVELS = 30
_MIN_LEVEL_ROWS = 5
_MIN_SHARED_ROWS = 10
_MIN_STRENGTH = 0.1
_SHOWN = 15


@dataclass(frozen=True)
class Association:
    first: str
    second: str
    strength: float  # negative where one number falls as the other rises


def associations(columns: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Return the strength for each pair of the columns."""
    bases = {name: basis for name, values in columns.items() if (basis := _basis(values)).any()}
    if not bases:
        return pd.DataFrame()
    sizes = np.array([each.shape[1] for each in bases.values()])
    starts, x = np.cumsum(sizes) - sizes, np.hstack(list(bases.values()))
    is_number = sizes == 1
    freedom = np.maximum(sizes - 1, 1)
    present = np.array([columns[name].notna() for name in bases], np.float32).T
    with threadpool_limits(1, "blas"):  # threads change the last bit of a sum
        products, shared = x.T @ x, present.T @ present
        # Each column's weight in the rows that the other has too.
        weights = np.add.reduceat(x**2, starts, axis=1).T @ present / freedom[:, None]
    squares = np.add.reduceat(np.add.reduceat(products**2, starts, 0), starts, 1)
    found = ratio(squares, weights * weights.T, 0) / np.minimum.outer(freedom, freedom)
    # Three standard deviations above chance, since many pairs are tried.
    tests = np.outer(freedom, freedom)
    chance = ratio(tests, shared * np.minimum.outer(freedom, freedom), 1)
    is_plain = (found > chance * (1 + 3 * np.sqrt(2 / tests) + 6 / tests)) & (
        shared >= _MIN_SHARED_ROWS
    )
    strengths = np.sqrt(ratio(found - chance, 1 - chance, 0).clip(0, 1)) * is_plain
    signs = np.where(np.outer(is_number, is_number), np.sign(products[np.ix_(starts, starts)]), 1)
    return pd.DataFrame(strengths * signs, list(bases), list(bases))


def strongest(strengths: pd.DataFrame) -> list[Association]:
    """Return the strongest pairs in a square table of strengths, or in a column of one."""
    values = strengths.to_numpy()
    if strengths.shape[1] > 1:
        values = np.triu(values, 1)
    order = np.argsort(-np.abs(values).round(4), axis=None, kind="stable")[:_SHOWN]
    return (
        [
            Association(strengths.index[row], strengths.columns[column], float(values[row, column]))
            for row, column in zip(*np.unravel_index(order, values.shape), strict=True)
            if abs(values[row, column]) >= _MIN_STRENGTH
        ]
        if values.size
        else []
    )


def _basis(values: pd.Series) -> Array:
    """Return standardised ranks, or centred indicators of the levels. A blank is 0 in them."""
    if kind_of(values) != "category":
        ranks = pd.Series(as_floats(values)).rank()
        return np.asarray(((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0), np.float32)[
            :, None
        ]
    codes = pd.factorize(values.array)[0]
    counts = np.bincount(codes[codes >= 0])
    common = np.argsort(-counts, kind="stable")[:_MAX_LEVELS]
    is_level = codes[:, None] == common[counts[common] >= _MIN_LEVEL_ROWS]
    is_level = np.column_stack([is_level, (codes >= 0) & ~is_level.any(axis=1)])
    is_level = is_level[:, is_level.any(axis=0)]
    shares = is_level.sum(axis=0) / max(counts.sum(), 1)
    return np.asarray((is_level - shares) / np.sqrt(shares) * (codes >= 0)[:, None], np.float32)
