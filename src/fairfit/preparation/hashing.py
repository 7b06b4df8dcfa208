"""Stable hashes of rows. Changing any of them would move users' rows across the split."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.tables.labels import as_label, by_value, fold
from fairfit.tables.profiles import as_floats, kind_of


def combine(hashes: Array, more: Array | int) -> Array:
    """Return the hashes with more folded into them."""
    mixed: Array = pd.util.hash_array(hashes * np.uint64(0x9E3779B97F4A7C15) + np.uint64(more))
    return mixed


def row_hashes(table: pd.DataFrame, names: Iterable[str]) -> Array:
    """Return a hash of each row's values, whatever the order of columns or the case of labels."""
    hashes = np.zeros(len(table), np.uint64)
    for name in sorted(names):
        values = table[name]
        if kind_of(values) == "category":
            cells = by_value(values, lambda value: fold(as_label(value)), "", object)
        else:
            cells = canonical_floats(as_floats(values))
        hashes = combine(hashes, pd.util.hash_array(cells))
    return hashes


def canonical_floats(floats: Array) -> Array:
    """Return the floats with one bit pattern for NaN, which has many, and one for zero."""
    return np.where(np.isnan(floats), -np.pi, floats + 0.0)


def made_distinct(hashes: Array) -> Array:
    """Return the hashes with each repeat numbered, which holds when rows are added or reordered."""
    return combine(hashes, pd.Series(hashes).groupby(hashes).cumcount().to_numpy(np.uint64))


def uniform_hash(groups: Array, seed: int) -> Array:
    """Return a fixed number in [0, 1) for each group."""
    return (combine(groups, seed) >> np.uint64(11)) / 2.0**53
