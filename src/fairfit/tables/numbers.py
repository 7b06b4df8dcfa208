"""Numbers as people write them: $1,200, 8.9%, 1.234,5, (300)."""

import math
import re
from collections.abc import Iterable

from fairfit.config.params import DecimalMark
from fairfit.tables.labels import HALF_WIDTH

# Blank in a column of numbers, dates or booleans. In a category they may be real labels.
_MISSING_WORDS = "na n/a n.a. nan nat <na> null none nil missing unknown \\n"
_MISSING_MARKS = "? - -- \u2013 \u2014 . .. #n/a #div/0! #value! #num! #ref! inf -inf"
MISSING = frozenset(["", *_MISSING_WORDS.split(), *_MISSING_MARKS.split()])
PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"

_TOO_LONG = 100  # characters
_ASCII = HALF_WIDTH | {0x2212: ord("-"), 0x2013: ord("-")}
_UNIT = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺%]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł)"
_FORMATTED = re.compile(
    rf"'?(?P<before>[-+(]?)\s*{_UNIT}?\s*(?P<inside>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'\u2019\s]*\d)?\.?)(?P<power>[eE][+-]?\d+)?"
    rf"\s*{_UNIT}?(?P<after>[-)]?)\s*{_UNIT}?"
)


def _digits(decimal: str, thousands: str) -> re.Pattern[str]:
    gap = rf"[{thousands}'\u2019\s]"
    # The last form is Indian: 12,34,567.
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"({whole})(?:[{decimal}](\d*))?")


_DIGITS = {"point": _digits(".", ","), "comma": _digits(",", ".")}


def parse_number(text: str, mark: DecimalMark) -> float:
    """Return the number, or NaN if the text is not one."""
    formatted = len(text) < _TOO_LONG and _FORMATTED.fullmatch(text.translate(_ASCII).strip())
    digits = formatted and _DIGITS[mark].fullmatch(formatted["digits"])
    if not formatted or not digits:
        return math.nan
    sign = formatted["before"] + formatted["inside"] + formatted["after"]
    if sign not in ("", "+", "-", "()"):
        return math.nan
    whole = re.sub(r"\D", "", digits[1])
    value = float(f"{whole or 0}.{digits[2] or 0}{formatted['power'] or ''}")
    if math.isinf(value):
        return math.nan
    return -value if sign in ("-", "()") else value


def is_number(text: str) -> bool:
    return not (math.isnan(parse_number(text, "point")) and math.isnan(parse_number(text, "comma")))


def infer_decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """Return the decimal mark that most unambiguous cells use, or None."""
    votes_for_point = sum(
        math.isnan(parse_number(text, "comma")) - math.isnan(parse_number(text, "point"))
        for text in texts
    )
    return None if votes_for_point == 0 else "point" if votes_for_point > 0 else "comma"


def is_ambiguous(text: str) -> bool:
    """Return whether the value depends on the decimal mark, as for 1,200 and 1.234."""
    return abs(parse_number(text, "point") - parse_number(text, "comma")) > 0
