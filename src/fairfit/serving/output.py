"""Predictions as the table that a user gets."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairfit.predictor.neighbours import Neighbours
from fairfit.predictor.predictor import Predictions, Predictor
from fairfit.predictor.reasons import Reason, reasons_for
from fairfit.report.predictions import describe_reason, row_names, warning_column
from fairfit.tables.rows import is_filled


@dataclass(frozen=True)
class Options:
    reasons: bool = False
    partial: bool = False
    n_similar: int = 0
    past: pd.DataFrame | None = None  # the rows among which to look for similar ones
    own_columns: bool = False  # a file's own columns come first


def as_frame(predictor: Predictor, predictions: Predictions, options: Options) -> pd.DataFrame:
    inputs, columns, empty = predictions.inputs, dict(predictions.columns), predictions.empty_rows
    warnings = {"warning": pd.array(warning_column(len(inputs), predictions.warnings), "str")}
    columns |= warnings
    if options.reasons:
        found = reasons_for(predictor, inputs, predictions.unknown)
        columns["pushed_up"] = ["; ".join(in_words(each.up, predictor)) for each in found]
        columns["pushed_down"] = ["; ".join(in_words(each.down, predictor)) for each in found]
    if options.past is not None:
        columns |= _similar(predictor, predictions, options.past, options.n_similar)
    if empty:
        columns = {name: _blanked(each, empty) for name, each in columns.items()} | warnings
    if (name := predictor.plan.id) and predictions.ids is not None and not options.own_columns:
        ids = predictions.ids.mask(~is_filled(predictions.ids)) if empty else predictions.ids
        columns = {name + " (id)" * (name in columns): ids.array} | columns
    return pd.DataFrame(columns, inputs.index)


def in_words(reasons: list[Reason], predictor: Predictor) -> list[str]:
    return [describe_reason(each, predictor.task.is_classifier) for each in reasons]


def _similar(
    predictor: Predictor, predictions: Predictions, past: pd.DataFrame, n_similar: int
) -> dict[str, Any]:
    plan, columns = predictor.plan, {}
    found = Neighbours(predictor, past).nearest(predictions.inputs, predictions.unknown, n_similar)
    for number, rows in enumerate(found.T, 1):
        columns[f"similar_{number}"] = pd.array(row_names(past.iloc[rows], plan.id), "str")
        columns[f"similar_{number}_{plan.target}"] = past[plan.target].array.take(rows)
    return columns


def _blanked(values: Any, rows: list[int]) -> Any:
    """Return the values with none in these rows. Whole numbers and booleans stay what they are."""
    column = pd.Series(values)
    column = column.convert_dtypes() if column.dtype.kind in "ib" else column.copy()
    column.iloc[rows] = None
    return column.array
