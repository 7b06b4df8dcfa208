"""Reading a table and inferring the types of its columns."""

from collections.abc import Mapping

import pandas as pd

from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.tables.cells import Cells
from fairfit.tables.drafting import typed_table
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import (
    MAX_EXAMPLES,
    CellExample,
    MalformedRows,
    Note,
    RowExample,
    UnparsedCells,
)
from fairfit.tables.schema import Column

_MAX_MALFORMED_SHARE = 0.5  # above this, the separator or the header is probably wrong


def read_typed(
    source: str, reading: Reading, notes: list[Note], settled: Mapping[str, Column] | None = None
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """Read the source, and return its typed table and columns as `type_cells` does."""
    return type_cells(read_cells(source, reading, notes, settled or ()), reading, notes, settled)


def type_cells(
    cells: Cells, reading: Reading, notes: list[Note], settled: Mapping[str, Column] | None = None
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """Return the typed table and its columns, inferring those that are not in `settled`.

    Malformed rows are dropped and unparsable cells become missing. Both are added to `notes`.
    """
    malformed = cells.frame.index[cells.faulty]
    if len(malformed) > _MAX_MALFORMED_SHARE * len(cells.frame):
        faults = [f"{file} line {line} {fault}" for file, line, fault in malformed]
        raise UserError(
            f"Most rows do not fit the header: {some(faults, 2)}. Check `separator` and"
            " `header_row`."
        )
    if len(malformed):
        rows = [RowExample(file, int(line), why) for file, line, why in malformed[:MAX_EXAMPLES]]
        notes.append(MalformedRows(rows, len(malformed)))
    table, columns, bad = typed_table(cells.sound(), reading, settled)
    if bad:
        lines = table.index.get_level_values("_line")
        examples = [
            CellExample(int(lines[cell.row]), cell.column, cell.value, cell.reason)
            for cell in bad[:MAX_EXAMPLES]
        ]
        notes.append(UnparsedCells(examples, len(bad)))
    return table, columns
