"""Finding the column, or the columns, that say when a row happened."""

import re
from contextlib import suppress

import pandas as pd

from fairfit.errors import UserError
from fairfit.preparation.expressions import Expression
from fairfit.tables.labels import name_words

_MIN_DATED_SHARE = 0.8
_MIN_YEARS = 4
_MIN_STEPS = 10
_YEARS = (1000, 2200)
_PART_WORDS = {
    "year": "year|yr|yyyy|jahr|ano|año|annee|année",
    "month": "month|mnth|mo|mon|mm|monat|mes|mois",
    "day": "day|dd|dom|tag|dia|día|jour",
    "quarter": "quarter|qtr",
    "week": "week|wk|woche|semana",
}
_OF_A_THING = {"built", "remod", "model", "made", "founded", "manufacture", "construction"}
_STAMP_WORD = r"^(year ?(month|week)|yyyymm|ym|month|week|period)$|\b(date|timestamp)$"
_DAYS_A_MONTH = 31
_MIN_STAMP = 20_000  # a spreadsheet's day in 1954
_STEP_NAME = (
    r"(fiscal |calendar )?(year|yr)|time( ?stamp| index)?|t|period|step|date|day|week|month"
    r"|(day|week|month)s? (since .*|index|number|no)"
)


def _is_of_birth(name: str) -> bool:
    return any(word in ("dob", "born") or "birth" in word for word in name_words(name))


def date_column(table: pd.DataFrame) -> str | None:
    """Return the first date that is mostly filled in. A date of birth says nothing of the event."""
    dates = (name for name, dtype in table.dtypes.items() if dtype.kind == "M")
    return next((n for n in dates if not _is_of_birth(n) and _is_usable(table[n], 2)), None)


def _is_usable(values: pd.Series, least: int) -> bool:
    return bool(values.notna().mean() > _MIN_DATED_SHARE and values.nunique() >= least)


def date_from_parts(table: pd.DataFrame) -> str | None:
    """Return the expression for a date that is in columns such as `Yr Sold` and `Mo Sold`."""
    by_stem: dict[str, dict[str, str]] = {}
    for name in (name for name in table if "`" not in name and not _is_of_birth(name)):
        words = re.sub(r" (of( the)? (month|year)|number|num|no)$", "", " ".join(name_words(name)))
        for part, pattern in _PART_WORDS.items():
            if (stem := re.sub(rf"\b({pattern})\b", "", words).strip()) != words:
                by_stem.setdefault(stem, {}).setdefault(part, f"`{name}`")
    for parts in by_stem.values():
        for value in _date_expressions(parts):
            with suppress(UserError):  # such as a day that is a weekday's name
                dates = Expression(value, "clean.derive").evaluate(table)
                if _is_usable(dates.where(dates.dt.year.between(*_YEARS)), _MIN_YEARS):
                    return value
    return None


def _date_expressions(parts: dict[str, str]) -> list[str]:
    patterns = [
        "date({year}, {month}, {day})",
        "date({year}, {month}, 1)",
        "date({year}, 1, 1) + 7 * ({week} - 1)",
        "date({year}, 3 * {quarter} - 2, 1)",
        "date({year}, 1, 1) + ({day} - 1)",
    ]
    return [p.format(**parts) for p in patterns if set(re.findall(r"{(\w+)}", p)) <= parts.keys()]


def step_column(table: pd.DataFrame) -> str | None:
    """Return a number that counts time: a year, 202401, or a `period` that the rows follow."""
    for name, values in table.select_dtypes("number").items():
        words, present = name_words(name), values.dropna()
        if not _OF_A_THING.isdisjoint(words) or _is_of_birth(name):
            continue
        is_step = re.fullmatch(_STEP_NAME, " ".join(words))
        is_year = (is_step or "year" in words) and present.between(*_YEARS).all()
        is_stamp = re.search(_STAMP_WORD, " ".join(words)) and (present >= _MIN_STAMP).all()
        # One that starts again may count the rows of each entity, or be a day of the month.
        is_cycle = (
            words[-1:] in (["day"], ["month"])
            and present.max() <= _DAYS_A_MONTH
            and not present.is_monotonic_increasing
        )
        rises = is_step and not is_cycle and (present.diff() >= 0).mean() > _MIN_DATED_SHARE
        if _is_usable(values, _MIN_YEARS if is_year else _MIN_STEPS) and (
            is_year or is_stamp or rises
        ):
            return str(name)
    return None
