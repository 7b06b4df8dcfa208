"""Telling a file's format, and reading it as cells: text, except where the source has types."""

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
from fairfit.errors import UserError
from fairfit.tables.cells import Cells, Record
from fairfit.tables.notes import Note, TitleLines
from fairfit.tables.readers.body import body_frames
from fairfit.tables.readers.delimited import delimited_records
from fairfit.tables.readers.header import count_filled, find_header
from fairfit.tables.readers.json_lines import json_frames
from fairfit.tables.readers.parquet import parquet_frames
from fairfit.tables.readers.sources import first_bytes, source_files
from fairfit.tables.readers.text_files import open_text
from fairfit.tables.readers.workbooks import sheet_records

_UNREADABLE = (OSError, EOFError, HTTPException, zipfile.BadZipFile, zlib.error, pa.ArrowException)
_UNSUPPORTED_ZIP = (NotImplementedError, RuntimeError)  # an unknown method, or a password
_OPENING_CHARACTERS = 1000  # read to recognize JSON, HTML and PDF
_HEAD_RECORDS = 200  # read to find the header


def source_batches(
    source: str, reading: Reading, notes: list[Note], known: Collection[str]
) -> Iterator[tuple[str, Cells]]:
    """Yield each file's cells in batches, with the file's name."""
    try:
        for name, path in source_files(source):
            for batch in _file_batches(path, name, reading, notes, known):
                yield name, batch
    except (UnicodeError, LookupError) as error:
        raise UserError(f"Cannot read {source} as text ({error}). Set `encoding`.") from error
    except (*_UNREADABLE, *_UNSUPPORTED_ZIP) as error:
        raise UserError(f"Cannot read {source}: {error}.") from error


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
            yield Cells(frame, [name] if separator == ";" else [])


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
    return body_frames(chain(head[header.body :], records), header, name)
