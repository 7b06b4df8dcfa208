"""Splitting lines into records, where a quote may be stray."""

import re
from collections import deque
from collections.abc import Iterator

from fairfit.errors import UserError
from fairfit.tables.cells import Record
from fairfit.tables.readers.quoting import QUOTED_CELL, Quoting, is_standard
from fairfit.tables.readers.records import UnreadableRowError, csv_records

_ROW_LIKE_SHARE = 0.8  # of the lines in a quoted cell, for it to count as a run of rows
_STEP_ROWS = 20


def quoted_records(
    lines: Iterator[str], separator: str, quoting: Quoting, width: int, name: str
) -> Iterator[Record]:
    """Return the records of a table whose rows have `width` cells."""
    if quoting in (Quoting.STANDARD, Quoting.BACKSLASH):
        return _valid_records(lines, separator, width, name)
    return _mended_records(lines, separator, quoting, width, name)


def _valid_records(lines: Iterator[str], separator: str, width: int, name: str) -> Iterator[Record]:
    for record in csv_records(lines, separator, name, step=_STEP_ROWS):
        if len(record.cells) != width:  # two stray quotes may have joined rows into one
            joined = separator.join(record.cells).strip().splitlines()
            if len(joined) > 1 and _are_rows(joined, separator, width):
                raise _unclear(name, record.line)
        yield record


def _mended_records(
    lines: Iterator[str], separator: str, quoting: Quoting, width: int, name: str
) -> Iterator[Record]:
    """Yield the records. A quote that opens no cell is an ordinary character."""
    taken: list[str] = []  # the lines of the record being read
    again: deque[str] = deque()  # lines that a stray quote had swallowed

    def feed() -> Iterator[str]:
        while again:
            taken.append(again.popleft())
            yield taken[-1]
        for line in lines:
            taken.append(line)
            yield line

    def has_stray_quote() -> bool:
        """Return whether the first line that csv has taken is a row by itself."""
        if len(taken) == 1:
            return '"' in taken[0] and not is_standard(taken, separator)
        may_be_cell, may_be_rows = is_standard(taken, separator), _are_rows(taken, separator, width)
        if may_be_cell == may_be_rows and not (may_be_rows and quoting is Quoting.NONE):
            raise _unclear(name, number)
        return may_be_rows

    number = 1
    while True:
        try:
            for record in csv_records(feed(), separator, name, number):
                if has_stray_quote():
                    break
                yield record
                number += len(taken)
                taken.clear()
            else:
                return
        except UnreadableRowError:  # in a long file, a stray quote runs into the limit on a cell
            if len(taken) == 1 or not _are_rows(taken, separator, width):
                raise
        yield Record(number, _line_cells(taken[0], separator))
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _unclear(name: str, line: int) -> UserError:
    return UserError(
        f"{name}, line {line}: a quote opens here, and it is not clear whether the next lines are"
        " rows or part of its cell. Mend the quotes, or save the file again."
    )


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    first, *rest = (len(_line_cells(line, separator)) == width for line in lines if line.strip())
    return first and sum(rest) >= _ROW_LIKE_SHARE * len(rest)


def _line_cells(line: str, separator: str) -> list[str]:
    """Split one line. Only quotes that enclose a whole cell count as quotes."""
    mark = re.escape(separator)
    cell = rf"(?:{QUOTED_CELL}|([^{mark}]*)){mark}"
    found = re.findall(cell, line.rstrip("\r\n") + separator)
    return [quoted.replace('""', '"') or bare for quoted, bare in found]
