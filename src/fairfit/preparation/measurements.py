"""Rows as points, by their most finely measured columns, in which to look for neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows

_MAX_COLUMNS = 8
_MIN_VALUES = 20
_SAMPLE_ROWS = 2000
_MAX_DECIMALS = 6  # finer steps are lost where a table has passed through float32


@dataclass(frozen=True)
class Points:
    values: Array  # in standard deviations
    steps: Array  # to which each column is rounded
    is_complete: Array

    def neighbours(
        self, rows: Array, tried: Array, n_neighbours: int, batch_rows: int
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Yield batches of `tried`, their nearest among `rows`, and the distances to those."""
        from scipy.spatial import KDTree

        tree = KDTree(self.values[rows], balanced_tree=False, compact_nodes=False)
        ranks = list(range(1, min(n_neighbours + 1, len(rows)) + 1))
        for start in range(0, len(tried), batch_rows):
            batch = tried[start : start + batch_rows]
            distances, nearest = tree.query(self.values[batch], ranks)
            yield batch, rows[nearest], distances


def points_of(table: pd.DataFrame, least_columns: int) -> Points | None:
    sample = table.select_dtypes(np.number).iloc[sample_rows(len(table), _SAMPLE_ROWS)]
    n_values = sample.nunique().sort_values(ascending=False, kind="stable")
    names = list(n_values.index[n_values > _MIN_VALUES][:_MAX_COLUMNS])
    if len(names) < least_columns:
        return None
    values, scale = table[names].to_numpy(float, na_value=np.nan), sample[names].std().to_numpy()
    steps = np.array([_step(sample[name].dropna().to_numpy(float)) for name in names])
    return Points(values / scale, steps / scale, ~np.isnan(values).any(axis=1))


def _step(values: Array) -> float:
    exact = (n for n in range(_MAX_DECIMALS) if np.allclose(values, values.round(n), 1e-12, 0))
    return float(max(10.0 ** -next(exact, _MAX_DECIMALS), np.abs(values).max() * 2e-7))
