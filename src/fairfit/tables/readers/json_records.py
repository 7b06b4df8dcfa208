"""JSON Lines, or a JSON array of records, as frames of text cells."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

import pandas as pd

from fairfit import limits
from fairfit.errors import UserError, some
from fairfit.tables.cells import Record, as_cell, in_batches, origin
from fairfit.tables.labels import column_names
from fairfit.tables.readers.json_documents import array_items
from fairfit.tables.readers.text_files import read_lines

type _Rows = Iterator[tuple[int, dict[str, Any] | None]]

_OPENING = re.compile(r'\{\s*"|\[\s*(\{|\[|\]\s*$)')
_LINES_SUFFIX = re.compile(r"\.(jsonl|ndjson)\b", re.IGNORECASE)


def is_json(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def json_frames(text: IO[str], name: str, known: Collection[str]) -> Iterator[pd.DataFrame]:
    """Yield frames of cells. A record that is not a JSON object has a fault."""
    rows = _find_rows(text, name)
    keys = _keys(rows(), name, known)
    records = (
        Record(line, [] if row is None else [_cell(row.get(key)) for key in keys])
        for line, row in rows()
    )
    for batch in in_batches(records, len(keys)):
        faults = ["" if record.cells else "is not a JSON object" for record in batch]
        index = origin(name, [record.line for record in batch], faults)
        cells = [record.cells or [""] * len(keys) for record in batch]
        yield pd.DataFrame(cells, index, column_names(keys), dtype="str")


def _find_rows(text: IO[str], name: str) -> Callable[[], _Rows]:
    """Return a function that reads the rows from the start."""
    lines = filter(str.strip, iter(partial(text.readline, limits.LINE_CHARACTERS), ""))
    first, second = [*map(str.rstrip, islice(lines, 2)), ""][:2]
    if first.lstrip().startswith("["):
        return partial(_array_rows, text, name, "")
    row = _flat(_loaded(first))
    follows_a_broken_line = second.startswith("{") and not first.endswith(("[", ",", ":"))
    if (row is not None and (second or _LINES_SUFFIX.search(name))) or follows_a_broken_line:
        return partial(_line_rows, text, name)
    text.seek(0)
    arrays = sorted({key for key, item in array_items(text, name) if isinstance(item, dict)})
    if len(arrays) > 1:
        raise UserError(f"{name} has several arrays of records: {some(arrays)}. Keep one.")
    if arrays:
        return partial(_array_rows, text, name, arrays[0])
    if row and not all(isinstance(value, dict | list) for value in _loaded(first).values()):
        return partial(_line_rows, text, name)  # JSON Lines with a single row
    raise _no_records(name)


def _keys(rows: _Rows, name: str, known: Collection[str]) -> list[str]:
    """Return the keys of all rows. This takes a pass of its own, as rows may omit keys."""
    keys: dict[str, Any] = {}  # with a value that is not null, if they ever have one
    for _, row in rows:
        for key, value in (row or {}).items():
            if keys.get(key) is None:
                keys[key] = value
        limits.refuse_past(limits.COLUMNS, len(keys), f"{name}: columns")
    if not keys:
        raise _no_records(name)
    # A null may stand for an object, whose fields other rows have or the caller knows.
    nulls = [key for key, value in keys.items() if value is None and key not in known]
    fields = {
        key: [each for each in (*keys, *known) if each.startswith(f"{key}.")] for key in nulls
    }
    names = (each for key in keys for each in fields.get(key) or [key] if not fields.get(each))
    return list(dict.fromkeys(names))


def _no_records(name: str) -> UserError:
    return UserError(
        f"{name} is JSON without records. It needs an array of objects, or one object on each line."
    )


def _cell(value: Any) -> str:
    return "" if value is None else as_cell(value).strip()


def _line_rows(text: IO[str], name: str) -> _Rows:
    text.seek(0)
    for number, line in enumerate(read_lines(text, name), 1):
        if line.strip():
            yield number, _flat(_loaded(line))


def _array_rows(text: IO[str], name: str, array: str) -> _Rows:
    text.seek(0)
    return enumerate((_flat(item) for key, item in array_items(text, name) if key == array), 1)


def _loaded(line: str) -> Any:
    try:
        return json.loads(line)
    except ValueError, RecursionError:
        return None


def _flat(record: Any) -> dict[str, Any] | None:
    """Return the record with nested fields under names such as member.months; None if not one."""
    if not isinstance(record, dict):
        return None
    while dict in map(type, record.values()):
        fields: dict[str, Any] = {}
        for key, value in record.items():
            if isinstance(value, dict):
                fields |= {f"{key}.{inner}": each for inner, each in value.items()} or {key: None}
            else:
                fields[key] = value
        record = fields
    return dict(record)
