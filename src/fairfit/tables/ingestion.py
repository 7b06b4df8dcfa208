"""Any supported source as frames of cells: text, except where the file itself has types."""

import json
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from http.client import HTTPException
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fairfit import limits
from fairfit.arrays import Array
from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.tables.body import batch_rows, body_frames, origin
from fairfit.tables.header import column_names, filled, find_header
from fairfit.tables.labels import by_value, name_key
from fairfit.tables.sources import Record, delimited, files_in, first_bytes, open_text
from fairfit.tables.workbooks import as_cell, sheet_records
from fairfit.wording import count

_UNREADABLE = (OSError, EOFError, HTTPException, zipfile.BadZipFile, zlib.error, pa.ArrowException)
_UNSUPPORTED_ZIP = (NotImplementedError, RuntimeError)  # an unknown method, or a password


@dataclass(frozen=True)
class Cells:
    """Rows as read, indexed by file, line and fault."""

    frame: pd.DataFrame
    semicolons: bool = False  # such files come from places that write 1.234 for a thousand

    @property
    def faulty(self) -> Array:
        return np.asarray(self.frame.index.get_level_values("_fault") != "")

    def sound(self) -> "Cells":
        return Cells(self.frame[~self.faulty], self.semicolons) if self.faulty.any() else self


def read_cells(
    source: str, reading: Reading, notes: list[str], known: Collection[str] = ()
) -> Cells:
    """The whole source. What was left out is added to `notes`."""
    batches = list(stream_cells(source, reading, notes, known))
    frames = [batch.frame for batch in batches if len(batch.frame)]
    if not frames:
        raise UserError(f"{source} has a header but no rows.")
    if len({tuple(frame.dtypes.sort_index()) for frame in frames}) > 1:
        frames = [frame.apply(as_text) for frame in frames]
    frame = pd.concat(frames)
    empty = [name for name in frame if re.fullmatch(r"column_\d+", name) and _is_empty(frame[name])]
    return Cells(frame.drop(columns=empty), any(batch.semicolons for batch in batches))


def stream_cells(
    source: str, reading: Reading, notes: list[str], known: Collection[str] = ()
) -> Iterator[Cells]:
    """The source a batch at a time. `known` holds column names that help to find the header."""
    first: tuple[str, list[str]] | None = None
    try:
        for name, path in files_in(source):
            for batch in _file_batches(path, name, reading, notes, known):
                frame = with_names(batch.frame, first[1] if first else known)
                first = first or (name, list(frame))
                if odd := set(frame).symmetric_difference(first[1]):
                    raise UserError(
                        f"{first[0]} and {name} must have the same columns, "
                        f"but only one has {some(sorted(odd))}."
                    )
                yield Cells(frame, batch.semicolons)
    except (UnicodeError, LookupError) as error:
        raise UserError(f"Cannot read {source} as text ({error}). Set `encoding`.") from error
    except (*_UNREADABLE, *_UNSUPPORTED_ZIP) as error:
        raise UserError(f"Cannot read {source}: {error}.") from error


def with_names(frame: pd.DataFrame, known: Collection[str]) -> pd.DataFrame:
    """Respell the columns that differ from a known name only in case or in the joins."""
    present = set(frame.columns)
    wanted = {name_key(name): name for name in known if name not in present}
    if not wanted:
        return frame
    names = [name if name in known else wanted.pop(name_key(name), name) for name in frame.columns]
    return frame.set_axis(names, axis="columns")


def as_text(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.StringDtype):
        return column
    if column.dtype == object:
        column = column.map(_nested_as_text)
    return pd.Series(by_value(column, as_cell, "", object), column.index, "str")


def _nested_as_text(value: Any) -> Any:
    return value if pd.api.types.is_scalar(value) else str(value)


def _is_empty(column: pd.Series) -> bool:
    return bool((column.isna() | (column == "")).all())


def _file_batches(
    path: Path, name: str, reading: Reading, notes: list[str], known: Collection[str]
) -> Iterator[Cells]:
    start = first_bytes(path)
    if start.startswith(b"PAR1"):
        yield from map(Cells, _parquet_frames(path, name))
        return
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        records = iter(sheet_records(path, name, reading.sheet))
        yield from map(Cells, _table_frames(records, name, reading, notes, known))
        return
    with open_text(path, reading) as text:
        opening = text.read(1000).lstrip()
        text.seek(0)
        if re.match(r"\[\s*\{|<(\?xml|!doctype|html|table)|%PDF", opening, re.IGNORECASE):
            raise UserError(f"{name} is not a table. Save it as CSV, JSON Lines or a workbook.")
        if re.match(r'\{\s*"', opening):
            yield from map(Cells, _json_frames(text, name))
            return
        separator, records = delimited(text, name, reading)
        for frame in _table_frames(records, name, reading, notes, known):
            yield Cells(frame, semicolons=separator == ";")


def _table_frames(
    records: Iterator[Record], name: str, reading: Reading, notes: list[str], known: Collection[str]
) -> Iterator[pd.DataFrame]:
    head = list(islice(records, 200))
    header = find_header(head, name, reading, known)
    if titles := sum(1 for record in head[: max(header.body - 1, 0)] if filled(record.cells)):
        notes.append(f"{name}: left out {count(titles, 'line')} of titles or units.")
    return body_frames(chain(head[header.body :], records), header, name, notes)


def _parquet_frames(path: Path, name: str) -> Iterator[pd.DataFrame]:
    with pq.ParquetFile(path) as file:
        fields = [field for field in file.schema_arrow.names if not field.startswith("__index_")]
        limits.refuse_past(limits.COLUMNS, len(fields), f"{name}: columns")
        line = 1
        for batch in file.iter_batches(batch_rows(len(fields)), columns=fields):
            frame = batch.replace_schema_metadata().to_pandas(integer_object_nulls=True)
            lines = list(range(line, line + len(frame)))
            yield from_frame(frame).set_axis(origin(name, lines, [""] * len(frame)))
            line += len(frame)


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A data frame as cells: numbers, dates and booleans keep their types, and the rest is text."""
    frame = frame.set_axis(column_names([str(name) for name in frame.columns]), axis="columns")
    loose = [
        name
        for name, dtype in frame.dtypes.items()
        if dtype.kind not in "iufbM" and not isinstance(dtype, pd.StringDtype)
    ]
    return frame.assign(**{name: as_text(frame[name]) for name in loose}) if loose else frame


def _json_frames(text: IO[str], name: str) -> Iterator[pd.DataFrame]:
    # Rows may leave keys out, so a first pass finds them all.
    keys = list({key: None for _, row in _json_rows(text) for key in row or ()})
    if not keys:
        raise UserError(f"{name} is not JSON Lines, which has one object on each line.")
    limits.refuse_past(limits.COLUMNS, len(keys), f"{name}: columns")
    text.seek(0)
    rows = _json_rows(text)
    while batch := list(islice(rows, batch_rows(len(keys)))):
        values = [[(row or {}).get(key) for key in keys] for _, row in batch]
        cells = [
            ["" if value is None else as_cell(value).strip() for value in row] for row in values
        ]
        faults = ["is not a JSON object" if row is None else "" for _, row in batch]
        index = origin(name, [line for line, _ in batch], faults)
        yield pd.DataFrame(cells, index, column_names(keys), dtype="str")


def _json_rows(text: IO[str]) -> Iterator[tuple[int, dict[str, Any] | None]]:
    for number, line in enumerate(text, 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            yield number, row if isinstance(row, dict) else None
