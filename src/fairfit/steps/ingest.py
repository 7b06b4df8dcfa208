import hashlib

import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import say
from fairfit.files import Json
from fairfit.report.reading import describe_note
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import Note


def ingest(params: Params) -> tuple[pd.DataFrame, Json]:
    """The source's cells as they are written, each row with its file and line."""
    found: list[Note] = []
    cells = read_cells(params.ingest.source, params.ingest, found)
    notes = [describe_note(note) for note in found]
    rows, columns = cells.frame.shape
    say("\n".join([f"Read {rows:,} rows of {columns:,} columns.", *notes]))
    return cells.frame, {"rows": rows, "semicolons": cells.semicolons, "notes": notes}


def checksum(path: str) -> str:
    """The MD5 by which dvc.lock knows this file: the version of the data."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
