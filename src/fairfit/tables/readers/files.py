"""Telling a file's format, and reading it as cells: text, except where the source has types."""

import lzma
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
from fairfit.tables.readers.arff import arff_frames, is_arff
from fairfit.tables.readers.body import body_frames
from fairfit.tables.readers.delimited import delimited_records
from fairfit.tables.readers.header import count_filled, find_header
from fairfit.tables.readers.json_records import is_json, json_frames
from fairfit.tables.readers.parquet import parquet_frames
from fairfit.tables.readers.partitions import with_partition_keys
from fairfit.tables.readers.sources import first_bytes, source_files
from fairfit.tables.readers.statistical import statistical_format, statistical_frames
from fairfit.tables.readers.surveys import with_one_header
from fairfit.tables.readers.text_files import open_text
from fairfit.tables.readers.unsupported import refuse_binary, refuse_document, refuse_markup
from fairfit.tables.readers.workbooks import sheet_records

_UNREADABLE = (OSError, EOFError, HTTPException, pa.ArrowException)
_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_UNSUPPORTED_ZIP = (NotImplementedError, RuntimeError)  # an unknown method, or a password
_OPENING_CHARACTERS = 1000  # read to recognize JSON, HTML and XML
_HEAD_RECORDS = 200  # read to find the header


def source_batches(
    source: str, reading: Reading, notes: list[Note], known: Collection[str]
) -> Iterator[tuple[str, Cells]]:
    """Yield each file's cells in batches, with the file's name."""
    try:
        for name, path in source_files(source, notes):
            for batch in _file_batches(path, name, reading, notes, known):
                yield name, with_partition_keys(batch, name)
    except (UnicodeError, LookupError) as error:
        raise UserError(f"Cannot read {source} as text ({error}). Set `encoding`.") from error
    except (*_UNREADABLE, *_DAMAGED_ARCHIVE, *_UNSUPPORTED_ZIP) as error:
        raise UserError(f"Cannot read {source}: {error}.") from error


def _file_batches(
    path: Path, name: str, reading: Reading, notes: list[Note], known: Collection[str]
) -> Iterator[Cells]:
    start = first_bytes(path)
    refuse_binary(start, name)
    if start.startswith(b"PAR1"):
        yield from map(Cells, parquet_frames(path, name))
    elif start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        refuse_document(path, name)
        records = iter(sheet_records(path, name, reading.sheet))
        for frame in _table_frames(records, name, reading, notes, known):
            yield Cells(frame, {name: "typed"})
    elif kind := statistical_format(start):
        yield from map(Cells, statistical_frames(path, name, kind, reading.encoding))
    else:
        yield from _text_batches(path, name, reading, notes, known)


def _text_batches(
    path: Path, name: str, reading: Reading, notes: list[Note], known: Collection[str]
) -> Iterator[Cells]:
    with open_text(path, name, reading, notes) as text:
        opening = text.read(_OPENING_CHARACTERS).lstrip()
        text.seek(0)
        refuse_markup(opening, name)
        if is_json(opening):
            yield from (Cells(frame, {name: "typed"}) for frame in json_frames(text, name, known))
            return
        if is_arff(text, name):
            yield from map(Cells, arff_frames(text, name))
            return
        separator, records = delimited_records(text, name, reading)
        for frame in _table_frames(records, name, reading, notes, known):
            yield Cells(frame, {name: "semicolons"} if separator == ";" else {})


def _table_frames(
    records: Iterator[Record],
    name: str,
    reading: Reading,
    notes: list[Note],
    known: Collection[str],
) -> Iterator[pd.DataFrame]:
    first = list(islice(records, _HEAD_RECORDS))
    head = with_one_header(first) if reading.header_row in (None, 1) else first
    header = find_header(head, name, reading, known)
    above = sum(1 for record in head[: max(header.body - 1, 0)] if count_filled(record.cells))
    if titles := above + len(first) - len(head):
        notes.append(TitleLines(name, titles))
    return body_frames(chain(head[header.body :], records), header, name)
