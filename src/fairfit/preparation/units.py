"""Units: the sets of rows that must share a side, a fold and a bootstrap draw."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Split
from fairfit.preparation.plan import Plan
from fairfit.tables.labels import as_label, by_value, fold
from fairfit.tables.profiles import as_floats, kind_of


def mix(hashes: Array, more: Array | int) -> Array:
    """Fold more into a hash. Changing this, or `row_hashes`, moves users' rows across sides."""
    mixed: Array = pd.util.hash_array(hashes * np.uint64(0x9E3779B97F4A7C15) + np.uint64(more))
    return mixed


def row_hashes(table: pd.DataFrame, names: list[str]) -> Array:
    """Equal for equal values, whatever the order of rows and columns or the case of labels."""
    hashes = np.zeros(len(table), np.uint64)
    for name in sorted(names):
        values = table[name]
        if kind_of(values) == "category":
            cells = by_value(values, lambda value: fold(as_label(value)), "", object)
        else:
            cells = with_equal_bits(as_floats(values))
        hashes = mix(hashes, pd.util.hash_array(cells))
    return hashes


def with_equal_bits(floats: Array) -> Array:
    """For hashing: a blank has many bit patterns, and zero has two."""
    return np.where(np.isnan(floats), -np.pi, floats + 0.0)


def told_apart(hashes: Array) -> Array:
    """Equal hashes made distinct by their count, which holds when rows are added or reordered."""
    return mix(hashes, pd.Series(hashes).groupby(hashes).cumcount().to_numpy(np.uint64))


def units_of(table: pd.DataFrame, plan: Plan, split: Split) -> Array:
    """A number for each row, shared by the rows of one unit."""
    units = row_hashes(table, plan.key)
    if split.duplicates == "apart":
        units = told_apart(mix(units, row_hashes(table, [plan.target])))
    elif len(plan.key) == 1 and (nameless := table[plan.key[0]].isna().to_numpy()).any():
        # Rows with no identifier are not all one case.
        units[nameless] = row_hashes(
            table[nameless], [name for name in plan.inputs if name in table]
        )
    if split.group:
        units = np.where(table[split.group].isna(), units, row_hashes(table, [split.group]))
    return units


def lottery(units: Array, seed: int) -> Array:
    """A fixed draw between 0 and 1 for each unit."""
    return (mix(units, seed) >> np.uint64(11)) / 2.0**53
