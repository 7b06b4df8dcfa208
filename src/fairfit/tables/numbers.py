"""Numbers as people write them: $1,200, 8.9%, 1.234,5, (300), 75 sqft."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from fairfit.config.params import DecimalMark
from fairfit.tables.labels import HALF_WIDTH

# Blank in a column of numbers, dates or booleans. In a category they may be real labels.
_MISSING_WORDS = "na n/a n.a. nan nat <na> null none nil missing unknown \\n"
_MISSING_MARKS = "? - -- \u2013 \u2014 . .. #n/a #div/0! #value! #num! #ref! inf -inf"
MISSING = frozenset(["", *_MISSING_WORDS.split(), *_MISSING_MARKS.split()])
PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"

_TOO_LONG = 100  # characters
_ASCII = HALF_WIDTH | {0x2212: ord("-"), 0x2013: ord("-")}
_SYMBOLS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "Rs": "₹"}
_MAGNITUDES = "% k thousand m mn mio million b bn billion l lac lakh cr crore 万 億 亿"

_LETTER = r"[^\W\d_]"
_CODES = "USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs|kr|zł"
_CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[€£¥₹₩₽₺]|(?:{_CODES})(?!{_LETTER})\.?)"
_TOKEN = rf"{_LETTER}{{1,10}}[23]?\.?"
# Ordinals and hours of the day are labels.
_WORD = rf"(?!(?i:st|nd|rd|th|[ap]\.?m\.?)$)(?:[%°]|[°/]? ?{_TOKEN}(?:[ /]?{_TOKEN})?)"
_QUANTITY = re.compile(
    rf"'?(?P<before>[-+(]?)\s*(?P<prefix>{_CURRENCY}|%)?\s*(?P<inside>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'\u2019\s]*\d)?\.?)(?:[eE](?P<power>[+-]?\d+))?"
    rf"\s*(?P<currency>{_CURRENCY})?\s*(?P<word>{_WORD})?"
    rf"(?P<after>[-)]?)\s*(?P<suffix>{_CURRENCY}|%)?"
)
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY})\s*-{{1,2}}|-\s*({_CURRENCY})")
_NO_CENTS = re.compile(r"(?<=\d)[.,]--?(?=$|\s)")  # 113.- is 113
# Milli or mega, and bits or bytes.
_CASE_MATTERS = re.compile(r"[mM](Wh?|Pa|J|Hz|V|g)?|[kKMGT][bB](ps|/s)?|[Cc]al")
_DURATION = re.compile(r"(-?\d+) days?,? \+?(\d\d?):(\d\d):(\d\d(?:\.\d+)?)")


def _digits(decimal: str, thousands: str) -> re.Pattern[str]:
    gap = rf"[{thousands}'\u2019\s]"
    indian = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"  # 12,34,567
    return re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|{indian})(?:[{decimal}](\d*))?")


_DIGITS = {"point": _digits(".", ","), "comma": _digits(",", ".")}


@dataclass(frozen=True)
class Unit:
    """Two are equal where they differ only in spelling, as `Sq. Ft.` and `sqft` do."""

    currency: str = ""
    word: str = ""
    written: str = field(default="", compare=False)

    @classmethod
    def of(cls, currency: str, word: str) -> Unit:
        symbol, key = currency.rstrip("."), re.sub(r"[ .]", "", word.casefold())
        key = word if _CASE_MATTERS.fullmatch(word) else key
        key = key.translate(str.maketrans("²³", "23"))
        singular = re.sub(rf"(?<={_LETTER}{{2}})s$", "", key)
        return cls(_SYMBOLS.get(symbol, symbol), singular, f"{currency} {word}".strip())

    @classmethod
    def parse(cls, text: str | None) -> Unit:
        """Return the unit that the schema names, which is empty if it names none."""
        quantity = parse_quantity(f"1 {text}", "point") if text else None
        return quantity.unit if quantity else cls()

    def __bool__(self) -> bool:
        return bool(self.currency or self.word)

    @property
    def is_magnitude(self) -> bool:
        """Whether it scales the number, so that a number without it is another quantity."""
        return self.word.casefold() in _MAGNITUDES.split()


class Quantity(NamedTuple):
    value: float
    unit: Unit


def parse_quantity(text: str, mark: DecimalMark, percent_points: bool = False) -> Quantity | None:
    """Return the number and its unit, or None. 35% is 0.35, or 35 with no unit in points."""
    text = text.translate(_ASCII).strip()
    if len(text) >= _TOO_LONG:
        return None
    text = _NO_CENTS.sub("", text)
    if not (found := _QUANTITY.fullmatch(text)):
        return _special(text)
    digits = _DIGITS[mark].fullmatch(found["digits"])
    sign = found["before"] + found["inside"] + found["after"]
    marks = [each for each in found.group("prefix", "currency", "suffix") if each]
    currencies = [each for each in marks if each != "%"]
    words = ["%"] * (len(marks) - len(currencies)) + [found["word"]] * bool(found["word"])
    if not digits or sign not in ("", "+", "-", "()") or len(currencies) > 1 or len(words) > 1:
        return None
    currency, word, power = "".join(currencies), "".join(words), int(found["power"] or 0)
    if word == "%":
        word, power = ("", power) if percent_points else (word, power - 2)
    whole = re.sub(r"\D", "", digits[1])
    value = float(f"{whole or 0}.{digits[2] or 0}e{power}")
    if math.isinf(value):
        return None
    return Quantity(-value if sign in ("-", "()") else value, Unit.of(currency, word))


def _special(text: str) -> Quantity | None:
    if zero := _ACCOUNTING_ZERO.fullmatch(text):
        return Quantity(0, Unit.of(zero[1] or zero[2], ""))
    if duration := _DURATION.fullmatch(text):
        days, hours, minutes, seconds = map(float, duration.groups())
        return Quantity(days + (hours + (minutes + seconds / 60) / 60) / 24, Unit.of("", "days"))
    return None


def any_quantity(text: str) -> Quantity | None:
    """Return the quantity under whichever decimal mark makes the text one."""
    return parse_quantity(text, "point") or parse_quantity(text, "comma")


def is_number(text: str) -> bool:
    """Return whether the text is a number, with at most a currency or a percent sign."""
    return (quantity := any_quantity(text)) is not None and quantity.unit.word in ("", "%")


def is_ambiguous(text: str) -> bool:
    """Return whether the value depends on the decimal mark, as for 1,200 and 1.234."""
    point, comma = parse_quantity(text, "point"), parse_quantity(text, "comma")
    return bool(point and comma and point.value != comma.value)
