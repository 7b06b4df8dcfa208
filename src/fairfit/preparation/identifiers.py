"""Finding row counters and identifiers, which tell rows apart but do not describe them."""

import re

import numpy as np
import pandas as pd

from fairfit.arrays import all_whole, sample_rows
from fairfit.preparation.exclusions import Exclusion
from fairfit.tables.labels import name_words
from fairfit.tables.profiles import kind_of

_ID_WORDS = {"id", "uid", "uuid", "guid", "identifier"}
_WEAK_ID_WORDS = {"no", "nr", "num", "number", "key", "code", "ref", "serial"}
_COUNTER_NAME = re.compile(
    r"column 1|unnamed.*|row ?(id|no|names?|num|number)?|index|idx|order|obs|s[lr]? ?no"
)
_PEOPLE = (
    "customer|cust|client|user|patient|person|subject|member|account|student|employee"
    "|respondent|participant"
)
_RECORDS = r"p|hh|household|passenger|order|case|record|row|loan|session|transaction|item|product"
_TIME_AND_DOSE_WORDS = {"age", "year", "month", "week", "day", "hour", "time", "period", "dose"}
_MEASUREMENT = r"-?\d+([.:]\d+| ?[a-zA-Z°]{1,4}\b)(?![-\w])"  # 12:30, 1.5, 20 kg

_SAMPLE_ROWS = 50_000

# Row counters
_MIN_COUNTER_ROWS = 5
_MIN_INCREMENT_SHARE = 0.9  # of the rows, that are one more than the row before
_QUICK_CHECK_ROWS = 50  # a repeat among these saves scanning the whole column
_MIN_COUNTER_DISTINCT_SHARE = 0.999
_MAX_START = 0.002  # how far above 1 a counter may start, as a share of its range
_MAX_NAMED_START = 0.1  # the same, for a column that is named as a counter
_MAX_RANGE_PER_ROW = 1.05  # above 1, because rows may have been removed
_MIN_EXPECTED_REPEATS = 12  # none of which occur by chance once in 160,000 tables

# Identifiers
_MIN_ID_VALUES = 10
_MIN_ID_DISTINCT_SHARE = 0.95  # for a column that is not named as an id
_MAX_ROWS_PER_ID = 5
_HIGH_CARDINALITY = 100
_MAX_ROWS_PER_HIGH_CARDINALITY_ID = 50
_MEASUREMENT_SAMPLE_ROWS = 200
_MIN_MEASUREMENT_SHARE = 0.9  # of the values, for a column of strings to be a measurement

# Entities with several rows
MIN_ENTITIES = 20
_MANY_LABELS = 50
_MIN_ROWS_PER_ENTITY = 3  # on average


def distinct_rows(table: pd.DataFrame, most: int = _SAMPLE_ROWS) -> pd.DataFrame:
    """Return a sample of at most `most` rows, without duplicates. Row counters are ignored."""
    sample = table.iloc[sample_rows(len(table), most)].reset_index(drop=True)
    content = [name for name in sample if not is_counter(sample[name])]
    return sample.drop_duplicates(content or None)


def holds_whole_numbers(values: pd.Series) -> bool:
    return kind_of(values) == "number" and all_whole(values)


def named_as_id(name: str) -> bool:
    words = name_words(name) or [""]
    joined = re.fullmatch(rf"({_PEOPLE}|{_RECORDS})id", words[-1])
    person = re.fullmatch(rf"({_PEOPLE}) ?({'|'.join(_WEAK_ID_WORDS)})", " ".join(words))
    return bool(joined or person) or not _ID_WORDS.isdisjoint({words[0], words[-1]})


def is_counter(values: pd.Series) -> bool:
    """Return whether the values number the rows, which may since have been filtered or shuffled."""
    if len(values) < _MIN_COUNTER_ROWS or values.dtype.kind not in "iuf":
        return False
    words = name_words(str(values.name)) or ["unnamed"]
    named_as_counter = _COUNTER_NAME.fullmatch(" ".join(words))
    # A counter restarts where tables were concatenated.
    if named_as_counter and (values.diff() == 1).mean() > _MIN_INCREMENT_SHARE:
        return True
    if not values.head(_QUICK_CHECK_ROWS).is_unique:
        return False
    if values.hasnans or not holds_whole_numbers(values):
        return False
    if values.nunique() < _MIN_COUNTER_DISTINCT_SHARE * len(values):
        return False
    name, span = str(values.name), values.max() - values.min() + 1
    if named_as_counter:
        return bool(values.min() <= _MAX_NAMED_START * span + 1 or values.is_monotonic_increasing)
    starts_low = 0 <= values.min() <= 1 + _MAX_START * span
    numbered = named_as_id(name) or words[-1] in _WEAK_ID_WORDS
    in_order = values.is_monotonic_increasing and _TIME_AND_DOSE_WORDS.isdisjoint(words)
    dense = span <= _MAX_RANGE_PER_ROW * len(values)
    return bool(starts_low and dense and (in_order or numbered)) or (in_order and is_serial(values))


def is_serial(values: pd.Series) -> bool:
    """Return whether whole numbers all differ, though so close that measurements would repeat."""
    if not holds_whole_numbers(values) or not _TIME_AND_DOSE_WORDS.isdisjoint(
        name_words(str(values.name))
    ):
        return False
    low, high = values.quantile([0.05, 0.95])
    expected_repeats = len(values) ** 2 / (2 * (high - low + 1))
    return bool(expected_repeats >= _MIN_EXPECTED_REPEATS and values.is_unique)


def is_identifier(values: pd.Series) -> bool:
    """Return whether the values, taken from distinct rows, identify rows or entities.

    A measurement whose values all differ is not an identifier.
    """
    present, name = values.dropna(), str(values.name)
    whole = holds_whole_numbers(present)
    distinct = present.nunique()
    if distinct < _MIN_ID_VALUES or not (whole or kind_of(present) == "category"):
        return False
    words = name_words(name) or [""]
    named_as_person = re.fullmatch(rf"id|({_PEOPLE}) ?(id|no|nr|num|number)?", " ".join(words))
    if named_as_person and (whole or distinct >= MIN_ENTITIES):
        return True
    if named_as_id(name):
        # A few entities with many rows each, such as shops, make a useful categorical feature.
        many = distinct >= _HIGH_CARDINALITY
        max_rows_per_id = _MAX_ROWS_PER_HIGH_CARDINALITY_ID if many else _MAX_ROWS_PER_ID
        return bool(distinct >= len(present) / max_rows_per_id)
    if distinct < _MIN_ID_DISTINCT_SHARE * len(present):
        return False
    if not whole:
        # Times, durations and quantities with units are informative even if all are distinct.
        measured = present.head(_MEASUREMENT_SAMPLE_ROWS).str.match(_MEASUREMENT)
        return bool(measured.mean() < _MIN_MEASUREMENT_SHARE)
    return words[-1] in _WEAK_ID_WORDS


def content_columns(table: pd.DataFrame, target: str) -> list[str]:
    """Return the names of all columns but the target and row counters."""
    return [name for name in table if name != target and not is_counter(table[name])]


def find_identifiers(table: pd.DataFrame, names: list[str]) -> dict[str, Exclusion]:
    """Return an exclusion for each row counter and identifier among `names`."""
    sample = distinct_rows(table)
    found = {}
    for name in names:
        if is_counter(table[name]) or (len(table) <= _SAMPLE_ROWS and is_counter(sample[name])):
            found[name] = Exclusion("row_counter")
        elif is_identifier(sample[name]):
            found[name] = Exclusion("identifier")
    return found


def ranked_identifiers(table: pd.DataFrame, names: list[str]) -> list[str]:
    """Return the columns that could identify a row in predictions, those named as an id first."""
    found = find_identifiers(table, names)
    usable = [name for name in found if named_as_id(name) or not is_counter(table[name])]
    return sorted(usable, key=lambda name: not named_as_id(name))


def may_identify_entities(values: pd.Series) -> bool:
    """Return whether a feature may identify entities with several rows each, such as machines.

    It has many labels, or is named as an id, or has each value's rows together, as in a panel.
    """
    name, codes = str(values.name), values.factorize()[0]
    entities = codes.max() + 1
    if entities < MIN_ENTITIES:
        return False
    if kind_of(values) != "category" and not holds_whole_numbers(values):
        return False
    contiguous = (np.diff(codes) != 0).sum() < entities <= len(codes) / _MIN_ROWS_PER_ENTITY
    panel = bool(contiguous) and _TIME_AND_DOSE_WORDS.isdisjoint(name_words(name))
    many_labels = kind_of(values) == "category" and entities >= _MANY_LABELS
    return named_as_id(name) or panel or many_labels or is_identifier(values)
