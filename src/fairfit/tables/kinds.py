"""Guessing a column's kind, and how its cells are to be read."""

import re
from collections import Counter
from statistics import fmean

import numpy as np
import pandas as pd

from fairfit.arrays import all_whole, sample_rows
from fairfit.tables import dates
from fairfit.tables.cells import as_text
from fairfit.tables.labels import TRUE_FALSE, as_time_of_day, fold, name_key, name_words, tidy
from fairfit.tables.notes import MixedUnits, Note
from fairfit.tables.numbers import MISSING, PLAIN, Quantity, Unit, any_quantity
from fairfit.tables.schema import Column
from fairfit.tables.units import unit_test, usual_unit

MAX_LEVELS = 50

_SAMPLE_ROWS = 20_000
_SAMPLE_VALUES = 2000
_SAMPLE_TEXTS = 500

# Codes that look like numbers
_LONG_CODE = r"""^(="|')?(\+\d{10,}|\d{16,})"?$"""  # a phone number, or more digits than a float
_LEADING_ZERO = r"""^(="|')?0\d+"?$"""
_LETTERED = re.compile(r"^[A-Za-z]+\W?\d|^\d+[A-Zab]$|^\d+([,;|]\d+){2,}$|^\d+(\.\d+){2,}$")
_MIN_CODE = 10**15
_MIN_CODE_WIDTH = 5  # numbers that are all this wide, such as postcodes, need only one zero
_MIN_LISTS = 5
_MAX_TYPO_REPEATS = 2  # a value such as 12A that occurs more often is a code

# Numbers or dates, where some cells are odd
_NEGLIGIBLE_SHARE = 0.01
_SMALL_SHARE = 0.1
_MAJORITY = 0.5
_FEW_VALUES = 20  # this few distinct numbers, mixed with words that repeat, are a category
_MIN_PARSED = 4
_MIN_TYPOS = 3
_MAX_PLACEHOLDERS = 3  # distinct words, such as "Ask for price"
_MAX_PLACEHOLDER_SHARE = 0.8
_MAX_MIXED_UNITS = 4

# Dates
_DATE_WORDS = "date dates dt day time timestamp ts datetime created updated at on dob datum fecha"
_LIKE_A_VERSION = r"^(\d\.\d\d?|\d\d\.\d)\.\d\d$"  # a date with points has its zeros
_PLAUSIBLE_YEARS = {8: range(1900, 2100), 14: range(1900, 2100)}  # by the number of digits
_PLAUSIBLE_UNIX_YEARS = range(1990, 2040)

# Text or category
_VARIED_SHARE = 0.5  # distinct values per row
_MIN_WORDS = 3  # per value, on average
_MIN_WORDS_IF_REPEATED = 5


def guess_column(cells: pd.Series, notes: list[Note] | None = None) -> Column:
    """Return the column's kind and parsing. One with no values yet is taken for numbers."""
    name, present = str(cells.name), cells.reset_index(drop=True).dropna()
    if cells.dtype.kind == "b":
        return Column(kind="boolean")
    if cells.dtype.kind == "M":
        return Column(kind="date", utc=pd.to_datetime(present.head(1)).dt.tz is not None)
    if cells.dtype.kind in "iuf":
        if cells.dtype.kind != "f" and present.abs().max() >= _MIN_CODE:
            return Column(kind="category")
        sample = present.iloc[sample_rows(len(present), _SAMPLE_VALUES)]
        is_date = _says_date(name) and all_whole(sample) and _are_dates_in_digits(as_text(sample))
        return Column(kind="date" if is_date else "number")

    present = present[present != ""]
    sample = present.iloc[sample_rows(len(present), _SAMPLE_ROWS)].str.strip()
    plain = sample.str.match(PLAIN)
    rest = sample[~plain].value_counts()
    rest = rest[[fold(text) not in MISSING for text in rest.index]]
    # Only some of the values are tried, and they stand for all.
    tried = rest.iloc[sample_rows(len(rest), _SAMPLE_VALUES)]
    rest, numbers = tried * (rest.sum() / max(tried.sum(), 1)), sample[plain]
    if len(rest) and numbers.empty and all(fold(text) in TRUE_FALSE for text in rest.index):
        return Column(kind="boolean")
    if (
        rest.sum() <= _SMALL_SHARE * len(numbers)
        and _says_date(name)
        and _are_dates_in_digits(numbers)
    ):
        return Column(kind="date")
    if _are_codes(sample, numbers, rest):
        return Column(kind="category")
    return (
        _as_dates(name, rest, len(numbers))
        or _as_numbers(name, rest, numbers, [] if notes is None else notes)
        or _as_labels(sample)
    )


def _says_date(name: str) -> bool:
    words = name_words(name)
    return not set(words).isdisjoint(_DATE_WORDS.split()) or name.casefold().endswith("date")


def _are_dates_in_digits(texts: pd.Series) -> bool:
    """Return whether the values are dates such as 20240131, or Unix times."""

    def is_date(text: str) -> bool:
        day = dates.from_number(text) if text.isdecimal() and len(text) >= len("20240131") else None
        return day is not None and day.year in _PLAUSIBLE_YEARS.get(
            len(text), _PLAUSIBLE_UNIX_YEARS
        )

    found = [is_date(text) for text in texts.head(_SAMPLE_VALUES)]
    return bool(found and np.mean(found) >= 1 - _NEGLIGIBLE_SHARE)


def _are_codes(sample: pd.Series, numbers: pd.Series, rest: pd.Series) -> bool:
    if _are_lists(rest, numbers) or _are_months(numbers):
        return True
    if numbers.str.contains(".", regex=False).any():
        return False
    n_zeros, widths = sample.str.match(_LEADING_ZERO).sum(), numbers.str.len()
    one_width = widths.nunique() == 1 and widths.max() >= _MIN_CODE_WIDTH
    many_zeros = n_zeros > (0 if one_width else max(1, _NEGLIGIBLE_SHARE * len(sample)))
    return bool(many_zeros or sample.str.match(_LONG_CODE).any())


def _are_months(numbers: pd.Series) -> bool:
    """Return whether 2020.1 and 2020.10 are January and October, and not one number."""
    if numbers.empty or not numbers.str.fullmatch(r"(19|20)\d\d\.([1-9]|1[0-2])").all():
        return False
    return bool(numbers.str.endswith(".10").any())


def _are_lists(rest: pd.Series, numbers: pd.Series) -> bool:
    """Return whether cells such as 1,10 are lists of ticked options, and not decimals."""
    pairs = [match for text in rest.index if (match := re.fullmatch(r"(\d+),(\d\d?)", text))]
    if not pairs or any(each.startswith("0") for m in pairs for each in m.groups()):
        return False
    firsts, seconds = {*numbers, *(match[1] for match in pairs)}, {match[2] for match in pairs}
    ascending = all(int(match[1]) < int(match[2]) for match in pairs)
    if len(pairs) >= _MIN_LISTS:
        return ascending and len(seconds & firsts) >= _MAJORITY * len(seconds)
    # A few may be halves, as in 1,5 and 2,5. No one writes the decimals 1,10 and 2,3 side by side.
    has_ten = "10" in seconds and min(map(len, seconds)) == 1
    are_options = max(map(float, seconds)) <= max(map(float, firsts)) + 1
    return ascending and len(seconds) > 1 and (has_ten or are_options)


def _as_dates(name: str, rest: pd.Series, n_plain: int) -> Column | None:
    texts = [tidy(text) for text in rest.index]
    if n_plain > _SMALL_SHARE * rest.sum() or not any(map(dates.is_date, texts[:_FEW_VALUES])):
        return None
    is_date = np.array([dates.is_date(text) for text in texts])
    is_version = "version" in name_words(name) or any(re.match(_LIKE_A_VERSION, t) for t in texts)
    if (is_version and not _says_date(name)) or not _mostly(
        rest[~is_date], rest[is_date].sum(), int(is_date.sum())
    ):
        return None
    year_first = dates.are_year_first([t for t, fits in zip(texts, is_date, strict=True) if fits])
    return Column(
        kind="date",
        format="year-first" if year_first else None,
        utc=any(map(dates.has_zone, texts)),
        earliest_year=dates.guess_earliest_year(texts, "year-first" if year_first else "day-first"),
    )


def _as_numbers(name: str, rest: pd.Series, plain: pd.Series, notes: list[Note]) -> Column | None:
    if rest.empty:
        return Column(kind="number")
    parsed = {text: any_quantity(tidy(text).strip('="')) for text in rest.index}
    counts = plain.astype(float).value_counts()
    quantities = [(each, rest[text]) for text, each in parsed.items() if each]
    quantities += [(Quantity(value, Unit()), n_rows) for value, n_rows in counts.items()]
    unit = usual_unit(quantities)
    fits = unit_test(unit, quantities)
    odd = {text: rest[text] for text, each in parsed.items() if not (each and fits(each))}
    odd |= {str(value): n for value, n in counts.items() if not fits(Quantity(value, Unit()))}
    accepted = [(each.value, n_rows) for each, n_rows in quantities if fits(each)]
    n_accepted, n_distinct = sum(n for _, n in accepted), len({value for value, _ in accepted})
    # 12A and 12B are seats or rooms, where 12K may be a number.
    lettered = len(unit.word) == 1 and unit.word.isalpha() and not unit.currency
    is_code = lettered and (
        n_distinct <= _FEW_VALUES or sum(odd.values()) > _SMALL_SHARE * n_accepted
    )
    if not is_code and _mostly(pd.Series(odd, dtype=float), n_accepted, n_distinct):
        return Column(kind="number", unit=unit.written or None)
    if not is_code and (units := _mixed_units(quantities, rest.sum() + len(plain))):
        notes.append(MixedUnits(name, units))
    return None


def _mostly(odd: pd.Series, n_parsed: float, n_distinct: int) -> bool:
    """Return whether the cells that parse are the column's kind. `odd` counts the other values."""
    n_odd = float(odd.sum())
    if not n_parsed or not n_odd:
        return bool(n_parsed)
    share = n_odd / (n_odd + n_parsed)
    codes = odd[[bool(_LETTERED.search(text)) for text in odd.index]]
    are_typos = codes.max() <= _MAX_TYPO_REPEATS and share <= _NEGLIGIBLE_SHARE
    if codes.sum() >= _MAJORITY * n_odd and not are_typos:
        return False
    if share <= _NEGLIGIBLE_SHARE:
        return True
    if n_parsed < _MIN_PARSED:
        return False
    if n_distinct <= min(_FEW_VALUES, n_parsed / 2):
        return share <= _SMALL_SHARE and len(odd) >= max(_MIN_TYPOS, _MAJORITY * n_odd)
    are_placeholders = len(odd) <= _MAX_PLACEHOLDERS and n_distinct > _FEW_VALUES
    return share <= _MAX_PLACEHOLDER_SHARE if are_placeholders else share < _MAJORITY


def _mixed_units(quantities: list[tuple[Quantity, float]], n_rows: float) -> list[str]:
    """Return the units of a column of many numbers in a few of them, and else none."""
    units: Counter[Unit] = Counter()
    for quantity, count in quantities:
        units[quantity.unit] += round(count)
    common = units.most_common(_MAX_MIXED_UNITS)
    varied = len({quantity.value for quantity, _ in quantities}) > _FEW_VALUES
    all_money = all(unit.currency for unit, _ in common)
    if (
        len(common) > 1
        and (varied or all_money)
        and sum(n for _, n in common) >= (1 - _SMALL_SHARE) * n_rows
    ):
        return [unit.written or "none" for unit, _ in common]
    return []


def _as_labels(sample: pd.Series) -> Column:
    distinct = sample.drop_duplicates()
    texts = distinct.head(_SAMPLE_TEXTS).tolist()
    if np.mean([as_time_of_day(text) is not None for text in texts]) > _MAJORITY:
        return Column(kind="category", format="time")
    if re.fullmatch(r"(row|full|customer|patient|passenger)?names?", name_key(str(sample.name))):
        return Column(kind="category")
    # Chinese and Japanese have no spaces, so two of their characters count as a word.
    words = fmean(len(re.findall(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}", text)) for text in texts)
    if len(distinct) > _VARIED_SHARE * len(sample):
        is_prose = words >= _MIN_WORDS
    else:
        is_prose = words >= _MIN_WORDS_IF_REPEATED and len(distinct) > MAX_LEVELS
    return Column(kind="text" if is_prose else "category")
