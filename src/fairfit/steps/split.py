from typing import NamedTuple

import pandas as pd

from fairfit.config.params import Params
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.splitting import SplitIndices, SplitResult, split_rows
from fairfit.report.preparation import describe_split as describe

__all__ = ["SplitResult", "describe", "split"]


class SplitTables(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame
    indices: SplitIndices


def split(
    table: pd.DataFrame, cleaned: CleanResult, params: Params
) -> tuple[SplitTables, SplitResult]:
    indices, result = split_rows(table, cleaned.plan, params.split)
    train, test = (table.iloc[rows].reset_index(drop=True) for rows in indices)
    return SplitTables(train, test, indices), result
