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
from fairfit.config.params import DecimalMark
from fairfit.tables import dates, numbers
from fairfit.tables.cells import Cells, as_text
from fairfit.tables.labels import (
    BOOLEAN_WORDS,
    TRUE_FALSE,
    Spellings,
    as_label,
    as_time_of_day,
    by_value,
    commonest_spellings,
    factorize,
    fold,
    tidy,
)
from fairfit.tables.numbers import Quantity, Unit
from fairfit.tables.schema import Column
from fairfit.tables.units import unit_test

_BOOLEANS = BOOLEAN_WORDS | {"1": 1, "0": 0, "1.0": 1, "0.0": 0}
_KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'(\d+)$""")  # two ways to stop Excel dropping zeros
_ORDERS: tuple[dates.Order, ...] = ("day-first", "month-first", "year-first")
_EXACT_INTEGERS = 2**53  # a float holds every integer below this
_MAX_TYPICAL_FRACTION = 3  # in a column of larger numbers, 35% is not meant as 0.35
_MAX_MAGNITUDE = 1e100  # the square of a larger number, such as a code for "none", may overflow


@dataclass(frozen=True)
class BadCell:
    """A cell that does not parse or that breaks a rule. `row` is its position in the table."""

    row: int
    column: str
    value: str
    reason: str


def parse_cells(
    cells: Cells, columns: Mapping[str, Column], formats: Mapping[str, Mapping[str, str]]
) -> tuple[pd.DataFrame, list[BadCell]]:
    """Return the typed table and the cells that did not parse, which are missing in it.

    `formats` holds a column's format in each file, where that overrules the column's own.
    """
    typed, bad = {}, []
    for name, column in columns.items():
        written = cells.frame[name]
        if column.kind in ("category", "text"):
            typed[name] = _parse_labels(written, column)
            continue
        values = _parse_by_file(written, column, cells, formats.get(name, {}))
        if (failed := _failed(written, values, column)).any():
            texts = map(as_label, written.array[failed])
            rows = zip(np.flatnonzero(failed).tolist(), texts, strict=True)
            bad += [BadCell(row, name, text, _why(text, column)) for row, text in rows]
        typed[name] = _finished(values, column)
    return pd.DataFrame(typed, cells.frame.index, copy=False), bad


def parse_values(texts: list[str], column: Column) -> Any:
    """Return values that were written in the schema, parsed as the column's kind."""
    own_format = None if column.kind == "number" else column.format
    plain = column.model_copy(update={"missing": [], "format": own_format})
    cells = Cells(pd.DataFrame({"": texts}, dtype="str"))
    return parse_cells(cells, {"": plain}, {})[0][""].array


def _parse_by_file(
    written: pd.Series, column: Column, cells: Cells, by_file: Mapping[str, str]
) -> Array:
    parsers = {"number": _parse_numbers, "date": _parse_dates, "boolean": _parse_booleans}
    parse = parsers[column.kind]
    formats = sorted(set(by_file.values()))
    values = parse(written, column, formats[0] if formats else column.format)
    for other in formats[1:]:
        codes, files = cells.files()
        rows = np.array([by_file.get(file) == other for file in files])[codes]
        values[rows] = parse(written[rows], column, other)
    return values


def _failed(written: pd.Series, values: Array, column: Column) -> Array:
    """Return which cells have no value though they do not say that it is missing."""
    failed = np.asarray(pd.isna(values))
    if failed.any():
        markers = numbers.MISSING.union(map(fold, column.missing))
        is_marker = by_value(written[failed], lambda cell: fold(str(cell)) in markers, True, bool)
        failed[failed] = ~is_marker
    return failed


def _why(text: str, column: Column) -> str:
    quantity = numbers.any_quantity(text) if column.kind == "number" else None
    if quantity and abs(quantity.value) > _MAX_MAGNITUDE:
        return "is too large"
    if quantity and column.unit and quantity.unit != Unit.parse(column.unit):
        return f"is not in {column.unit}"
    if quantity and quantity.unit and not column.unit:
        return "is not in the column's unit"
    return f"is not a {column.kind}"


def _finished(values: Array, column: Column) -> Any:
    if column.kind == "boolean":
        return pd.arrays.BooleanArray(values == 1, np.isnan(values))
    if column.missing:
        values[np.isin(values, np.asarray(parse_values(column.missing, column)))] = None
    return whole_if_possible(values) if column.kind == "number" else values


def whole_if_possible(values: Array) -> Array:
    whole = (np.abs(values) < _EXACT_INTEGERS).all() and all_whole(values)
    return values.astype(np.int64) if whole else values


def _parse_numbers(cells: pd.Series, column: Column, own_format: str | None) -> Array:
    values: Array
    mark: DecimalMark = "comma" if own_format == "comma" else "point"
    if cells.dtype == np.float32:  # by way of its shortest text, so that 0.1 stays 0.1
        cells, mark = cells.astype("str"), "point"
    if cells.dtype.kind in "iufb":
        values = cells.to_numpy(float, na_value=np.nan, copy=True)
    else:
        cells = as_text(cells)
        text = pa.array(cells.array)
        plain = pc.match_substring_regex(text, numbers.PLAIN if mark == "point" else r"^-?\d+$")
        values = np.asarray(pc.cast(pc.if_else(plain, text, None), pa.float64())).copy()
        if np.isnan(values).any():
            _parse_quantities(cells, values, column, mark)
    values[np.abs(values) > _MAX_MAGNITUDE] = np.nan
    return values


def _parse_quantities(cells: pd.Series, values: Array, column: Column, mark: DecimalMark) -> None:
    """Fill in the `values` that are not plain numbers, and take out those in another unit."""

    def parse(cell: str) -> Quantity | None:
        written = _strip_excel_quoting(cell)
        if (truth := TRUE_FALSE.get(written.lower())) is not None:
            return Quantity(truth, Unit())
        return numbers.parse_quantity(written, mark, column.percent == "points")

    rest = np.isnan(values)
    codes, texts = factorize(cells[rest])
    parsed = list(map(parse, texts))
    counts = np.bincount(codes[codes >= 0], minlength=len(texts)).tolist()
    # The plain numbers count as three: zeros, fractions and all others.
    sizes = np.where(rest, -1, np.searchsorted([0, 1], np.abs(values)))
    plain = [(Quantity(size, Unit()), int((sizes == size).sum())) for size in (0, 1, 2)]
    present = [(each, n) for each, n in [*zip(parsed, counts, strict=True), *plain] if each and n]
    may_be_percent = not column.seen.sizes or column.seen.sizes[1] <= _MAX_TYPICAL_FRACTION
    fits = unit_test(Unit.parse(column.unit), present, may_be_percent)
    for quantity, _ in plain:
        if not fits(quantity):
            values[sizes == quantity.value] = np.nan
    accepted = [each.value if each and fits(each) else np.nan for each in parsed]
    values[rest] = np.array([*accepted, np.nan])[codes]


def _parse_dates(cells: pd.Series, column: Column, own_format: str | None) -> Array:
    if cells.dtype.kind == "M":
        typed = pd.to_datetime(cells, utc=column.utc).dt.tz_localize(None)
        return np.array(typed.to_numpy("M8[us]"))
    order = next((each for each in _ORDERS if each == own_format), _ORDERS[0])
    earliest_year = column.earliest_year or _earliest_year_around(column.seen.range)

    def parse(value: str) -> datetime | None:
        text = tidy(value)
        return dates.parse_date(text, order, earliest_year, column.utc) or dates.from_number(text)

    return by_value(as_text(cells), parse, None, "M8[us]")


def _earliest_year_around(seen: tuple[str, str] | None) -> int:
    years = [day.year for bound in seen or () if (day := dates.parse_date(bound, "day-first"))]
    return sum(years) // len(years) - dates.CENTURY // 2 if years else dates.EARLIEST_YEAR


def _parse_booleans(cells: pd.Series, column: Column, own_format: str | None) -> Array:
    return by_value(cells, lambda cell: _BOOLEANS.get(fold(as_label(cell)), np.nan), np.nan, float)


def _parse_labels(cells: pd.Series, column: Column) -> Any:
    markers = {"", *map(fold, column.missing)}
    known = Spellings(column.order or column.seen.levels or column.allowed)
    codes, values = factorize(cells)
    texts = [tidy(_strip_excel_quoting(as_label(value))) for value in values]
    written, spellings = set(texts), dict[str, str]()

    def label(text: str) -> str | None:
        if text.casefold() in markers:
            return None
        if column.kind == "text":
            return text
        if column.format == "time":
            text = as_time_of_day(text) or text
        # A file that has both 250.1 and 250.10 means two codes by them.
        found = known.find(text)
        if found and (found not in written or fold(found) == fold(text) or not text[-1].isdigit()):
            return found
        if not spellings:
            spellings.update((fold(each), each) for each in commonest_spellings(cells))
        return spellings.get(fold(text), text)

    return pd.array(list(map(label, texts)), "str").take(codes, allow_fill=True)


def _strip_excel_quoting(text: str) -> str:
    match = _KEPT_AS_TEXT.match(text)
    return text if match is None else match[1] or match[2] or ""
