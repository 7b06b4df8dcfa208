"""One sheet of an xlsx, xls or ods file, as records of text cells."""

from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fairfit import limits
from fairfit.errors import UserError, nearest, some
from fairfit.tables.cells import Record, as_cell

type _Corners = tuple[tuple[int, int], tuple[int, int]]

_MIN_TABLE_ROWS = 4  # a shorter sheet beside others is taken for notes


def sheet_records(path: Path, name: str, sheet: str | None) -> list[Record]:
    """Return the rows of the named sheet, or else of the only one that holds a table."""
    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheet = sheet or _find_data_sheet(book, name)
        if sheet not in book.sheet_names:
            raise UserError(f"{name} has no sheet {sheet!r}. {nearest(sheet, book.sheet_names)}")
        grid, merges = _sheet_and_merges(book, sheet)
        limits.refuse_past(limits.SHEET_CELLS, grid.height * grid.width, f"{name}: cells")
        rows, (top, left) = grid.to_python(), grid.start or (0, 0)
    except CalamineError as error:
        raise UserError(f"{name} is not a readable workbook: {error}.") from None
    _fill_merged(
        rows,
        [(range(a - top, c - top + 1), range(b - left, d - left + 1)) for (a, b), (c, d) in merges],
    )
    return [Record(line, [*map(as_cell, row)]) for line, row in enumerate(rows, top + 1)]


def _sheet_and_merges(book: CalamineWorkbook, sheet: str) -> tuple[CalamineSheet, list[_Corners]]:
    try:
        grid = book.get_sheet_by_name(sheet, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(sheet, load_merged_cells=False), []
    return grid, grid.merged_cell_ranges


def _fill_merged(rows: list[list[Any]], merges: list[tuple[range, range]]) -> None:
    """Copy the value of each merged cell to the cells that it covers."""
    # Titles, group headings and notes are merged across too. Filled, they would pass for a header.
    typed = (i for i, row in enumerate(rows) if not all(isinstance(cell, str) for cell in row))
    first_data_row = next(typed, 1)
    for down, across in merges:
        if not (0 <= down.start < len(rows) and 0 <= across.start < len(rows[0])):
            continue  # it is blank, and outside the table
        value = rows[down.start][across.start]
        for row in rows[down.start : down.stop]:
            is_data = down.start >= first_data_row and any(
                cell != "" for j, cell in enumerate(row) if j not in across
            )
            for j in range(
                across.start, min(across.stop, len(row)) if is_data else across.start + 1
            ):
                row[j] = value


def _find_data_sheet(book: CalamineWorkbook, name: str) -> str:
    """Return the one sheet that is not hidden, empty or a few lines of notes."""
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if len(visible) == 1:
        return visible[0]
    grids = [book.get_sheet_by_name(sheet, load_merged_cells=False) for sheet in visible]
    filled = [grid for grid in grids if grid.height]
    tables = [
        grid.name
        for grid in filled
        if len(filled) == 1 or (grid.height >= _MIN_TABLE_ROWS and grid.width > 1)
    ]
    if len(tables) != 1:
        raise UserError(
            f"{name} has the sheets {some(visible)}. Choose one with `sheet` (--sheet)."
        )
    return tables[0]
