"""The groups that a column divides people into."""

import math

import numpy as np
import pandas as pd

from fairfit import limits
from fairfit.arrays import Array, all_whole
from fairfit.preparation.identifiers import holds_whole_numbers
from fairfit.tables.labels import by_value, labels_of, name_words
from fairfit.tables.profiles import as_floats, kind_of

BLANK = "(blank)"
_SENSITIVE = (
    "sex gender race ethnicity ethnic age religion nationality citizenship disability disabled"
    " marital mstatus pregnant pregnancy orientation sexuality veteran caste immigrant foreign"
    " native"
)
_CODES = (
    "code id group type category class region district county state country zip postcode language"
)
_MEASURES = "age year years months days income salary number count"
_OF_THINGS = "car vehicle house home building property account machine device loan policy id"


def likely_sensitive(table: pd.DataFrame, target: str) -> list[str]:
    """The columns whose names suggest that they divide people into groups."""

    def sounds_so(name: str) -> bool:
        words = set(name_words(name))
        return not words.isdisjoint(_SENSITIVE.split()) and words.isdisjoint(_OF_THINGS.split())

    named = [name for name in table if name != target and sounds_so(name)]
    return [name for name in named if 1 < len(set(groups_of(table[name]))) <= 250]


def groups_of(values: pd.Series) -> Array:
    """Each row's group. Numbers fall into round bins, which stay as they are when data is added."""
    if values.nunique() <= 12 or kind_of(values) in ("category", "boolean") or _holds_codes(values):
        return labels_of(values, BLANK)
    if kind_of(values) == "date":
        return labels_of(values.dt.year, BLANK)
    floats = as_floats(values)
    low, high = np.nanquantile(floats, [0.01, 0.99])
    step = 10.0 ** math.floor(math.log10((high - low or 1) / 1.5))
    if (high - low) / step > 10:
        step *= 2
    if "age" in name_words(str(values.name)) and high < 130 and high - low > 15:
        step = 10
    bins = np.clip(np.floor(floats / step + 1e-9), low // step - 1, high // step + 1)
    whole = step > 1 and all_whole(floats)

    def describe(position: float) -> str:
        start, end = position * step, (position + 1) * step
        if position < low // step and np.nanmin(floats) < start:
            return f"under {end:.10g}"
        if position > high // step and np.nanmax(floats) >= end:
            return f"{start:.10g} and over"
        return f"{start:.10g} to {end - 1:.10g}" if whole else f"{start:.10g} to under {end:.10g}"

    return by_value(pd.Series(bins), describe, BLANK, object)


def _holds_codes(values: pd.Series) -> bool:
    """Near codes have nothing in common, so a bin of them would hide a group among others."""
    words = set(name_words(str(values.name)))
    if not holds_whole_numbers(values) or not words.isdisjoint(_MEASURES.split()):
        return False
    named_so = not words.isdisjoint([*_SENSITIVE.split(), *_CODES.split()])
    return bool(values.nunique() <= (limits.GROUPS if named_so else 30))
