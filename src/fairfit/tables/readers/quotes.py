"""Splitting lines into records, where a quote may be doubled, escaped or stray."""

import csv
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator

from fairfit import limits
from fairfit.errors import UserError
from fairfit.tables.cells import Record

_ROW_LIKE_SHARE = 0.8  # of the lines in a quoted cell, for it to count as a run of rows
_MIN_WIDTH_FOR_ONE_LINE = 3  # in narrower tables, a single line can look like a row by chance
_ESCAPE = re.compile(r'\\(["\\])')

_CSV_LIMIT_LOCK = threading.RLock()  # fetching a line may itself try the csv module on it


def csv_rows(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    """Yield the rows under fairfit's limit on a cell. The csv module has one limit for the whole
    process, so the caller's is put back after each row."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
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


def with_doubled_quotes(lines: Iterable[str], separator: str) -> Iterator[str]:
    r"""Yield the lines with \" written as "", from the first that makes sense only that way."""
    lines = iter(lines)
    for line in lines:
        if "\\" in line and _needs_escapes(line, separator):
            yield _unescaped(line)
            yield from map(_unescaped, lines)
        else:
            yield line


def _needs_escapes(line: str, separator: str) -> bool:
    return not _is_strict_csv([line], separator) and _is_strict_csv([_unescaped(line)], separator)


def _unescaped(line: str) -> str:
    return _ESCAPE.sub(lambda match: '""' if match[1] == '"' else match[1], line)


def _is_strict_csv(lines: list[str], separator: str) -> bool:
    try:
        list(csv_rows(lines, separator, strict=True))
    except csv.Error:
        return False
    return True


def quoted_records(lines: Iterator[str], separator: str, width: int, name: str) -> Iterator[Record]:
    """Yield the records. A quote that would join rows of `width` cells is an ordinary character."""
    taken: list[str] = []  # the lines of the record being read
    again: deque[str] = deque()  # lines that a stray quote had swallowed

    def feed() -> Iterator[str]:
        while again:
            taken.append(again.popleft())
            yield taken[-1]
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv_rows(feed(), separator):
                if len(cells) > limits.COLUMNS:
                    what = f"{name}, line {number}: columns"
                    limits.refuse_past(limits.COLUMNS, len(cells), what)
                is_usual = len(taken) == 1 and len(cells) == width
                if not is_usual and _has_stray_quote(taken, separator, width, len(cells)):
                    break
                yield Record(number, cells)
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error as error:  # in a long file, a stray quote runs into the limit on a cell
            if len(taken) == 1 or not _has_stray_quote(taken, separator, width, 0):
                raise UserError(f"{name}, line {number}: {error}. Mend that line.") from None
        yield Record(number, _line_cells(taken[0], separator))
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _has_stray_quote(lines: list[str], separator: str, width: int, found: int) -> bool:
    """Return whether the lines, which csv took for one record of `found` cells, are each a row."""

    def are_rows(some: list[str]) -> bool:
        filled = [line for line in some if line.strip()]
        rows = sum(
            line.count(separator) >= width - 1 and len(_line_cells(line, separator)) == width
            for line in filled
        )
        return rows > _ROW_LIKE_SHARE * len(filled)

    if not are_rows(lines[1:] if any(map(str.strip, lines[1:])) else lines):
        return False
    if not _is_strict_csv(lines, separator):
        return True
    if found != width:
        return len(lines) > 1 and are_rows(lines)
    # It is also a valid cell of several lines, so the commas of prose and addresses do not count.
    if separator != "\t":
        if len(lines) == 2 and width < _MIN_WIDTH_FOR_ONE_LINE:
            return False
        lines = [line.replace(f"{separator} ", " ") for line in lines]
        if all(line.rstrip().endswith(separator) for line in lines[:-1]):
            return False
    return width > 1 and are_rows(lines[:1]) and are_rows(lines[1:])


def _line_cells(line: str, separator: str) -> list[str]:
    """Split one line. Only quotes that enclose a whole cell count as quotes."""
    mark = re.escape(separator)
    cell = rf'(?: *"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}'
    found = re.findall(cell, line.rstrip("\r\n") + separator)
    return [quoted.replace('""', '"') or bare for quoted, bare in found]
