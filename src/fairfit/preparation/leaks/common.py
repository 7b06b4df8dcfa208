"""What the classification and regression screens share."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.preparation.exclusions import Pattern
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Kind

MIN_ROWS = 10  # fewer are no evidence of a leak
MIN_PRESENT_SHARE = 0.2  # of the rows, to judge a column on its non-missing values alone
SAMPLE_ROWS = 5000
_MAX_DISCRETE_VALUES = 20
_MAX_PATTERN_ERROR = 0.05  # relative to the size of the class, or of the rest if that is smaller


class TellingPattern(NamedTuple):
    pattern: Pattern
    class_index: int


def encode(values: pd.Series, kind: Kind) -> Array:
    """Return the column as floats: categories and texts as codes, missing values as NaN."""
    if kind not in ("category", "text"):
        return as_floats(values)
    codes = pd.factorize(values.array)[0]
    return np.where(codes < 0, np.nan, codes)


def is_continuous(values: pd.Series, kind: Kind) -> bool:
    return kind != "category" and values.nunique() > _MAX_DISCRETE_VALUES


def find_telling_pattern(x: Array, kind: Kind, y: Array, n_classes: int) -> TellingPattern | None:
    """Return the pattern of blanks or zeros in `x` that reveals a class of `y`, if there is one."""
    blank = np.isnan(x)
    masks: dict[Pattern, Array] = {"blank": blank}
    # In a binary column, zero is an ordinary value.
    if kind == "number" and len(np.unique(x[~blank][:SAMPLE_ROWS])) > 2:
        masks |= {"zero": x == 0, "blank or zero": blank | (x == 0)}
    sizes = np.bincount(y, minlength=n_classes)
    minority = np.minimum(sizes, len(y) - sizes)
    for pattern, mask in masks.items():
        overlap = np.bincount(y[mask], minlength=n_classes)
        wrong = mask.sum() + sizes - 2 * overlap
        errors = np.where(
            minority >= MIN_ROWS, ratio(np.minimum(wrong, len(y) - wrong), minority), 1
        )
        # Errors count half where the pattern has no exception in one direction.
        errors[(overlap == 0) | (overlap == sizes) | (overlap == mask.sum())] /= 2
        if errors.min() <= _MAX_PATTERN_ERROR:
            return TellingPattern(pattern, int(errors.argmin()))
    return None
