"""Finding the column names among titles, notes and data."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from fairfit import limits
from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.tables.cells import Record
from fairfit.tables.dates import is_date
from fairfit.tables.labels import fold, name_key
from fairfit.tables.numbers import MISSING, is_number

_SEARCHED_ROWS = 50
_SAMPLE_ROWS = 20
_SAMPLE_COLUMNS = 50
_MIN_ROWS = 3  # to recognize row names, or a row of units
_MAX_WIDTH_WEIGHT = 3  # rows vote on the width by their cells, so that titles count for less
_VALUE_SHARE = 0.7  # of a column's cells, for it to count as numbers or dates
_MAX_NAME_DIGITS = 8  # in a column name that is a number, such as a year


class NoHeaderError(UserError):
    """The first row of the table looks like data."""


@dataclass(frozen=True)
class Header:
    cells: list[str]  # as many as a row has; blank where a column has no name
    widths: frozenset[int]  # the numbers of cells that a well-formed row may have
    body: int  # the position of the first record after it
    units_line: int | None = None


def count_filled(cells: list[str]) -> int:
    """Return the number of cells that are not blank."""
    return sum(1 for cell in cells if cell.strip())


def usual_width(rows: list[list[str]]) -> int:
    """Return the number of cells in a row of the table; 0 if there are no rows."""
    widths = Counter(map(len, rows))
    votes = {width: found * min(width, _MAX_WIDTH_WEIGHT) for width, found in widths.items()}
    return max(votes, key=lambda width: (votes[width], width), default=0)


def find_header(head: list[Record], name: str, reading: Reading, known: Collection[str]) -> Header:
    """Return the header among the first records. `known` holds any names it should have."""
    rows = [record.cells for record in head if count_filled(record.cells)]
    if not rows:
        raise UserError(f"{name} is empty.")
    width = usual_width(rows)
    limits.refuse_past(limits.COLUMNS, width, f"{name}: columns")

    if reading.header_row == 0 or (reading.columns and reading.header_row is None):
        return _header_from_names(head, reading.columns, width, name)
    if reading.header_row:
        at = next((i for i, record in enumerate(head) if record.line >= reading.header_row), None)
        if at is None:
            raise UserError(f"{name}: header_row {reading.header_row} is past the top of the file.")
    else:
        at = _find_known_names(known, head)
        at = _guess_header_row(head, width, name) if at is None else at

    cells = reading.columns or head[at].cells
    body = [record.cells for record in head[at + 1 :] if len(record.cells) == width]
    if len(cells) == width - 1 > 1 and _has_row_names(body):
        cells = ["", *cells]
    elif count_filled(cells[width:]) or any(count_filled(row[len(cells) :]) for row in body):
        width = len(cells)
    n_named = max((j + 1 for j, cell in enumerate(cells) if cell.strip()), default=width)
    has_units = _is_units_row(head[at + 1 : at + 2], body[1 : 1 + _SAMPLE_ROWS])
    units_line = head[at + 1].line if has_units else None
    return Header(
        (cells + [""] * width)[:width], frozenset([width, len(cells), n_named]), at + 1, units_line
    )


def _is_units_row(first: list[Record], rest: list[list[str]]) -> bool:
    """Return whether the row under the header has words, such as kg, in numeric columns."""
    if not first or len(rest) < _MIN_ROWS or len(first[0].cells) != len(rest[0]):
        return False
    cells = first[0].cells
    typed = [
        j
        for j in range(min(len(cells), _SAMPLE_COLUMNS))
        if _mostly_values([row[j] for row in rest])
    ]
    present = [j for j, cell in enumerate(cells) if fold(cell) not in MISSING]
    words = [j for j in present if j in typed]
    recurs = any(row[j] == cells[j] for row in rest for j in present)
    enough = len(words) > 1 or (len(words) == len(present) == 1 and len(cells) > 2)
    return enough and not recurs and _has_no_values(cells, typed)


def _has_row_names(body: list[list[str]]) -> bool:
    """Return whether the first column holds row names, which R writes without a heading."""
    distinct = len({row[0] for row in body}) == len(body) >= _MIN_ROWS
    return distinct and any(row[-1].strip() for row in body)


def _header_from_names(head: list[Record], names: list[str], width: int, name: str) -> Header:
    if names and len(names) != width:
        raise UserError(f"{name} has {width} columns, but `columns` names {len(names)}.")
    first = next(i for i, record in enumerate(head) if count_filled(record.cells))
    repeats_them = [fold(cell) for cell in head[first].cells] == [fold(each) for each in names]
    return Header(names or [""] * width, frozenset([width]), first + repeats_them)


def _find_known_names(known: Collection[str], head: list[Record]) -> int | None:
    """Return the position of the row that holds most of the known names, or None."""
    wanted = {name_key(name) for name in known}
    found = [
        len(wanted.intersection(map(name_key, record.cells)))
        for record in head[:_SEARCHED_ROWS]
        if wanted
    ]
    return found.index(max(found)) if found and max(found) > len(wanted) / 2 else None


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell.strip())


def _guess_header_row(head: list[Record], width: int, name: str) -> int:
    """Return the position of the fullest row above the first row of data."""
    body = [
        record.cells for record in head if len(record.cells) == width and count_filled(record.cells)
    ]
    sample = body[len(body) // 2 :][:_SAMPLE_ROWS]
    used = [j for j in range(width) if any(row[j].strip() for row in body)]
    typed = [j for j in used if _mostly_values([row[j] for row in sample])][:_SAMPLE_COLUMNS]
    table = [
        i
        for i, record in enumerate(head)
        if 2 * count_filled(record.cells) > min(len(used), max(map(count_filled, sample)))
        or (len(record.cells) == width == 2 and record.cells[1].strip())
    ]

    def is_data(cells: list[str]) -> bool:
        present = [cells[j] for j in typed if j < len(cells) and fold(cells[j]) not in MISSING]
        return len(cells) == width and bool(present) and all(map(_is_value, present))

    def score(i: int) -> tuple[bool, int, bool]:
        cells, joined = head[i].cells, i + 1 in table
        return _has_no_values(cells, typed), count_filled(cells), joined

    # One line such as "Exported,2024-01-31" may look like data. Two in a row are.
    starts = [i for i in table if all(is_data(each.cells) for each in head[i : i + 2])]
    above = [i for i in table if starts and i < starts[0]][:_SEARCHED_ROWS]
    wide = [i for i in table if len(head[i].cells) >= width - 1]
    first = max(above, key=score) if above else (wide or table or [0])[0]
    if _looks_like_names(head[first].cells, [head[i].cells for i in table if i > first], typed):
        return first
    raise NoHeaderError(
        f"{name} seems to have no header: line {head[first].line} looks like data. Give the names "
        "with `columns` (--columns a,b,c), or set `header_row` (--header-row) to 0 for column_1, "
        f"column_2 and so on, or to {head[first].line} if that line does hold the names."
    )


def _has_no_values(cells: list[str], typed: list[int]) -> bool:
    """Return whether the row has no number or date in the `typed` columns."""
    return not any(_is_value(cells[j]) for j in typed if j < len(cells))


def _mostly_values(cells: list[str]) -> bool:
    present = [cell for cell in cells if fold(cell) not in MISSING]
    return sum(map(_is_value, present)) > _VALUE_SHARE * len(present)


def _looks_like_names(cells: list[str], below: list[list[str]], typed: list[int]) -> bool:
    """Return whether the cells could be column names.

    Names do not recur in their own columns, and numeric names are consecutive, as years are.
    """
    below = [row for row in below if len(row) == len(cells) and row != cells]
    words = [j for j, cell in enumerate(cells) if cell.strip() and not _is_value(cell)]
    recurring = sum(any(row[j] == cells[j] for row in below) for j in words)
    named = [j for j in typed if j in words and fold(cells[j]) not in MISSING]
    if _has_no_values(cells, typed):
        return bool(named) or 2 * recurring <= len(words)
    counted = [
        int(cell) for cell in cells if cell.strip().isdecimal() and len(cell) <= _MAX_NAME_DIGITS
    ]
    steps = {after - before for before, after in pairwise(counted)}
    return not recurring and (bool(named) or (steps == {1} and len(counted) >= len(typed)))
