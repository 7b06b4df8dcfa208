"""A JSON Lines file as frames of text cells."""

import json
from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from fairfit import limits
from fairfit.errors import UserError
from fairfit.tables.cells import Record, as_cell, in_batches, origin
from fairfit.tables.labels import column_names
from fairfit.tables.readers.text_files import read_lines


def json_frames(text: IO[str], name: str) -> Iterator[pd.DataFrame]:
    """Yield frames of cells. A line that is not a JSON object has a fault."""
    keys = _keys(text, name)
    text.seek(0)
    records = (
        Record(line, [] if row is None else [_cell(row.get(key)) for key in keys])
        for line, row in _rows(text, name)
    )
    for batch in in_batches(records, len(keys)):
        faults = ["" if record.cells else "is not a JSON object" for record in batch]
        index = origin(name, [record.line for record in batch], faults)
        cells = [record.cells or [""] * len(keys) for record in batch]
        yield pd.DataFrame(cells, index, column_names(keys), dtype="str")


def _keys(text: IO[str], name: str) -> list[str]:
    """Return the keys of all rows. This takes a pass of its own, as rows may omit keys."""
    keys: dict[str, Any] = {}
    for _, row in _rows(text, name):
        keys |= row or {}
        limits.refuse_past(limits.COLUMNS, len(keys), f"{name}: columns")
    if not keys:
        raise UserError(f"{name} is not JSON Lines, which has one object on each line.")
    return list(keys)


def _cell(value: Any) -> str:
    return "" if value is None else as_cell(value).strip()


def _rows(text: IO[str], name: str) -> Iterator[tuple[int, dict[str, Any] | None]]:
    for number, line in enumerate(read_lines(text, name), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            yield number, row if isinstance(row, dict) else None
