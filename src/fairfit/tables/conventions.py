"""How one file writes its numbers and dates. The next file may write them differently."""

import math
from collections.abc import Mapping
from statistics import median

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairfit.arrays import sample_rows
from fairfit.config.params import DateOrder, DecimalMark, Reading
from fairfit.errors import UserError
from fairfit.tables import dates, numbers
from fairfit.tables.cells import Cells
from fairfit.tables.schema import Column


def with_formats(
    cells: Cells, columns: Mapping[str, Column], reading: Reading
) -> dict[str, Column]:
    """The columns, each with the format that these cells have."""
    dtypes = cells.frame.dtypes.to_dict()
    written = {
        name: pa.array(cells.frame[name].array)
        for name, column in columns.items()
        if column.kind in ("number", "date") and isinstance(dtypes[name], pd.StringDtype)
    }
    marked = {n: _marked(text) for n, text in written.items() if columns[n].kind == "number"}
    days = {n: _distinct(text, 5000) for n, text in written.items() if columns[n].kind == "date"}
    marks = {name: numbers.proven_mark(texts) for name, texts in marked.items()}
    orders = {name: dates.proven_orders(texts) for name, texts in days.items()}
    file_mark = reading.decimal or _only({mark for mark in marks.values() if mark})
    file_order = reading.dates or _only(set().union(*orders.values()))

    formats: dict[str, str | None] = {}
    for name, texts in marked.items():
        formats[name] = marks[name]
        if not marks[name] and (unclear := list(filter(numbers.reads_two_ways, texts))):
            formats[name] = file_mark or _likelier_mark(
                name, unclear, columns[name], cells.semicolons
            )
    for name, texts in days.items():
        unclear = [text for text in texts if dates.reads_two_ways(text)]
        formats[name] = _date_order(name, unclear, orders[name], file_order, columns[name], reading)
    return {
        name: column.model_copy(update={"format": formats[name]}) if formats.get(name) else column
        for name, column in columns.items()
    }


def _only(found: set[str]) -> str | None:
    return next(iter(found)) if len(found) == 1 else None


def _distinct(text: pa.Array, most: int) -> list[str]:
    values = pc.unique(text).drop_null()
    found: list[str] = values.take(sample_rows(len(values), most)).to_pylist()
    return found


def _marked(text: pa.Array) -> list[str]:
    text = text.filter(pc.match_substring_regex(text, "[.,]"))[:200_000]
    # A cell that does not end in three digits settles it, however late in the file it stands.
    telling = text.filter(pc.invert(pc.match_substring_regex(text, r"[.,]\d{3}\D*$")))
    return _distinct(telling, 30) + _distinct(text[:5000], 70)


def _likelier_mark(name: str, unclear: list[str], column: Column, semicolons: bool) -> DecimalMark:
    if column.seen.sizes:
        typical = column.seen.sizes[1]

        def distance(mark: DecimalMark) -> float:
            size = median(abs(numbers.parse_number(text, mark)) for text in unclear)
            return abs(math.log(size / typical))

        return "point" if distance("point") <= distance("comma") else "comma"
    if not semicolons:
        return "point"
    if column.format == "point" or column.format == "comma":
        return column.format
    raise UserError(
        f"Column {name!r}: the mark in {unclear[0]} may be for decimals or for thousands. "
        "Set `decimal` (--decimal) to point or comma."
    )


def _date_order(
    name: str,
    unclear: list[str],
    proven: set[DateOrder],
    file_order: str | None,
    column: Column,
    reading: Reading,
) -> str | None:
    order = _only(set(proven)) or (reading.dates if proven else file_order or column.format)
    if order is None and (unclear or proven):
        cause = (
            "some dates have the day first and some the month"
            if proven
            else f"dates such as {unclear[0]} may have the day or the month first"
        )
        raise UserError(
            f"Column {name!r}: {cause}. Set `dates` (--dates) to day-first or month-first."
        )
    return order if unclear or proven else None
