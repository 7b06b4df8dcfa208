"""Columns that leak a classification target."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.exclusions import Exclusion
from fairfit.preparation.leaks.common import (
    MIN_PRESENT_SHARE,
    MIN_ROWS,
    encode,
    find_telling_pattern,
    is_continuous,
)
from fairfit.tables.schema import Kind

# Relative to predicting the majority class. The best legitimate features we know leave 0.03.
_MAX_RELATIVE_ERROR = 0.02


def find_classification_leaks(
    table: pd.DataFrame, kinds: Mapping[str, Kind], y: Array, classes: list[str]
) -> dict[str, Exclusion]:
    """Return an exclusion for each column in `kinds` that leaks the target.

    `table` holds each distinct row once, and `y` holds indices into `classes`.
    """
    leaks = {}
    for name, kind in kinds.items():
        x = encode(table[name], kind)
        if found := find_telling_pattern(x, kind, y, len(classes)):
            label = classes[found.class_index]
            leaks[name] = Exclusion("telling_pattern", pattern=found.pattern, label=label)
        elif kind != "text" and _determines_class(x, y, is_continuous(table[name], kind)):
            leaks[name] = Exclusion("target_copy")
    return leaks


def _determines_class(x: Array, y: Array, continuous: bool) -> bool:
    """Return whether `x` alone predicts the class almost without error."""
    baseline_errors = len(y) - np.bincount(y).max()
    max_errors = _MAX_RELATIVE_ERROR * baseline_errors
    present = ~np.isnan(x)
    counts = pd.DataFrame({"x": x, "y": y}).value_counts(dropna=False)
    majority = counts[~counts.index.get_level_values("x").duplicated()].sort_index()
    if continuous:
        # If each class is one interval of x, further changes of class come from outliers.
        labels = majority.index.get_level_values("y")[majority.index.get_level_values("x").notna()]
        outliers = max((np.diff(labels) != 0).sum() - (len(np.unique(y)) - 1), 0) / 2
        errors = len(y) - majority.sum() + outliers * present.sum() / len(labels)
    else:
        errors = len(y) - majority[majority > 1].sum()  # a value seen once proves nothing
    # A copy of the target with missing values is still a leak.
    if errors > max_errors and MIN_PRESENT_SHARE < present.mean() < 1:
        return _determines_class(x[present], y[present], continuous)
    return bool(baseline_errors >= MIN_ROWS and errors <= max_errors)
