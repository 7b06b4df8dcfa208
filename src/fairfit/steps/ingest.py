from dataclasses import replace

import pandas as pd

from fairfit.config.params import Params
from fairfit.files import file_md5
from fairfit.report.reading import describe_ingest as describe
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import Note
from fairfit.tables.results import IngestResult

__all__ = ["IngestResult", "describe", "ingest", "with_checksum"]


def ingest(params: Params) -> tuple[pd.DataFrame, IngestResult]:
    """Return the source's cells as they are written, each row with its file and line."""
    notes: list[Note] = []
    cells = read_cells(params.ingest.source, params.ingest, notes)
    return cells.frame, IngestResult(
        len(cells.frame), cells.frame.shape[1], dict(cells.dialects), notes
    )


def with_checksum(result: IngestResult, path: str) -> IngestResult:
    return replace(result, md5=file_md5(path))
