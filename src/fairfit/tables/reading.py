"""Reading a file into a typed data frame, with no schema to go by."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.tables.drafting import typed_table
from fairfit.tables.ingestion import read_cells
from fairfit.tables.schema import Column


def read_table(path: str | Path, **settings: Any) -> pd.DataFrame:
    """Read a CSV, workbook, Parquet or JSON Lines file, a folder of them, or a URL.

    `settings` settle what the file leaves open: sheet, encoding, separator, header_row, columns,
    dates and decimal. Each line or cell that is left out is named in a warning.
    """
    notes: list[str] = []
    table, _ = read_typed(str(path), checked(Reading, settings, "read_table"), notes)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    blank = [name for name in table if table[name].isna().all()]
    return table.astype(dict.fromkeys(blank, float)).reset_index(drop=True)


def read_typed(
    source: str, reading: Reading, notes: list[str], settled: Mapping[str, Column] | None = None
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """The sound rows, typed, and each column's description. What is amiss is added to `notes`."""
    cells = read_cells(source, reading, notes, settled or ())
    if faults := [
        f"{file} line {line} {fault}" for file, line, fault in cells.frame.index[cells.faulty]
    ]:
        if len(faults) > len(cells.frame) / 2:
            raise UserError(
                f"Most rows do not fit the header: {some(faults, 2)}. Check `separator` and"
                " `header_row`."
            )
        notes.append(f"Rows left out: {some(faults)}.")
    table, columns, bad = typed_table(cells.sound(), reading, settled)
    if bad:
        lines = table.index.get_level_values("_line")
        faults = [f"line {lines[c.row]}, {c.column}: {c.value!r} {c.reason}" for c in bad]
        notes.append(f"Cells that cannot be read: {some(faults)}.")
    return table, columns
