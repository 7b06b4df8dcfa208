"""Normalizing and matching column names and category labels."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import datetime, time
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairfit.arrays import Array

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type
_MAX_PLAIN_INTEGER = 1e16  # from here on, Python writes a float with an exponent
_NUMERAL = re.compile(r"-?\d{1,15}([.,]\d+)?")

_TIME_OF_DAY = re.compile(
    r"(?:0 days )?(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d*[1-9])?)\.?0*)?(?: ?([ap])\.?m\.?)?", re.I
)

TRUE_FALSE = {"true": 1, "false": 0}  # only these make a column boolean
BOOLEAN_WORDS = TRUE_FALSE | {"yes": 1, "no": 0}  # accepted in a column known to be boolean
# Interchangeable as the labels of a yes-or-no category.
_BOOLEAN_LABELS = {word: str(bit) for word, bit in (BOOLEAN_WORDS | {"y": 1, "n": 0}).items()}


def tidy(text: str) -> str:
    """Return the text in NFC form, without invisible characters or extra white space."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def fold(text: str) -> str:
    """Return a key for comparing text that ignores white space, case and character width."""
    return tidy(text).translate(HALF_WIDTH).casefold()


def as_time_of_day(text: str) -> str | None:
    """Return 9:30, 09:30:00 and 9:30 AM as 09:30, and None for what is not a time."""
    if not (match := _TIME_OF_DAY.fullmatch(text)):
        return None
    hour, minute, second, half = match.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return f"{hours:02}:{minute}" + (f":{second}" if second and float(second) else "")


def as_label(value: Any) -> str:
    """Return a value as a person would write it: 3 for 3.0, a date without its midnight."""
    if (
        isinstance(value, float | np.floating)
        and float(value).is_integer()
        and abs(float(value)) < _MAX_PLAIN_INTEGER
    ):
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        return value.date().isoformat()
    return str(value)


def factorize(cells: pd.Series) -> tuple[Array, list[Any]]:
    """Return the codes (-1 if missing) and the unique values, as `pd.factorize` does."""
    if len(cells) == 1:  # skips pandas' overhead when predicting a single row
        only = cells.array.tolist()
        return (np.array([-1]), []) if pd.isna(only[0]) else (np.array([0]), only)
    codes, values = pd.factorize(cells.array)
    return codes, values.tolist()


def by_value(cells: pd.Series, convert: Callable[[Any], Any], blank: Any, dtype: Any) -> Array:
    """Return `convert` of each cell, or `blank` if missing, converting each unique value once."""
    codes, values = factorize(cells)
    converted: Array = np.array([*map(convert, values), blank], dtype=dtype)[codes]
    return converted


def labels_of(cells: pd.Series, blank: str | None = None) -> Array:
    """Return each cell as a string label, or `blank` if it is missing."""
    return by_value(cells, as_label, blank, object)


class Spellings:
    """Matches cells to known labels, despite differences in case, spacing or number format."""

    def __init__(self, known: Iterable[str]) -> None:
        self._positions = {label: index for index, label in enumerate(dict.fromkeys(known))}

    # Built on first use, since most cells match a label exactly.
    @cached_property
    def _folded(self) -> dict[str, str]:
        return {fold(label): label for label in reversed(self._positions)}

    @cached_property
    def _synonyms(self) -> dict[str, str]:
        yes_or_no = all(text in _BOOLEAN_LABELS or text in ("0", "1", "") for text in self._folded)
        return _BOOLEAN_LABELS if yes_or_no else {}

    @cached_property
    def _numeric(self) -> dict[float | None, str]:
        numerals = ((self._as_numeral(label), label) for label in self._positions)
        return {number: label for number, label in numerals if number is not None}

    @cached_property
    def _times(self) -> dict[str | None, str]:
        return {time: label for label in self._positions if (time := as_time_of_day(label))}

    def _as_numeral(self, text: str) -> float | None:
        text = self._synonyms.get(text.casefold(), text)
        return float(text.replace(",", ".")) if _NUMERAL.fullmatch(text) else None

    def find(self, text: str) -> str | None:
        """Return the known label that the text stands for, or None."""
        if text in self._positions:
            return text
        return (
            self._folded.get(fold(text))
            # A spreadsheet turns the code 020 into 20, and a data frame turns it into 20.0.
            or self._numeric.get(self._as_numeral(text))
            or self._times.get(as_time_of_day(text))
        )

    def positions(self, cells: pd.Series, blank: int, unknown: int) -> Array:
        """Return each cell's position among the known labels, or else `blank` or `unknown`."""

        def locate(value: Any) -> int:
            label = self.find(as_label(value))
            return unknown if label is None else self._positions[label]

        return by_value(cells, locate, blank, np.int32)


def name_words(name: str) -> list[str]:
    """Return the words of a column name: customerID and customer_id both give customer, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def name_key(name: str) -> str:
    """Return a key that is equal for Lot Area, lot_area and LotArea."""
    return re.sub(r"[\s_.-]", "", fold(name))


def commonest_spellings(cells: pd.Series) -> list[str]:
    """Return the most frequent spelling of each label, most frequent first."""
    codes, values = factorize(cells)
    sizes = np.bincount(codes[codes >= 0])
    spellings: dict[str, str] = {}
    for _, value in sorted(zip((-sizes).tolist(), values, strict=True)):
        spellings.setdefault(fold(as_label(value)), tidy(as_label(value)))
    return [label for label in spellings.values() if label]


def column_names(cells: list[str]) -> list[str]:
    """Return tidy, unique names: a blank becomes column_N, and a repeat is numbered."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        stem = name = tidy(cell) or f"column_{position}"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{stem} ({repeat})"
        names[name] = None
    return list(names)
