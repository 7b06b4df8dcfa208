"""Reading a file into a typed DataFrame."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Reading
from fairfit.report.reading import describe_note
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import Note, UnversionedUrl
from fairfit.tables.originals import Original, attach
from fairfit.tables.reading import type_cells


def read_table(path: str | Path, **settings: Any) -> pd.DataFrame:
    """Read a table in any supported form: a file, a folder of files or a URL.

    `settings` settle what the file leaves open: sheet, encoding, separator, header_row, columns,
    dates and decimal. Each line or cell that is left out is named in a warning.
    """
    reading, notes = checked(Reading, settings, "read_table"), list[Note]()
    typed = type_cells(read_cells(str(path), reading, notes), reading, keep_blank_rows=True)
    for note in notes + typed.all_notes():
        if not isinstance(note, UnversionedUrl):
            warnings.warn(describe_note(note), stacklevel=2)
    table = typed.table.reset_index(drop=True)
    frame = table.copy(deep=False)
    attach(frame, Original(typed.cells, reading, typed.columns, table))
    return frame
