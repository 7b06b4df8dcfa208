import runpy
from typing import TYPE_CHECKING

import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import UserError
from fairfit.files import Json
from fairfit.report.reading import describe_rejections, describe_validation
from fairfit.tables.cells import Cells
from fairfit.tables.results import IngestResult, Rejection, ValidateResult
from fairfit.tables.schema import Schema
from fairfit.tables.validation import validate_cells

if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema

__all__ = [
    "ValidateResult",
    "describe",
    "load_checks",
    "metrics",
    "require_few_rejected",
    "validate",
]

_SHOWN_REJECTIONS = 5


def load_checks(path: str) -> DataFrameSchema:
    """Return the pandera schema that the user's file calls `checks`."""
    from pandera.pandas import DataFrameSchema

    checks = runpy.run_path(path).get("checks")
    if not isinstance(checks, DataFrameSchema):
        raise UserError(f"{path} must set `checks` to a pandera DataFrameSchema.")
    return checks


def validate(
    cells: pd.DataFrame,
    ingested: IngestResult,
    schema: Schema,
    checks: DataFrameSchema | None,
    params: Params,
) -> tuple[pd.DataFrame, pd.DataFrame, ValidateResult]:
    """Return the typed rows that meet the schema and the checks, and a list of all faults."""
    found = validate_cells(Cells(cells, ingested.dialects), schema, params.ingest, checks)
    kinds = [faults for _, faults in found.rejected.groupby(["column", "reason"], sort=False)]
    commonest = [
        Rejection(n_rows=len(faults), **faults.head(1).to_dict("records")[0])
        for faults in sorted(kinds, key=len, reverse=True)[:_SHOWN_REJECTIONS]
    ]
    n_rows = len(found.table) + found.n_rejected
    blanked = found.blanked.assign(
        reason=[f"{each}, so it counts as blank" for each in found.blanked["reason"]]
    )
    faults = pd.concat([found.rejected, blanked], ignore_index=True)
    return found.table, faults, ValidateResult(n_rows, found.n_rejected, commonest, found.notes)


def require_few_rejected(result: ValidateResult, params: Params, listed_in: str | None) -> None:
    if result.n_rejected > (allowed := params.validation.max_bad_rows) * result.n_rows:
        mend = "the file or schema.yaml (see `kind` and `missing`)" if listed_in else "the table"
        raise UserError(
            f"{describe_rejections(result, listed_in)}\nThat is more than {allowed:.1%}. Mend"
            f" {mend}, or raise validate.max_bad_rows."
        )


def metrics(result: ValidateResult) -> Json:
    return {"rows": result.n_rows, "rejected": result.n_rejected}


def describe(result: ValidateResult, listed_in: str) -> str:
    rejections = [describe_rejections(result, listed_in)] if result.n_rejected else []
    return "\n".join([describe_validation(result), *rejections])
