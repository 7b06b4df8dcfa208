import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import user_errors
from fairfit.files import Json
from fairfit.preparation.cleaning import CleanResult, clean_table
from fairfit.preparation.grouping import with_earlier_groups
from fairfit.report.preparation import describe_cleaning as describe
from fairfit.report.preparation import describe_exclusion
from fairfit.tables.schema import Schema

__all__ = ["CleanResult", "clean", "describe", "details", "metrics"]


def clean(table: pd.DataFrame, schema: Schema, params: Params) -> tuple[pd.DataFrame, CleanResult]:
    """Return the usable rows with their derived columns, and the plan that later stages follow."""
    table, result = clean_table(table, schema.columns, params)
    if path := params.split.earlier:
        with user_errors(OSError, "split.earlier cannot be read. Run dvc pull"):
            table = with_earlier_groups(table, pd.read_parquet(path), result.plan, params.split)
    return table, result


def metrics(result: CleanResult) -> Json:
    return {"rows": result.n_rows, "features": len(result.plan.features)}


def details(result: CleanResult) -> Json:
    """Return the result, under an outline for people."""
    excluded = {name: describe_exclusion(each) for name, each in result.exclusions.items()}
    return {"features": list(result.plan.features), "excluded": excluded, **vars(result)}
