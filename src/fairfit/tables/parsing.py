"""Parsing cells into typed columns, keeping track of the cells that fail."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairfit.arrays import Array, all_whole
from fairfit.config.params import DateOrder, DecimalMark
from fairfit.tables import dates, numbers
from fairfit.tables.cells import as_text
from fairfit.tables.labels import (
    BOOLEAN_WORDS,
    TRUE_FALSE,
    Spellings,
    as_label,
    by_value,
    commonest_spellings,
    factorize,
    fold,
    tidy,
)
from fairfit.tables.schema import Column

_BOOLEANS = BOOLEAN_WORDS | {"1": 1, "0": 0, "1.0": 1, "0.0": 0}
_KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'(\d+)$""")  # two ways to stop Excel dropping zeros
_EXACT_INTEGERS = 2**53  # a float holds every integer below this
_YEAR_SAMPLE = 20_000  # unique dates from which to infer the century


@dataclass(frozen=True)
class BadCell:
    """A cell that does not parse or that breaks a rule. `row` is its position in the table."""

    row: int
    column: str
    value: str
    reason: str


def parse_cells(
    cells: pd.DataFrame, columns: Mapping[str, Column]
) -> tuple[pd.DataFrame, list[BadCell]]:
    """Return the typed table and the cells that did not parse, which are missing in it."""
    typed, bad = {}, []
    for name, column in columns.items():
        written = cells[name]
        typed[name], failed = parse_column(written, column)
        if failed.any():
            reason = f"is not a {column.kind}"
            values = zip(np.flatnonzero(failed), written.array[failed], strict=True)
            bad += [BadCell(int(row), name, as_label(value), reason) for row, value in values]
    return pd.DataFrame(typed, cells.index, copy=False), bad


def parse_column(cells: pd.Series, column: Column) -> tuple[Any, Array]:
    """Return the typed values, and a mask of the cells that did not parse."""
    if column.kind in ("category", "text"):
        return _parse_labels(cells, column), np.zeros(len(cells), bool)
    parsers = {"number": _parse_numbers, "date": _parse_dates, "boolean": _parse_booleans}
    values = parsers[column.kind](cells, column)
    failed = np.asarray(pd.isna(values))
    if failed.any():
        markers = numbers.MISSING.union(map(fold, column.missing))
        failed[failed] = by_value(cells[failed], lambda v: fold(str(v)) not in markers, False, bool)
    if column.kind == "boolean":
        return pd.arrays.BooleanArray(values == 1, np.isnan(values)), failed
    if column.missing:
        values[np.isin(values, parse_values(column.missing, column))] = None
    whole = (
        column.kind == "number" and (np.abs(values) < _EXACT_INTEGERS).all() and all_whole(values)
    )
    return values.astype(np.int64) if whole else values, failed


def parse_values(texts: list[str], column: Column) -> Any:
    """Return values that were written in the schema, parsed as the column's kind."""
    order = column.format if column.kind == "date" else None
    plain = column.model_copy(update={"missing": [], "format": order})
    return parse_column(pd.Series(texts, dtype="str"), plain)[0]


def _parse_numbers(cells: pd.Series, column: Column) -> Array:
    values: Array
    if cells.dtype == np.float32:  # by way of its shortest text, so that 0.1 stays 0.1
        cells = cells.astype("str")
    if cells.dtype.kind in "iufb":
        values = cells.to_numpy(float, na_value=np.nan, copy=True)
    else:
        mark: DecimalMark = "comma" if column.format == "comma" else "point"
        text = pa.array(as_text(cells).array)
        plain = pc.match_substring_regex(text, numbers.PLAIN if mark == "point" else r"^-?\d+$")
        values = np.asarray(pc.cast(pc.if_else(plain, text, None), pa.float64())).copy()
        rest = np.isnan(values)
        if rest.any():

            def parse(value: Any) -> float:
                written = _strip_excel_quoting(str(value))
                return TRUE_FALSE.get(written.lower(), numbers.parse_number(written, mark))

            values[rest] = by_value(cells[rest], parse, np.nan, float)
    values[np.isinf(values)] = np.nan
    return values


def _parse_dates(cells: pd.Series, column: Column) -> Array:
    if cells.dtype.kind == "M":
        moments: Array = pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy("M8[us]")
        return moments.copy()
    text = as_text(cells)
    order: DateOrder = "month-first" if column.format == "month-first" else "day-first"
    span = [dates.parse_date(bound, order) for bound in column.seen.range or ()]
    years = [moment.year for moment in span if moment]
    near = (
        sum(years) // len(years)
        if years
        else dates.middle_year(text.dropna().unique()[:_YEAR_SAMPLE])
    )

    def parse(value: str) -> datetime | None:
        return dates.parse_date(tidy(value), order, near) or dates.from_number(value)

    return by_value(text, parse, None, "M8[us]")


def _parse_booleans(cells: pd.Series, column: Column) -> Array:
    return by_value(cells, lambda cell: _BOOLEANS.get(fold(as_label(cell)), np.nan), np.nan, float)


def _parse_labels(cells: pd.Series, column: Column) -> Any:
    markers = {"", *map(fold, column.missing)}
    known = Spellings(column.order or column.seen.levels or column.allowed)
    spellings: dict[str, str] = {}

    def label(value: Any) -> str | None:
        text = tidy(_strip_excel_quoting(as_label(value)))
        if text.casefold() in markers:
            return None
        if column.kind == "text":
            return text
        if found := known.find(text):
            return found
        if not spellings:
            spellings.update((fold(each), each) for each in commonest_spellings(cells))
        return spellings.get(fold(text), text)

    codes, values = factorize(cells)
    return pd.array([label(value) for value in values], "str").take(codes, allow_fill=True)


def _strip_excel_quoting(text: str) -> str:
    match = _KEPT_AS_TEXT.match(text)
    return text if match is None else match[1] or match[2] or ""
