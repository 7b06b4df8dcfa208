"""CSV and its relatives as records of text cells."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.tables.cells import Record
from fairfit.tables.readers.header import usual_width
from fairfit.tables.readers.quotes import quoted_records
from fairfit.tables.readers.quoting import Quoting, find_quoting, unescaped
from fairfit.tables.readers.records import csv_records
from fairfit.tables.readers.spaces import (
    ANY_GAP,
    find_gap,
    find_gutters,
    has_aligned_numbers,
    spaced_records,
)
from fairfit.tables.readers.text_files import read_lines

SEPARATORS = ["\t", ";", "|", ","]  # the first wins a tie, as cells often hold commas
_HEAD_CHARACTERS = 2_000_000
_HEAD_LINES = 500
_MIN_CONSISTENCY = 0.2  # the share of rows that a separator must split into equally many cells


def delimited_records(text: IO[str], name: str, reading: Reading) -> tuple[str, Iterator[Record]]:
    """Return the separator, and the records that it splits the text into."""
    rest = read_lines(text, name)
    head, characters = list[str](), 0
    while len(head) < _HEAD_LINES and characters < _HEAD_CHARACTERS and (line := next(rest, "")):
        head.append(line)
        characters += len(line)
    if any("\0" in line for line in head):
        raise UserError(f"{name} is not a table in a known format. If it is text, set `encoding`.")
    text.seek(0)
    lines = read_lines(text, name)
    given = "\t" if reading.separator in ("tab", "\\t") else reading.separator
    separator = given or _sniff_separator(head, name)
    may_be_spaced = not given and (not separator or has_aligned_numbers(head, separator))
    if may_be_spaced or given == " ":
        gap, gutters = find_gap(head), find_gutters(head)
        if gap or gutters or given:
            return " ", spaced_records(lines, gap or ANY_GAP, gutters, name)
    separator = separator or ","
    quoting = find_quoting(text, separator, name)
    text.seek(0)
    if quoting is Quoting.BACKSLASH:
        head, lines = [*map(unescaped, head)], map(unescaped, lines)
    width = usual_width(_head_rows(head, separator, name))
    return separator, quoted_records(lines, separator, quoting, width, name)


def _head_rows(lines: list[str], separator: str, name: str) -> list[list[str]]:
    """Return the rows that are not empty, up to any that cannot be read."""
    rows: list[list[str]] = []
    with suppress(UserError):  # the separator may be wrong; if not, reading the rows says so
        rows.extend(record.cells for record in csv_records(lines, separator, name) if record.cells)
    return rows


def _sniff_separator(lines: list[str], name: str) -> str | None:
    def consistency(separator: str) -> float:
        rows = _head_rows(lines, separator, name)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / max(len(rows), 1)

    best = max(SEPARATORS, key=consistency)
    return best if consistency(best) > _MIN_CONSISTENCY else None
