"""What the stages `ingest` and `validate` record."""

from dataclasses import dataclass

from fairfit.tables.cells import Dialect
from fairfit.tables.notes import Note


@dataclass(frozen=True)
class IngestResult:
    n_rows: int
    n_columns: int
    dialects: dict[str, Dialect]
    notes: list[Note]
    md5: str | None = None  # of the saved cells, by which dvc.lock knows this version of the data


@dataclass(frozen=True)
class Rejection:
    """Rows that were rejected for one reason, with the first of them."""

    column: str  # empty where the whole row is at fault
    reason: str
    n_rows: int
    file: str
    line: int
    value: str


@dataclass(frozen=True)
class ValidateResult:
    n_rows: int  # without blank rows, notes and totals
    n_rejected: int
    commonest_rejections: list[Rejection]
    notes: list[Note]
