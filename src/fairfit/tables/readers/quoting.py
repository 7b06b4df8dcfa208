"""How a file uses quotes. The whole file decides, as one line may be read in several ways."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import partial
from typing import IO

from fairfit import limits
from fairfit.tables.readers.text_files import read_lines

QUOTED_CELL = r' *+"((?:[^"]++|"")*+)" *+'
_ESCAPE = re.compile(r'\\(["\\])')
_CHUNK_CHARACTERS = 1_000_000


class Quoting(Enum):
    STANDARD = auto()  # as in RFC 4180
    BACKSLASH = auto()  # the same, but with \" for ""
    NONE = auto()  # plain TSV, in which a quote is a character like any other
    BROKEN = auto()


def find_quoting(text: IO[str], separator: str, name: str) -> Quoting:
    """Return the first way of quoting that fits the whole text."""

    def lines() -> Iterator[str]:
        text.seek(0)
        return read_lines(text, name)

    text.seek(0)
    has_quotes = any('"' in chunk for chunk in iter(partial(text.read, _CHUNK_CHARACTERS), ""))
    if not has_quotes or is_standard(lines(), separator):
        return Quoting.STANDARD
    if is_standard(map(unescaped, lines()), separator):
        return Quoting.BACKSLASH
    quoted_cell = re.compile(rf"(^|\t){QUOTED_CELL}(\t|\r?$)")
    if separator == "\t" and not any(map(quoted_cell.search, lines())):
        return Quoting.NONE
    return Quoting.BROKEN


def is_standard(lines: Iterable[str], separator: str) -> bool:
    """Return whether each quote encloses a cell, or is doubled inside one."""
    mark = re.escape(separator)
    cell = rf'(?:{QUOTED_CELL}|[^"{mark}]*+)'
    row = re.compile(rf"{cell}(?:{mark}{cell})*+[\r\n]*")
    carried = ""  # a quote, while a cell runs on from line to line
    length = 0  # of that cell
    for line in lines:
        if (length := (length + len(line)) * bool(carried)) > limits.CELL_CHARACTERS:
            return False
        if '"' in line:
            line, length = carried + line, 0
            carried = '"' * (line.count('"') % 2)
            if not row.fullmatch(line + carried):
                return False
    return not carried


def unescaped(line: str) -> str:
    return _ESCAPE.sub(lambda match: '""' if match[1] == '"' else match[1], line)
