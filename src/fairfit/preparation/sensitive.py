"""Sensitive columns, and the subgroups that they divide rows into."""

import math
import re

import numpy as np
import pandas as pd

from fairfit import limits
from fairfit.arrays import Array, all_whole, sample_rows
from fairfit.preparation.identifiers import holds_whole_numbers
from fairfit.tables.labels import by_value, labels_of, name_words
from fairfit.tables.profiles import as_floats, kind_of

BLANK = "(blank)"
_SENSITIVE_WORDS = (
    "sex gender race racial ethnicity ethnic religion nationality citizenship citizen disability"
    " disabled marital mstatus married pregnant pregnancy orientation sexuality veteran caste"
    " immigrant foreign native female male woman man hispanic latino latina latinx nonwhite"
    " minority indigenous aboriginal senior elderly lgbt transgender sexo sexe geschlecht genero"
    " género raza etnia afam hispan hisp nwhite"
)
_AGE_WORDS = {"age", "aged", "edad", "alter", "dob", "yob", "born"}
_OF_BIRTH = r"\bbirth ?(date|day|year|yr|place|country)|(date|day|year|place|country) (of )?birth"
_IN_ANY_WORD = (
    "gender|gendr|gndr|ethnic|religio|marital|hispanic|civilstatus|(national|countryof)origin"
)
_COMPOUND = r"^(age|race|sex)(band|cat|code|grp|group|range|class|[ap]|\d)$"
_FLAG_WORDS = {
    "black",
    "white",
    "asian",
    "muslim",
    "jewish",
    "catholic",
    "gay",
    "women",
    "men",
    "single",
}
_ALSO_OF_THINGS = {"foreign", "native", "orientation", "disabled", "senior", "single"}
# A column is sensitive if most of its levels, and two at least, are in one of these.
_LEVELS = [
    "male|female|m|f|man|woman|men|women|boy|girl|non ?binary|männlich|weiblich|homme|femme",
    "white|black|asian.*|hispanic.*|latin[oax]|caucasian|african.*|.*american|.*islander",
    "christian.*|muslim|islam|hindu.*|jewish|buddhis[tm]|catholic|protestant|sikh|atheist",
    "married.*|single|divorced|widow(ed)?|separated|never married",
]
_OTHER_LEVELS = "other|unknown|mixed|none|na|n a|u|x|prefer not to say|"
_CODE_WORDS = (
    "code id group type category class region district county state country zip postcode language"
)
_MEASUREMENT_WORDS = "age year years months days income salary number count"
_NON_PERSON_WORDS = (
    "car vehicle house home building property account machine device loan policy id company firm"
    " product transaction currency screen app page wine"
)
_PERSON_WORDS = "holder owner driver applicant borrower customer user head"

_SAMPLE_ROWS = 5000
_MIN_KNOWN_LEVELS = 0.7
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
    """Return the columns whose names or values suggest a sensitive attribute."""
    named = [n for n in table if n != target and (_is_named(table[n]) or _has_levels(table[n]))]
    return [n for n in named if 1 < len(set(subgroup_labels(table[n]))) <= _MAX_PROPOSED_SUBGROUPS]


def _words(values: pd.Series) -> list[str]:
    return [re.sub(_COMPOUND, r"\1", word) for word in name_words(str(values.name))]


def _is_named(values: pd.Series) -> bool:
    words = _words(values)
    if not set(words).isdisjoint(_NON_PERSON_WORDS.split()):
        words = [word for word in words if word not in _ALSO_OF_THINGS]
    if not set(words).isdisjoint(_SENSITIVE_WORDS.split()) or re.search(
        _IN_ANY_WORD, "".join(words)
    ):
        # `race_time` and `female_share` measure something.
        return kind_of(values) != "number" or _holds_codes(values) or values.nunique() <= 2
    if not _FLAG_WORDS.isdisjoint(words):
        return bool(values.nunique() == 2)
    is_age = not _AGE_WORDS.isdisjoint(words) or bool(re.search(_OF_BIRTH, " ".join(words)))
    # The age of a car is not sensitive, and that of its owner is.
    of_a_thing = not set(words).isdisjoint(_NON_PERSON_WORDS.split())
    return is_age and (not of_a_thing or not set(words).isdisjoint(_PERSON_WORDS.split()))


def _has_levels(values: pd.Series) -> bool:
    if kind_of(values) != "category":
        return False
    levels = values.iloc[sample_rows(len(values), _SAMPLE_ROWS)].dropna().unique()
    if len(levels) > _MAX_UNNAMED_CODES:
        return False
    named = {" ".join(name_words(str(level))) for level in levels}
    named = {level for level in named if not re.fullmatch(_OTHER_LEVELS, level)}
    counts = (sum(bool(re.fullmatch(pattern, level)) for level in named) for pattern in _LEVELS)
    return any(n >= max(2, _MIN_KNOWN_LEVELS * len(named)) for n in counts)


def is_binned(values: pd.Series) -> bool:
    many_values = values.nunique() > _MAX_UNBINNED_VALUES
    return many_values and kind_of(values) in ("number", "date") and not _holds_codes(values)


def bin_positions(values: pd.Series, labels: Array) -> dict[str, int]:
    """Return each group's position, if the column's groups are steps along one scale."""
    if not is_binned(values) and _AGE_WORDS.isdisjoint(_words(values)):
        return {}
    lowest = values.reset_index(drop=True).groupby(labels).min().dropna().sort_values()
    return {label: position for position, label in enumerate(lowest.index)}


def require_few_subgroups(name: str, labels: Array) -> None:
    limits.refuse_past(limits.GROUPS, len(set(labels)), f"Groups in the sensitive column {name!r}")


def subgroup_labels(values: pd.Series) -> Array:
    """Return each row's subgroup label.

    Dates count as their year. Numbers get bins with round edges, which are stable as data is added.
    """
    if not is_binned(values):
        return labels_of(values, BLANK)
    if kind_of(values) == "date":
        return subgroup_labels(values.dt.year.rename("year"))
    floats = as_floats(values)
    low, high = np.quantile(_without_codes(floats), _BINNED_QUANTILES)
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


def _without_codes(floats: Array) -> Array:
    """Return the numbers but for blanks, and a value such as 999 that lies far from all others."""
    values = np.unique(floats[~np.isnan(floats)])
    spread = values[-2] - values[1]
    low, high = max(values[0], values[1] - spread), min(values[-1], values[-2] + spread)
    return np.asarray(floats[(floats >= low) & (floats <= high)])


def _holds_codes(values: pd.Series) -> bool:
    """Return whether the numbers are nominal codes, which binning would merge arbitrarily."""
    words = set(name_words(str(values.name)))
    if not holds_whole_numbers(values) or not words.isdisjoint(_MEASUREMENT_WORDS.split()):
        return False
    named_as_code = not words.isdisjoint([*_SENSITIVE_WORDS.split(), *_CODE_WORDS.split()])
    return bool(values.nunique() <= (limits.GROUPS if named_as_code else _MAX_UNNAMED_CODES))
