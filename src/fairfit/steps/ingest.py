import hashlib

import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import say
from fairfit.files import Json
from fairfit.tables.ingestion import read_cells


def ingest(params: Params) -> tuple[pd.DataFrame, Json]:
    """The source's cells as they are written, each row with its file and line."""
    notes: list[str] = []
    cells = read_cells(params.ingest.source, params.ingest, notes)
    rows, columns = cells.frame.shape
    say("\n".join([f"Read {rows:,} rows of {columns:,} columns.", *notes]))
    return cells.frame, {"rows": rows, "semicolons": cells.semicolons, "notes": notes}


def checksum(path: str) -> str:
    """The MD5 by which dvc.lock knows this file: the version of the data."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
