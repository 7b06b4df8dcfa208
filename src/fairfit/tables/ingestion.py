"""Reading any supported source as cells: text, except where the source has types."""

import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from http.client import HTTPException
from itertools import chain, islice
from pathlib import Path

import pandas as pd
import pyarrow as pa

from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.tables.body import body_frames
from fairfit.tables.cells import Cells, Record, as_text, with_names
from fairfit.tables.delimited import delimited_records
from fairfit.tables.header import count_filled, find_header
from fairfit.tables.json_lines import json_frames
from fairfit.tables.notes import Note, TitleLines
from fairfit.tables.parquet import as_parquet_frame, parquet_frames
from fairfit.tables.sources import first_bytes, source_files
from fairfit.tables.text_files import open_text
from fairfit.tables.workbooks import sheet_records

_UNREADABLE = (OSError, EOFError, HTTPException, zipfile.BadZipFile, zlib.error, pa.ArrowException)
_UNSUPPORTED_ZIP = (NotImplementedError, RuntimeError)  # an unknown method, or a password
_OPENING_CHARACTERS = 1000  # read to recognize JSON, HTML and PDF
_HEAD_RECORDS = 200  # read to find the header


def read_cells(
    source: str, reading: Reading, notes: list[Note], known: Collection[str] = ()
) -> Cells:
    """Return the cells of the whole source, and add what was skipped to `notes`."""
    batches = list(stream_cells(source, reading, notes, known))
    frames = [batch.frame for batch in batches if len(batch.frame)]
    if not frames:
        raise UserError(f"{source} has a header but no rows.")
    if len({tuple(frame.dtypes.sort_index()) for frame in frames}) > 1:
        frames = [frame.apply(as_text) for frame in frames]
    frame = _drop_empty_unnamed(pd.concat(frames))
    return Cells(frame, any(batch.semicolons for batch in batches))


def frame_cells(frame: pd.DataFrame, name: str = "DataFrame") -> Cells:
    """Return the cells that `read_cells` gives for the frame saved as Parquet without its index."""
    if frame.empty:
        raise UserError(f"{name} has no {'rows' if len(frame.columns) else 'columns'}.")
    try:
        return Cells(_drop_empty_unnamed(as_parquet_frame(frame, name)))
    except UnicodeError as error:
        raise UserError(f"{name} holds text that is not valid Unicode ({error}).") from error


def stream_cells(
    source: str, reading: Reading, notes: list[Note], known: Collection[str] = ()
) -> Iterator[Cells]:
    """Yield the source's cells in batches. The `known` column names help to find the header."""
    first: tuple[str, list[str]] | None = None
    try:
        for name, path in source_files(source):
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


def _drop_empty_unnamed(frame: pd.DataFrame) -> pd.DataFrame:
    empty = [name for name in frame if re.fullmatch(r"column_\d+", name) and _is_empty(frame[name])]
    return frame.drop(columns=empty)


def _is_empty(column: pd.Series) -> bool:
    return bool((column.isna() | (column == "")).all())


def _file_batches(
    path: Path, name: str, reading: Reading, notes: list[Note], known: Collection[str]
) -> Iterator[Cells]:
    start = first_bytes(path)
    if start.startswith(b"PAR1"):
        yield from map(Cells, parquet_frames(path, name))
        return
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        records = iter(sheet_records(path, name, reading.sheet))
        yield from map(Cells, _table_frames(records, name, reading, notes, known))
        return
    with open_text(path, reading) as text:
        opening = text.read(_OPENING_CHARACTERS).lstrip()
        text.seek(0)
        if re.match(r"\[\s*\{|<(\?xml|!doctype|html|table)|%PDF", opening, re.IGNORECASE):
            raise UserError(f"{name} is not a table. Save it as CSV, JSON Lines or a workbook.")
        if re.match(r'\{\s*"', opening):
            yield from map(Cells, json_frames(text, name))
            return
        separator, records = delimited_records(text, name, reading)
        for frame in _table_frames(records, name, reading, notes, known):
            yield Cells(frame, semicolons=separator == ";")


def _table_frames(
    records: Iterator[Record],
    name: str,
    reading: Reading,
    notes: list[Note],
    known: Collection[str],
) -> Iterator[pd.DataFrame]:
    head = list(islice(records, _HEAD_RECORDS))
    header = find_header(head, name, reading, known)
    if titles := sum(1 for record in head[: max(header.body - 1, 0)] if count_filled(record.cells)):
        notes.append(TitleLines(name, titles))
    return body_frames(chain(head[header.body :], records), header, name, notes)
