"""The schema's rules and the user's own checks, run by pandera."""

from collections.abc import Mapping
from copy import deepcopy

import pandas as pd
import pandera.pandas as pa

from fairfit.errors import UserError
from fairfit.tables.labels import as_label
from fairfit.tables.parsing import BadCell, parse_values
from fairfit.tables.schema import Column


def broken_rules(
    table: pd.DataFrame, columns: Mapping[str, Column], own_checks: pa.DataFrameSchema | None
) -> list[BadCell]:
    schemas = filter(None, [to_pandera(columns), own_checks and _reporting_all(own_checks)])
    return [cell for checks in schemas for cell in _failures(checks, table)]


def _reporting_all(checks: pa.DataFrameSchema) -> pa.DataFrameSchema:
    """Return a copy without the options by which pandera keeps failures to itself."""
    checks = deepcopy(checks)
    levels = getattr(checks.index, "indexes", [])
    for part in filter(None, [checks, *checks.columns.values(), checks.index, *levels]):
        part.drop_invalid_rows = False
        for check in part.checks:
            check.n_failure_cases = None
    return checks


def to_pandera(columns: Mapping[str, Column]) -> pa.DataFrameSchema:
    """Return the user's rules as a pandera schema over the typed table."""
    return pa.DataFrameSchema(
        {
            name: pa.Column(
                checks=_checks(column),
                nullable=not column.required,
                unique=column.unique,
                report_duplicates="exclude_first",
            )
            for name, column in columns.items()
        }
    )


def _checks(column: Column) -> list[pa.Check]:
    checks = []
    if column.min is not None:
        low = parse_values([column.min], column)[0]
        checks.append(pa.Check.ge(low, error=f"is below the min of {column.min}"))
    if column.max is not None:
        high = parse_values([column.max], column)[0]
        checks.append(pa.Check.le(high, error=f"is above the max of {column.max}"))
    if column.allowed:
        allowed = parse_values(column.allowed, column)
        checks.append(pa.Check.isin(list(allowed), error="is not among the allowed values"))
    return checks


def _failures(checks: pa.DataFrameSchema, table: pd.DataFrame) -> list[BadCell]:
    """Return the cells that fail the checks. Raise if a check on the whole table fails."""
    try:
        checks.validate(table.copy(deep=False), lazy=True, inplace=True)  # or it copies every cell
    except pa.errors.SchemaErrors as errors:
        cases = errors.failure_cases.astype(object)
    else:
        return []
    for case in cases[cases["index"].isna()].itertuples():
        raise UserError(f"The table fails the check {case.check} of checks.py: {case.failure_case}")
    # A check on whole rows is reported once for each of their columns.
    whole_row = cases["schema_context"] == "DataFrameSchema"
    cases.loc[whole_row, ["column", "failure_case"]] = ""
    reasons = {"not_nullable": "is blank, but required", "field_uniqueness": "is not unique"}
    return [
        BadCell(
            int(case.index),
            case.column,
            "" if pd.isna(case.failure_case) else as_label(case.failure_case),
            reasons.get(case.check, str(case.check)),
        )
        for case in cases.drop_duplicates(["index", "column", "check"]).itertuples(index=False)
        if case.check != "field_uniqueness" or pd.notna(case.failure_case)
    ]
