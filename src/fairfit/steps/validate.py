import runpy

import pandas as pd
import pandera.pandas as pa

from fairfit.config.params import Params
from fairfit.errors import UserError, say
from fairfit.files import Json
from fairfit.report.reading import describe_note
from fairfit.tables.cells import Cells
from fairfit.tables.schema import Schema
from fairfit.tables.validation import Validated, validate_cells
from fairfit.wording import count


def sentences(result: Validated) -> list[str]:
    return [describe_note(note) for note in result.notes]


def load_checks(path: str) -> pa.DataFrameSchema:
    """The pandera schema that the user's file calls `checks`."""
    checks = runpy.run_path(path).get("checks")
    if not isinstance(checks, pa.DataFrameSchema):
        raise UserError(f"{path} must set `checks` to a pandera DataFrameSchema.")
    return checks


def validate(
    cells: pd.DataFrame, ingested: Json, schema: Schema, checks: pa.DataFrameSchema, params: Params
) -> Validated:
    """Type the cells by the schema, and set aside the rows that break it or the user's checks."""
    result = validate_cells(Cells(cells, ingested["semicolons"]), schema, params.ingest, checks)
    notes = map(describe_note, result.notes[:10])
    say("\n".join([f"Accepted {len(result.table):,} of {count(len(cells))}.", *notes]))
    return result


def require_few_rejected(result: Validated, rows: int, params: Params, listed_in: str) -> int:
    """The number of rejected rows, if `validate.max_bad_rows` allows that many."""
    rejected, allowed = rows - len(result.table), params.validation.max_bad_rows
    if not rejected:
        return 0
    lines = [f"{count(rejected)} of {rows:,} set aside, all listed in {listed_in}:"]
    kinds = result.rejected.groupby(["column", "reason"], sort=False)
    for (column, reason), faults in sorted(kinds, key=lambda kind: -len(kind[1]))[:5]:
        first = faults.iloc[0]
        what = f"{column} {first['value'][:40]!r}" if column else "the row"
        lines.append(
            f"  {first['file']} line {first['line']}: {what} {reason} ({len(faults):,} like it)"
        )
    if rejected > allowed * rows:
        advice = (
            "Mend the file or schema.yaml (see `kind` and `missing`), or raise"
            " validate.max_bad_rows"
        )
        raise UserError("\n".join([*lines, f"That is more than {allowed:.1%}. {advice}."]))
    say("\n".join(lines))
    return rejected
