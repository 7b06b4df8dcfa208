"""Reading a file into a typed DataFrame."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Reading
from fairfit.report.reading import describe_note
from fairfit.tables.notes import Note
from fairfit.tables.reading import read_typed


def read_table(path: str | Path, **settings: Any) -> pd.DataFrame:
    """Read a CSV, workbook, Parquet or JSON Lines file, a folder of them, or a URL.

    `settings` settle what the file leaves open: sheet, encoding, separator, header_row, columns,
    dates and decimal. Each line or cell that is left out is named in a warning.
    """
    notes: list[Note] = []
    table, _ = read_typed(str(path), checked(Reading, settings, "read_table"), notes)
    for note in notes:
        warnings.warn(describe_note(note), stacklevel=2)
    blank = [name for name in table if table[name].isna().all()]
    return table.astype(dict.fromkeys(blank, float)).reset_index(drop=True)
