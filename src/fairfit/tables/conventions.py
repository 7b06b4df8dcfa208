"""Inferring the decimal mark and date order of one file. The next file may differ."""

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

_DATE_SAMPLE = 5000
# The decimal mark is inferred from two samples of the cells that hold a point or a comma.
_SEARCHED_CELLS, _UNAMBIGUOUS_SAMPLE = 200_000, 30
_EARLY_CELLS, _EARLY_SAMPLE = 5000, 70


def with_formats(
    cells: Cells, columns: Mapping[str, Column], reading: Reading
) -> dict[str, Column]:
    """Return the columns, each with the decimal mark or date order that its cells use."""
    dtypes = cells.frame.dtypes.to_dict()
    strings = {
        name: pa.array(cells.frame[name].array)
        for name, column in columns.items()
        if column.kind in ("number", "date") and isinstance(dtypes[name], pd.StringDtype)
    }
    number_texts = {
        n: _decimal_examples(text) for n, text in strings.items() if columns[n].kind == "number"
    }
    date_texts = {
        n: _sample_unique(text, _DATE_SAMPLE)
        for n, text in strings.items()
        if columns[n].kind == "date"
    }
    marks = {name: numbers.infer_decimal_mark(texts) for name, texts in number_texts.items()}
    orders = {name: dates.infer_date_orders(texts) for name, texts in date_texts.items()}
    file_mark = reading.decimal or _only({mark for mark in marks.values() if mark})
    file_order = reading.dates or _only(set().union(*orders.values()))

    formats: dict[str, str | None] = {}
    for name, texts in number_texts.items():
        formats[name] = marks[name]
        if not marks[name] and (ambiguous := list(filter(numbers.is_ambiguous, texts))):
            formats[name] = file_mark or _guess_decimal_mark(
                name, ambiguous, columns[name], cells.semicolons
            )
    for name, texts in date_texts.items():
        ambiguous = [text for text in texts if dates.is_ambiguous(text)]
        formats[name] = _date_order(
            name, ambiguous, orders[name], file_order, columns[name], reading
        )
    return {
        name: column.model_copy(update={"format": formats[name]}) if formats.get(name) else column
        for name, column in columns.items()
    }


def _only(found: set[str]) -> str | None:
    return next(iter(found)) if len(found) == 1 else None


def _sample_unique(text: pa.Array, most: int) -> list[str]:
    values = pc.unique(text).drop_null()
    found: list[str] = values.take(sample_rows(len(values), most)).to_pylist()
    return found


def _decimal_examples(text: pa.Array) -> list[str]:
    """Return a sample of the cells that hold a point or a comma."""
    text = text.filter(pc.match_substring_regex(text, "[.,]"))[:_SEARCHED_CELLS]
    # A cell that does not end in three digits shows the mark, so look far for those.
    unambiguous = text.filter(pc.invert(pc.match_substring_regex(text, r"[.,]\d{3}\D*$")))
    early = _sample_unique(text[:_EARLY_CELLS], _EARLY_SAMPLE)
    return _sample_unique(unambiguous, _UNAMBIGUOUS_SAMPLE) + early


def _guess_decimal_mark(
    name: str, ambiguous: list[str], column: Column, semicolons: bool
) -> DecimalMark:
    """Return the mark for ambiguous numbers: first by the column's typical magnitude, if known."""
    if column.seen.sizes:
        typical = column.seen.sizes[1]

        def distance(mark: DecimalMark) -> float:
            size = median(abs(numbers.parse_number(text, mark)) for text in ambiguous)
            return abs(math.log(size / typical))

        return "point" if distance("point") <= distance("comma") else "comma"
    if not semicolons:
        return "point"
    if column.format == "point" or column.format == "comma":
        return column.format
    raise UserError(
        f"Column {name!r}: the mark in {ambiguous[0]} may be for decimals or for thousands. "
        "Set `decimal` (--decimal) to point or comma."
    )


def _date_order(
    name: str,
    ambiguous: list[str],
    inferred: set[DateOrder],
    file_order: str | None,
    column: Column,
    reading: Reading,
) -> str | None:
    """Return the column's date order, or None if it needs none. Raise if it is ambiguous."""
    order = _only(set(inferred)) or (reading.dates if inferred else file_order or column.format)
    if order is None and (ambiguous or inferred):
        cause = (
            "some dates have the day first and some the month"
            if inferred
            else f"dates such as {ambiguous[0]} may have the day or the month first"
        )
        raise UserError(
            f"Column {name!r}: {cause}. Set `dates` (--dates) to day-first or month-first."
        )
    return order if ambiguous or inferred else None
