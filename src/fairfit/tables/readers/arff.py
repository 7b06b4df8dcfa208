"""Weka's ARFF as frames of text cells. SciPy's reader has no strings, and does not stream."""

import re
from collections.abc import Iterator
from typing import IO

import pandas as pd

from fairfit import limits
from fairfit.errors import UserError
from fairfit.tables.cells import Record
from fairfit.tables.readers.body import body_frames
from fairfit.tables.readers.header import Header
from fairfit.tables.readers.text_files import read_lines

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf" *({_QUOTED}|[^,\t%]*) *(,\s*|\t\s*|%.*|$)")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(text: IO[str], name: str) -> bool:
    """Return whether the text declares a relation, after however many comments."""
    _, first = next(_statements(text, name), (0, ""))
    text.seek(0)
    return bool(re.match(r"@relation\s", first, re.IGNORECASE))


def arff_frames(text: IO[str], name: str) -> Iterator[pd.DataFrame]:
    lines = _statements(text, name)
    names = _attribute_names(lines, name)
    records = (Record(number, _cells(line, name)) for number, line in lines)
    return body_frames(records, Header(names, frozenset([len(names)]), 0), name)


def _statements(text: IO[str], name: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(text, name)), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("%"))


def _attribute_names(lines: Iterator[tuple[int, str]], name: str) -> list[str]:
    names: list[str] = []
    for _, line in lines:
        if line.lower().startswith("@data") and names:
            return names
        if match := _ATTRIBUTE.match(line):
            if match[2].lower().startswith("relational"):
                raise UserError(f"{name} is relational ARFF, which is not one flat table.")
            names.append(_unquoted(match[1]))
            limits.refuse_past(limits.COLUMNS, len(names), f"{name}: columns")
    raise UserError(f"{name} is ARFF without its @attribute lines or its @data line.")


def _cells(line: str, name: str) -> list[str]:
    if line.startswith("{"):
        raise UserError(f"{name} is sparse ARFF, which is not read. Save it as dense ARFF or CSV.")
    cells = []
    for value, end in _VALUE.findall(_WEIGHT.sub("", line)):
        cells.append("" if value.strip() == "?" else _unquoted(value))
        if not end or end.startswith("%"):
            break
    return cells


def _unquoted(value: str) -> str:
    if not re.fullmatch(_QUOTED, value):
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
