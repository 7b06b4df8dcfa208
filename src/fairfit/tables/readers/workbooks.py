"""One sheet of an xlsx, xls or ods file, as records of text cells."""

from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fairfit import limits
from fairfit.errors import UserError, nearest, some
from fairfit.tables.cells import Record, as_cell

_MIN_TABLE_ROWS = 4  # a shorter sheet beside others is taken for notes


def sheet_records(path: Path, name: str, sheet: str | None) -> list[Record]:
    """Return the rows of the named sheet, or else of the only one that holds a table."""
    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheet = sheet or _find_data_sheet(book, name)
        if sheet not in book.sheet_names:
            raise UserError(f"{name} has no sheet {sheet!r}. {nearest(sheet, book.sheet_names)}")
        grid = book.get_sheet_by_name(sheet, load_merged_cells=False)
        limits.refuse_past(limits.SHEET_CELLS, grid.height * grid.width, f"{name}: cells")
        rows = enumerate(grid.to_python(), (grid.start or (0, 0))[0] + 1)
    except CalamineError as error:
        raise UserError(f"{name} is not a readable workbook: {error}.") from None
    return [Record(line, [as_cell(value) for value in row]) for line, row in rows]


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
