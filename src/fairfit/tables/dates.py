"""Dates as people write them: 2024-03-01, 1/3/24 18:30, 16MAR39, March 1st, 2024."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from fairfit.config.params import DateOrder

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:.*)?")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+")
_TIME = re.compile(
    r"[\s,t:]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m)?\s*(?:z|utc|gmt|\+00:?00)?$"
)
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        r"(?P<year>(19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
        r"(?P<first>\d\d?)(?P<gap>[-/.])(?P<second>\d\d?)(?P=gap)(?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)(st|nd|rd|th)?[-/. ]*(?P<name>[a-z]{3,9})[-/., ]*(?P<year>\d{4}|\d\d)",
        r"(?P<name>[a-z]{3,9})[-/. ]+(?P<day>\d\d?)(st|nd|rd|th)?[-/, ]+(?P<year>\d{4}|\d\d)",
        r"(?P<year>\d{4})[-/. ](?P<name>[a-z]{3,9})[-/. ](?P<day>\d\d?)",
        r"(?P<name>[a-z]{3,9})[- ](?P<year>\d{4})",
    )
]

_MAX_CHARACTERS = 60
_CENTURY = 100
_MAX_YEARS_AHEAD = 15  # a two-digit year further in the future is read as 19xx
_STRAY_SHARE = 0.05  # of the unambiguous dates; an order needs more than this


class _Parts(NamedTuple):
    year: int
    month: int
    day: int
    clock: tuple[int, int, int]


def _split_date(text: str, order: DateOrder) -> _Parts | None:
    text, clock = _WEEKDAY.sub("", text.strip().lower()), (0, 0, 0)
    if time := _TIME.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
        text, clock = text[: time.start()], (hour, int(time[2]), int(time[3] or 0))
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _PATTERNS)), None)
    if not match:
        return None
    found = match.groupdict()
    if "first" in found:
        day, month = ("first", "second") if order == "day-first" else ("second", "first")
        found |= {"day": found[day], "month": found[month]}
    number = _MONTH_NUMBERS.get(found["name"], 0) if "name" in found else int(found["month"])
    return _Parts(int(found["year"]), number, int(found.get("day", 1)), clock)


def parse_date(text: str, order: DateOrder, near_year: int = 2000) -> datetime | None:
    """Return the date, or None. A two-digit year is put within 50 years of `near_year`."""
    try:
        if _ISO.fullmatch(text) and not text.lower().endswith(("m", "utc", "gmt")):
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        if len(text) > _MAX_CHARACTERS or not (parts := _split_date(text, order)):
            return None
        year = parts.year
        if year < _CENTURY:
            earliest = near_year - _CENTURY // 2
            year = earliest + (year - earliest) % _CENTURY
        return datetime(year, parts.month, parts.day, *parts.clock)
    except (ValueError, OverflowError):
        return None


def from_number(text: str) -> datetime | None:
    """Return the date for 20240131 or for a spreadsheet's serial day such as 45322, or None."""
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)
    return parse_date("-".join(compact.groups()), "day-first") if compact else None


def is_date(text: str) -> bool:
    return bool(parse_date(text, "day-first") or parse_date(text, "month-first"))


def infer_date_orders(texts: Iterable[str]) -> set[DateOrder]:
    """Return the orders that unambiguous dates, such as 31/01/2024, show."""
    votes: dict[DateOrder, int] = {"day-first": 0, "month-first": 0}
    for text in texts:
        readable = [order for order in votes if parse_date(text, order)]
        if len(readable) == 1:
            votes[readable[0]] += 1
    # A few cells against many are errors, not a second format.
    return {order for order, number in votes.items() if number > _STRAY_SHARE * sum(votes.values())}


def is_ambiguous(text: str) -> bool:
    """Return whether the text is one date day-first and another month-first."""
    readings = {parse_date(text, "day-first"), parse_date(text, "month-first")}
    return len(readings - {None}) == 2


def middle_year(texts: Iterable[str]) -> int:
    """Return the `near_year` that gives two-digit years the shortest span, not far ahead."""
    found = (_split_date(text, "day-first") for text in texts if len(text) <= _MAX_CHARACTERS)
    years = sorted({parts.year for parts in found if parts and parts.year < _CENTURY})
    if not years:
        return 2000
    gap, last = max(
        (after - year, year)
        for year, after in zip(years, [*years[1:], years[0] + _CENTURY], strict=True)
    )
    last += 2000 if 2000 + last <= date.today().year + _MAX_YEARS_AHEAD else 1900
    return last - (_CENTURY - gap) // 2
