"""Dates as people write them: 2024-03-01, 1/3/24 18:30, 16MAR39, March 1st, 2024."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Literal, NamedTuple

from fairfit.config.params import DateOrder

Order = DateOrder | Literal["year-first"]

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:.*)?|\d{8}T\d{4}.*")
_ZONED = re.compile(r"[:T]\d[\d:.]*\s*([ap]m\s*)?(z|utc|gmt|[+-]\d\d(:?\d\d)?)$", re.I)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+")
_TIME = re.compile(
    r"[\s,t:]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m)?"
    r"\s*(?:z|utc|gmt)?(?:([+-]\d\d):?(\d\d))?$"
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
        r"(?P<year>(19|20)\d\d)[- ]?q(?P<quarter>[1-4])",
        r"q(?P<quarter>[1-4])[- /]?(?P<year>(19|20)\d\d)",
        r"fy ?(?P<year>\d\d|\d{4})[- ]?q(?P<quarter>[1-4])",
        r"(?P<month>0?[1-9]|1[0-2])[-/](?P<year>(19|20)\d\d)",
        r"(?P<year>(19|20)\d\d)-?m(?P<month>0?[1-9]|1[0-2])",
        r"(?P<year>(19|20)\d\d)-?w(?P<week>\d\d)",
        r"(?P<name>[a-z]{3})-(?P<year>\d\d)",  # a spreadsheet's month and year
    )
]

_MAX_CHARACTERS = 60
_MONTHS_A_YEAR, _LEAST_DAYS = 12, 28
CENTURY = 100
EARLIEST_YEAR = 1950
_UNIX_EPOCH = datetime(1970, 1, 1)
_MAX_YEARS_AHEAD = 15  # a two-digit year further in the future is read as 19xx


class _Parts(NamedTuple):
    year: int
    month: int
    day: int
    clock: tuple[int, int, int]
    offset: timedelta


def month_number(text: str) -> float:
    """Return 3 for March, Mar or 03, and NaN for what is no month."""
    return float(text if text.isdecimal() else _MONTH_NUMBERS.get(text.casefold(), "nan"))


def _split_date(text: str, order: Order) -> _Parts | None:
    text, clock, offset = _WEEKDAY.sub("", text.strip().lower()), (0, 0, 0), timedelta()
    if time := _TIME.search(text):
        hour, minute, second, half, zone_hours, zone_minutes = time.groups()
        hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
        text, clock = text[: time.start()], (hours, int(minute), int(second or 0))
        if zone_hours:
            offset = timedelta(hours=int(zone_hours), minutes=int(zone_hours[0] + zone_minutes))
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _PATTERNS)), None)
    if not match:
        return None
    found = match.groupdict()
    if found["year"].startswith("00") and len(found["year"]) > 2:  # 01/01/0001 stands for none
        return None
    if "first" in found and order == "year-first" and len(found["year"]) == 2:
        found |= {"year": found["first"], "month": found["second"], "day": found["year"]}
    elif "first" in found:
        day, month = ("first", "second") if order != "month-first" else ("second", "first")
        found |= {"day": found[day], "month": found[month]}
    if "week" in found:
        monday = date.fromisocalendar(int(found["year"]), int(found["week"]), 1)
        return _Parts(monday.year, monday.month, monday.day, clock, offset)
    if "quarter" in found:
        found["month"] = 3 * int(found["quarter"]) - 2
    number = _MONTH_NUMBERS.get(found["name"], 0) if "name" in found else int(found["month"])
    return _Parts(int(found["year"]), number, int(found.get("day", 1)), clock, offset)


def parse_date(
    text: str, order: Order, earliest_year: int = EARLIEST_YEAR, utc: bool = False
) -> datetime | None:
    """Return the date, or None. A time with a zone is converted to UTC, or read off the clock."""
    try:
        if _ISO.fullmatch(text) and not text.lower().endswith(("m", "utc", "gmt")):
            moment = datetime.fromisoformat(text)
            return (moment.astimezone(UTC) if utc and moment.tzinfo else moment).replace(
                tzinfo=None
            )
        if len(text) > _MAX_CHARACTERS or not (parts := _split_date(text, order)):
            return None
        year = parts.year
        if year < CENTURY:
            year = earliest_year + (year - earliest_year) % CENTURY
        return datetime(year, parts.month, parts.day, *parts.clock) - parts.offset * utc
    except ValueError, OverflowError:
        return None


def from_number(text: str) -> datetime | None:
    """Return the date for 20240131, a spreadsheet's serial day or Unix time, or None."""
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        return _UNIX_EPOCH + timedelta(seconds=float(text))
    if re.fullmatch(r"\d{12,13}", text):
        return _UNIX_EPOCH + timedelta(milliseconds=int(text))
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d))?", text)
    return compact and parse_date("{}-{}-{}T{}:{}:{}".format(*compact.groups("00")), "day-first")


def is_date(text: str) -> bool:
    return bool(parse_date(text, "day-first") or parse_date(text, "month-first"))


def has_zone(text: str) -> bool:
    return bool(_ZONED.search(text))


def are_year_first(texts: list[str]) -> bool:
    """Return whether dates such as 24/03/17 end in the day: a few years, and a month's days."""
    found = [re.match(r"(\d\d)[-/.](\d\d)[-/.](\d\d)(?!\d)", text) for text in texts]
    if not all(found) or not all(parse_date(text, "year-first") for text in texts):
        return False
    first, middle, last = ({int(each[n]) for each in found if each} for n in (1, 2, 3))
    is_recent = _MONTHS_A_YEAR < max(first) <= date.today().year % CENTURY + 1
    return is_recent and len(last) > 2 * len(first) and len(middle) > 1 and max(last) >= _LEAST_DAYS


def guess_earliest_year(texts: Iterable[str], order: Order = "day-first") -> int | None:
    """Return the start of the century around the shortest span of the two-digit years, if any."""
    found = (_split_date(text, order) for text in texts if is_date(text) or order == "year-first")
    years = sorted({parts.year for parts in found if parts and parts.year < CENTURY})
    if not years:
        return None
    following = [*years[1:], years[0] + CENTURY]
    gap, last = max((after - year, year) for year, after in zip(years, following, strict=True))
    last += 2000 if 2000 + last <= date.today().year + _MAX_YEARS_AHEAD else 1900
    return last - (CENTURY - gap) // 2 - CENTURY // 2
