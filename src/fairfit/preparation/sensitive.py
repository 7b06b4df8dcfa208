"""Sensitive columns, and the subgroups that they divide rows into."""

import math

import numpy as np
import pandas as pd

from fairfit import limits
from fairfit.arrays import Array, all_whole
from fairfit.preparation.identifiers import holds_whole_numbers
from fairfit.tables.labels import by_value, labels_of, name_words
from fairfit.tables.profiles import as_floats, kind_of

BLANK = "(blank)"
_SENSITIVE_WORDS = (
    "sex gender race ethnicity ethnic age religion nationality citizenship disability disabled"
    " marital mstatus pregnant pregnancy orientation sexuality veteran caste immigrant foreign"
    " native"
)
_CODE_WORDS = (
    "code id group type category class region district county state country zip postcode language"
)
_MEASUREMENT_WORDS = "age year years months days income salary number count"
_NON_PERSON_WORDS = "car vehicle house home building property account machine device loan policy id"

_MAX_PROPOSED_SUBGROUPS = 250
_MAX_UNBINNED_VALUES = 12
_MAX_UNNAMED_CODES = 30  # distinct whole numbers that count as codes without a name that says so
_BINNED_QUANTILES = [0.01, 0.99]  # so that outliers do not set the width of the bins
_MIN_BINS = 1.5  # bin widths between those quantiles
_MAX_BINS = 10  # with more, the width is doubled
_MAX_AGE = 130  # a larger age is not in years
_MIN_AGE_RANGE = 15  # for ages to be binned by decade
_DECADE = 10
_EPSILON = 1e-9  # keeps a value on an edge from being rounded into the bin below


def propose_sensitive(table: pd.DataFrame, target: str) -> list[str]:
    """Return the columns whose names suggest a sensitive attribute."""

    def has_sensitive_name(name: str) -> bool:
        words = set(name_words(name))
        of_people = words.isdisjoint(_NON_PERSON_WORDS.split())
        return of_people and not words.isdisjoint(_SENSITIVE_WORDS.split())

    named = [name for name in table if name != target and has_sensitive_name(name)]
    return [n for n in named if 1 < len(set(subgroup_labels(table[n]))) <= _MAX_PROPOSED_SUBGROUPS]


def require_few_subgroups(name: str, labels: Array) -> None:
    limits.refuse_past(limits.GROUPS, len(set(labels)), f"Groups in the sensitive column {name!r}")


def subgroup_labels(values: pd.Series) -> Array:
    """Return each row's subgroup label.

    Dates are grouped by year. Numbers get bins with round edges, which are stable as data is added.
    """
    few_values = values.nunique() <= _MAX_UNBINNED_VALUES
    if few_values or kind_of(values) in ("category", "boolean") or _holds_codes(values):
        return labels_of(values, BLANK)
    if kind_of(values) == "date":
        return labels_of(values.dt.year, BLANK)
    floats = as_floats(values)
    low, high = np.nanquantile(floats, _BINNED_QUANTILES)
    step = 10.0 ** math.floor(math.log10((high - low or 1) / _MIN_BINS))
    if (high - low) / step > _MAX_BINS:
        step *= 2
    if "age" in name_words(str(values.name)) and high < _MAX_AGE and high - low > _MIN_AGE_RANGE:
        step = _DECADE
    bins = np.clip(np.floor(floats / step + _EPSILON), low // step - 1, high // step + 1)
    whole = step > 1 and all_whole(floats)

    def bin_label(position: float) -> str:
        start, end = position * step, (position + 1) * step
        if position < low // step and np.nanmin(floats) < start:
            return f"under {end:.10g}"
        if position > high // step and np.nanmax(floats) >= end:
            return f"{start:.10g} and over"
        return f"{start:.10g} to {end - 1:.10g}" if whole else f"{start:.10g} to under {end:.10g}"

    return by_value(pd.Series(bins), bin_label, BLANK, object)


def _holds_codes(values: pd.Series) -> bool:
    """Return whether the numbers are nominal codes, which binning would merge arbitrarily."""
    words = set(name_words(str(values.name)))
    if not holds_whole_numbers(values) or not words.isdisjoint(_MEASUREMENT_WORDS.split()):
        return False
    named_as_code = not words.isdisjoint([*_SENSITIVE_WORDS.split(), *_CODE_WORDS.split()])
    return bool(values.nunique() <= (limits.GROUPS if named_as_code else _MAX_UNNAMED_CODES))
