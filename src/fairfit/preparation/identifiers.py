"""Columns that tell rows apart rather than describe them."""

import re

import numpy as np
import pandas as pd

from fairfit.arrays import all_whole, sample_rows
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
_SCALES = {"age", "year", "month", "week", "day", "hour", "time", "period", "dose"}


def distinct_rows(table: pd.DataFrame, most: int = 50_000) -> pd.DataFrame:
    """A sample with each repeated row once, whatever row counters say."""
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
    """Whole numbers that count the rows, though some may since have been removed or shuffled."""
    if len(values) < 5 or values.dtype.kind not in "iuf":
        return False
    words = name_words(str(values.name)) or ["unnamed"]
    called_so = _COUNTER_NAME.fullmatch(" ".join(words))
    # It may start again where tables were joined.
    if called_so and (values.diff() == 1).mean() > 0.9:
        return True
    if not values.head(50).is_unique:
        return False
    if values.hasnans or not holds_whole_numbers(values) or values.nunique() < 0.999 * len(values):
        return False
    name, span = str(values.name), values.max() - values.min() + 1
    if called_so:
        return bool(values.min() <= 0.1 * span + 1 or values.is_monotonic_increasing)
    from_the_start = 0 <= values.min() <= 1 + 0.002 * span
    numbered = named_as_id(name) or words[-1] in _WEAK_ID_WORDS
    in_order = from_the_start and values.is_monotonic_increasing and _SCALES.isdisjoint(words)
    return bool((in_order or (numbered and from_the_start)) and span <= 1.05 * len(values))


def is_identifier(values: pd.Series) -> bool:
    """Judged on distinct rows. A measurement whose values all differ is not an identifier."""
    present, name = values.dropna(), str(values.name)
    whole = holds_whole_numbers(present)
    distinct = present.nunique()
    if distinct < 10 or not (whole or kind_of(present) == "category"):
        return False
    words = name_words(name) or [""]
    of_people = re.fullmatch(rf"id|({_PEOPLE}) ?(id|no|nr|num|number)?", " ".join(words))
    if of_people and (whole or distinct >= 20):
        return True
    if named_as_id(name):
        # Few things with many rows each, such as shops, are categories to learn about.
        return bool(distinct >= len(present) / (50 if distinct >= 100 else 5))
    if distinct < 0.95 * len(present):
        return False
    if not whole:
        # Times of day, durations and amounts with units hold information, however they differ.
        measured = present.head(200).str.match(r"-?\d+([.:]\d+| ?[a-zA-Z°]{1,4}\b)(?![-\w])")
        return bool(measured.mean() < 0.9)
    return words[-1] in _WEAK_ID_WORDS


def content_columns(table: pd.DataFrame, target: str) -> list[str]:
    return [name for name in table if name != target and not is_counter(table[name])]


def find_identifiers(table: pd.DataFrame, names: list[str]) -> dict[str, str]:
    """The counters and identifiers among `names`, each with what it is."""
    sample = distinct_rows(table)
    found = {}
    for name in names:
        if is_counter(table[name]) or (len(table) <= 50_000 and is_counter(sample[name])):
            found[name] = "a row counter"
        elif is_identifier(sample[name]):
            found[name] = "an identifier: it names rows and does not describe them"
    return found


def ranked_identifiers(table: pd.DataFrame, names: list[str]) -> list[str]:
    """The columns that could name a row in predictions, those that are called an id first."""
    found = find_identifiers(table, names)
    usable = [name for name in found if named_as_id(name) or not is_counter(table[name])]
    return sorted(usable, key=lambda name: not named_as_id(name))


def may_name_things(values: pd.Series) -> bool:
    """Whether a feature may stand for things with several rows each, such as machines: it is called
    an id, or each of its many values has its rows in one run, as in a panel."""
    name, codes = str(values.name), values.factorize()[0]
    things = codes.max() + 1
    if things < 20 or not (kind_of(values) == "category" or holds_whole_numbers(values)):
        return False
    in_runs = (np.diff(codes) != 0).sum() < things <= len(codes) / 3
    return named_as_id(name) or (bool(in_runs) and _SCALES.isdisjoint(name_words(name)))
