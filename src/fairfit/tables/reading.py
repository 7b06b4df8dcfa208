"""From cells to the typed rows that hold a case. Every reader of a whole table goes this way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.tables.cells import Cells, with_names
from fairfit.tables.conventions import Conventions
from fairfit.tables.kinds import guess_column
from fairfit.tables.notes import (
    MAX_EXAMPLES,
    CellExample,
    MalformedRows,
    NonDataRows,
    Note,
    RowExample,
    UnparsedCells,
)
from fairfit.tables.parsing import BadCell, parse_cells
from fairfit.tables.rows import Role, row_roles
from fairfit.tables.schema import Column
from fairfit.tables.totals import find_totals

_MAX_MALFORMED_SHARE = 0.5  # above this, the separator or the header is probably wrong


@dataclass(frozen=True)
class TypedTable:
    table: pd.DataFrame
    columns: dict[str, Column]
    cells: Cells  # of the rows in `table`
    bad: list[BadCell]  # which are missing in `table`
    malformed: list[RowExample]
    notes: list[Note]  # on the other rows that were left out, and on the guesses

    def all_notes(self) -> list[Note]:
        malformed = MalformedRows(self.malformed[:MAX_EXAMPLES], len(self.malformed))
        return [*self.notes, *[malformed] * bool(self.malformed), *self.unparsed_notes(self.bad)]

    def unparsed_notes(self, bad: list[BadCell]) -> Iterator[UnparsedCells]:
        by_column = defaultdict(list)
        for cell in bad:
            by_column[cell.column].append(cell)
        for name, cells in by_column.items():
            firsts = list({each.value: each for each in reversed(cells)}.values())
            examples = sorted(firsts, key=lambda each: each.row)[:MAX_EXAMPLES]
            places = [CellExample(*self.place(c.row), c.value, c.reason) for c in examples]
            yield UnparsedCells(name, places, len(cells))

    def without_cells(self) -> Self:
        """Return it with the cells let go, since they take more memory than the table."""
        return replace(self, cells=Cells(pd.DataFrame()))

    def place(self, row: int) -> tuple[str, int]:
        """Return a row's file and line."""
        file, line, _ = self.table.index[row]
        return file, int(line)


def type_cells(
    cells: Cells,
    reading: Reading,
    known: Mapping[str, Column] | None = None,
    *,
    only_known: bool = False,
    keep_blank_rows: bool = False,
) -> TypedTable:
    """Return the typed table, guessing how to read the columns that are not `known`."""
    known = known or {}
    cells = cells.with_frame(with_names(cells.frame, known))
    roles = row_roles(cells)
    if keep_blank_rows:
        codes, faults = cells.faults()
        roles[(roles == Role.BLANK) & (np.array(faults) == "")[codes]] = Role.DATA
    index, is_malformed = cells.frame.index, roles == Role.MALFORMED
    malformed = [RowExample(file, int(line), fault) for file, line, fault in index[is_malformed]]
    _require_rows(malformed, int((roles == Role.DATA).sum()))

    typed = _parse(cells, roles, reading, known, only_known)
    if (totals := find_totals(typed.cells, typed.table, typed.columns)).any():
        roles[np.flatnonzero(roles == Role.DATA)[totals]] = Role.TOTAL
        typed = _parse(cells, roles, reading, known, only_known)  # they may have swayed a guess
    return replace(typed, malformed=malformed, notes=[*_left_out(index, roles), *typed.notes])


def _require_rows(malformed: list[RowExample], n_sound: int) -> None:
    if len(malformed) > _MAX_MALFORMED_SHARE * (len(malformed) + n_sound):
        faults = [f"{row.file} line {row.line} {row.reason}" for row in malformed]
        raise UserError(
            f"Most rows do not fit the header: {some(faults, 2)}. Check `separator` and"
            " `header_row`."
        )
    if not n_sound:
        raise UserError("The table has a header but no rows.")


def _parse(
    cells: Cells, roles: Array, reading: Reading, known: Mapping[str, Column], only_known: bool
) -> TypedTable:
    if roles.any():
        cells = cells.with_frame(cells.frame[roles == Role.DATA])
    notes: list[Note] = []
    names = known if only_known else cells.frame.columns
    columns = {name: known.get(name) or guess_column(cells.frame[name], notes) for name in names}
    conventions = Conventions(reading)
    table, bad = parse_cells(cells, columns, conventions.formats(cells, columns))
    columns = conventions.recorded(columns)
    for name in {cell.column for cell in bad} - known.keys():
        columns[name] = columns[name].model_copy(update={"unparsed": "blank"})
    return TypedTable(table, columns, cells, bad, [], notes)


def _left_out(index: pd.MultiIndex, roles: Array) -> Iterator[NonDataRows]:
    for role in (Role.BLANK, Role.HEADER, Role.NOTE, Role.TOTAL):
        lines = defaultdict(list)
        for file, line, _ in index[roles == role]:
            lines[file].append(int(line))
        for file, own in lines.items():
            yield NonDataRows(file, role.name.lower(), own[:MAX_EXAMPLES], len(own))
