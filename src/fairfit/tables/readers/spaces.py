"""Tables whose cells are set apart by runs of spaces."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from fairfit import limits
from fairfit.tables.cells import Record
from fairfit.tables.dates import is_date
from fairfit.tables.labels import fold
from fairfit.tables.numbers import MISSING, is_number
from fairfit.tables.readers.header import usual_width

_QUOTED = r'"((?:[^"\\]|\\.|"")*+)"(?!\S)'
ANY_GAP = re.compile(rf"{_QUOTED}|(\S+)")
_WIDE_GAP = re.compile(rf"{_QUOTED}|(\S+(?: \S+)*)")  # a cell may hold single spaces
_ALIGNED = re.compile(r"\S(  |\t)\s*\S")
_ALIGNED_NUMBERS = re.compile(r"\s*[-+.,\d]+(?<!,) {2,}[-+.\d]")
_SAMPLE_LINES = 50
_USUAL_SHARE = 0.9  # of the lines, for something to be true of the file
_MIN_ROWS = 3  # to tell that a word is the same in every row
_MAX_LABEL_WORDS = 2  # a heading this short may be one name


def spaced_records(
    lines: Iterable[str], gap: re.Pattern[str], gutters: list[range], name: str
) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        cells = _aligned_cells(line, gutters) or _cells(line, gap)
        limits.refuse_past(limits.COLUMNS, len(cells), f"{name}, line {number}: columns")
        yield Record(number, cells)


def _cells(line: str, gap: re.Pattern[str]) -> list[str]:
    return [bare or re.sub(r'[\\"]"', '"', quoted) for quoted, bare in gap.findall(line)]


def _aligned_cells(line: str, gutters: list[range]) -> list[str]:
    """Return the cells between the gutters, or none if the line runs across one."""
    cuts = [next((at for at in each if not line[at : at + 1].strip()), -1) for each in gutters]
    if not gutters or not line.strip() or -1 in cuts:
        return []
    return [line[start:end].strip() for start, end in pairwise([0, *cuts, None])]


def find_gutters(head: list[str]) -> list[range]:
    """Return the positions that are blank in every line, if they part the first line's cells.
    Only they can place a blank cell, or one of two words."""
    lines = [line.rstrip() for line in head if line.strip()]
    n_aligned = sum(bool(_ALIGNED.search(line)) for line in lines)
    if (
        len(lines) < _MIN_ROWS
        or 2 * n_aligned <= len(lines)
        or any(set(each) & {'"', "\t"} for each in lines)
    ):
        return []
    ink = "".join(
        "x" if "".join(marks).strip() else " " for marks in zip_longest(*lines, fillvalue=" ")
    )
    gutters = [range(*match.span()) for match in re.finditer("(?<=x) +", ink)]
    names = _aligned_cells(lines[0], gutters)
    return gutters if names in (_cells(lines[0], gap) for gap in (ANY_GAP, _WIDE_GAP)) else []


def has_aligned_numbers(head: list[str], separator: str) -> bool:
    """Return whether rows start with aligned numbers, whatever separators come later."""
    first, *lines = _sample(head) or [""]
    if separator in first and not _ALIGNED_NUMBERS.match(first):
        return False  # the header is delimited, so the numbers are inside a cell
    return _is_usual([bool(_ALIGNED_NUMBERS.match(line)) for line in lines])


def find_gap(head: list[str]) -> re.Pattern[str] | None:
    """Return the pattern that splits the lines, or None if they may be one column of text."""
    lines = _sample(head)
    return next((gap for gap in (ANY_GAP, _WIDE_GAP) if _is_table(lines, gap)), None)


def _sample(head: list[str]) -> list[str]:
    return [line for line in head if line.strip() and not line.startswith("#")][:_SAMPLE_LINES]


def _is_usual(found: list[bool]) -> bool:
    return bool(found) and sum(found) >= _USUAL_SHARE * len(found)


def _is_table(lines: list[str], gap: re.Pattern[str]) -> bool:
    rows = [_cells(line, gap) for line in lines]
    width = usual_width(rows[1:])
    if width < 2 or not _is_usual([len(row) == width for row in rows[1:]]):
        return False
    first, body = rows[0], [row for row in rows[1:] if len(row) == width]
    # R and pandas leave the row names without a heading.
    has_row_names = len(first) == width - 1 > 1 and lines[0].startswith(('"', " "))
    if (len(first) != width and not has_row_names) or is_date(lines[-1].strip()):
        return False
    aligned = sum(bool(_ALIGNED.search(line)) for line in lines)
    if has_row_names or 2 * aligned > len(lines):
        return True
    # Single spaces also part the words of names and sentences, so numbers must show the columns.
    columns = list(zip(*body, strict=True))
    numeric = [j for j, cells in enumerate(columns) if _are_numbers(cells)]
    has_fixed_word = len(body) >= _MIN_ROWS and any(
        len(set(cells)) == 1 for j, cells in enumerate(columns) if j not in numeric
    )
    if any(not is_number(first[j]) for j in numeric):  # a header
        return width > _MAX_LABEL_WORDS or not has_fixed_word
    return len(numeric) > 1 and not has_fixed_word


def _are_numbers(cells: Iterable[str]) -> bool:
    return _is_usual([is_number(cell) for cell in cells if fold(cell) not in MISSING])
