"""CSV and its relatives as records of text cells."""

import csv
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from fairfit import limits
from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.tables.cells import Record
from fairfit.tables.readers.text_files import read_lines

SEPARATORS = ["\t", ";", "|", ","]  # the first wins a tie, as cells often hold commas
_HEAD_CHARACTERS = 2_000_000
_HEAD_LINES = 500
_MIN_CONSISTENCY = 0.2  # the share of rows that a separator must split into equally many cells
_ROW_LIKE_SHARE = 0.8  # of the lines in a quoted cell, for it to count as a run of rows
_MIN_WIDTH_FOR_ONE_LINE = 4  # in narrower tables, a single line can look like a row by chance

_CSV_LIMIT_LOCK = threading.Lock()


def delimited_records(text: IO[str], name: str, reading: Reading) -> tuple[str, Iterator[Record]]:
    """Return the separator, and the records that it splits the text into."""
    lines = read_lines(text, name)
    head, characters = list[str](), 0
    while len(head) < _HEAD_LINES and characters < _HEAD_CHARACTERS and (line := next(lines, "")):
        head.append(line)
        characters += len(line)
    if any("\0" in line for line in head):
        raise UserError(f"{name} is not a table in a known format. If it is text, set `encoding`.")
    given = "\t" if reading.separator in ("tab", "\\t") else reading.separator
    separator = given or _sniff_separator(head)
    return separator, _records(chain(head, lines), separator, name)


def _rows(reader: Iterator[list[str]]) -> Iterator[list[str]]:
    """Yield the rows under fairfit's limit on a cell. The csv module has one limit for the whole
    process, so the caller's is put back after each row."""
    while True:
        with _CSV_LIMIT_LOCK:
            callers_limit = csv.field_size_limit(limits.CELL_CHARACTERS)
            try:
                cells = next(reader, None)
            finally:
                csv.field_size_limit(callers_limit)
        if cells is None:
            return
        yield cells


def _sniff_separator(lines: list[str]) -> str:
    def consistency(separator: str) -> float:
        try:
            rows = list(_rows(csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            return 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / max(sum(map(bool, rows)), 1)

    best = max(SEPARATORS, key=consistency)
    return best if consistency(best) > _MIN_CONSISTENCY else ","


def _records(lines: Iterable[str], separator: str, name: str) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, width = 1, 0
    try:
        for cells in _rows(reader):
            if len(cells) > limits.COLUMNS:
                limits.refuse_past(limits.COLUMNS, len(cells), f"{name}, line {line}: columns")
            if reader.line_num == line:
                width = len(cells)
            elif _has_runaway_quote(cells, separator, width):
                raise csv.Error("a quote opens here and runs on over the next rows")
            yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{name}, line {line}: {error}. Mend that line.") from None


def _has_runaway_quote(cells: list[str], separator: str, width: int) -> bool:
    """Return whether a multi-line cell looks like rows that a stray quote has joined."""
    for position, cell in enumerate(cells):
        first, *rest = cell.splitlines() or [""]
        if not rest or width < 2 or position + first.count(separator) != width - 1:
            continue
        # The last line is whole only where the quote never closes.
        whole = rest if cell.endswith("\n") else rest[:-1]
        counts = [line.count(separator) - line.count(", ") * (separator == ",") for line in whole]
        if counts and sum(found == width - 1 for found in counts) > _ROW_LIKE_SHARE * len(counts):
            return True
        second_width = rest[0].count(separator) + len(cells) - position
        if not counts and width >= _MIN_WIDTH_FOR_ONE_LINE and second_width == width:
            return True
    return False
