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
_CLOCK = re.compile(
    r"[\s,t:]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m)?\s*(?:z|utc|gmt|\+00:?00)?$"
)
_SPELLINGS = [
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


class _Parts(NamedTuple):
    year: int
    month: int
    day: int
    clock: tuple[int, int, int]


def _parts(text: str, order: DateOrder) -> _Parts | None:
    text, clock = _WEEKDAY.sub("", text.strip().lower()), (0, 0, 0)
    if time := _CLOCK.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
        text, clock = text[: time.start()], (hour, int(time[2]), int(time[3] or 0))
    match = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if not match:
        return None
    found = match.groupdict()
    if "first" in found:
        day, month = ("first", "second") if order == "day-first" else ("second", "first")
        found |= {"day": found[day], "month": found[month]}
    number = _MONTH_NUMBERS.get(found["name"], 0) if "name" in found else int(found["month"])
    return _Parts(int(found["year"]), number, int(found.get("day", 1)), clock)


def parse_date(text: str, order: DateOrder, near_year: int = 2000) -> datetime | None:
    """The date, or None. A two-digit year is put within 50 years of `near_year`."""
    try:
        if _ISO.fullmatch(text) and not text.lower().endswith(("m", "utc", "gmt")):
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        if len(text) > 60 or not (parts := _parts(text, order)):
            return None
        year = parts.year
        if year < 100:
            year = near_year - 50 + (year - near_year + 50) % 100
        return datetime(year, parts.month, parts.day, *parts.clock)
    except (ValueError, OverflowError):
        return None


def from_number(text: str) -> datetime | None:
    """In a column known to hold dates: 20240131, or a spreadsheet's count of days, 45322."""
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)
    return parse_date("-".join(compact.groups()), "day-first") if compact else None


def is_date(text: str) -> bool:
    return bool(parse_date(text, "day-first") or parse_date(text, "month-first"))


def proven_orders(texts: Iterable[str]) -> set[DateOrder]:
    """The orders shown by cells that read only one way, such as 31/01/2024."""
    votes: dict[DateOrder, int] = {"day-first": 0, "month-first": 0}
    for text in texts:
        readable = [order for order in votes if parse_date(text, order)]
        if len(readable) == 1:
            votes[readable[0]] += 1
    # A stray cell against many is a bad cell, not a second convention.
    return {order for order, number in votes.items() if number > 0.05 * sum(votes.values())}


def reads_two_ways(text: str) -> bool:
    readings = {parse_date(text, "day-first"), parse_date(text, "month-first")}
    return len(readings - {None}) == 2


def middle_year(texts: Iterable[str]) -> int:
    """Two-digit years are read as the shortest run of years that does not end far in the future."""
    found = (_parts(text, "day-first") for text in texts if len(text) <= 60)
    years = sorted({parts.year for parts in found if parts and parts.year < 100})
    if not years:
        return 2000
    gap, last = max(
        (after - year, year)
        for year, after in zip(years, [*years[1:], years[0] + 100], strict=True)
    )
    last += 2000 if 2000 + last <= date.today().year + 15 else 1900
    return last - (100 - gap) // 2
