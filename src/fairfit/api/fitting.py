"""`fairfit.fit`: the guesses of `init` and the functions of the stages, with no files."""

import threading
import warnings
from collections import Counter
from dataclasses import replace
from typing import Any

import pandas as pd

from fairfit.api.arguments import SOURCE, params_of
from fairfit.api.run import Run
from fairfit.config.params import Params
from fairfit.errors import UserError, some
from fairfit.evaluation.outcome_tables import HeldOut, outcomes_from_table
from fairfit.preparation.guessing import guess_settings
from fairfit.report.results import RunResults
from fairfit.report.summary import surprises
from fairfit.serving.model import Model
from fairfit.steps.bias_check import bias_check
from fairfit.steps.clean import clean
from fairfit.steps.evaluate import evaluate
from fairfit.steps.finalize import finalize
from fairfit.steps.split import split
from fairfit.steps.train import train
from fairfit.steps.validate import require_few_rejected, validate
from fairfit.tables.cells import with_index_columns
from fairfit.tables.ingestion import frame_cells
from fairfit.tables.labels import as_label, column_names, tidy
from fairfit.tables.originals import original_of
from fairfit.tables.reading import TypedTable, type_cells
from fairfit.tables.results import IngestResult
from fairfit.tables.schema import Column, Schema

# A fit sets thread limits and warning filters for a while, and these belong to the process. Two
# threads that each set and restored them would leave them changed. One fit uses all cores anyway.
_ONE_AT_A_TIME = threading.RLock()


def fit(frame: pd.DataFrame, target: str, **sections: dict[str, Any] | None) -> Run:
    """Return a model of the column `target`, with the evidence about it.

    The keywords are sections of params.yaml, such as `train={"model": "boosting"}` or
    `split={"group": "customer"}`. What they leave out is guessed as `fairfit init` guesses it.
    """
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        run = _run_stages(frame, params_of(target, sections))
    for sentence in surprises(run.results):
        warnings.warn(sentence, stacklevel=2)
    return run


def _run_stages(frame: pd.DataFrame, given: Params) -> Run:
    whole = with_index_columns(frame)
    _require_distinct_names(list(whole.columns))
    cells = frame_cells(whole, SOURCE)
    typed = type_cells(cells, given.ingest, _declared_categories(whole))
    guesses = guess_settings(_as_first_read(typed, frame), given)
    params, schema = guesses.params, Schema(columns=guesses.columns)

    ingested = IngestResult(len(cells.frame), cells.frame.shape[1], dialects={}, notes=[])
    table, _, validated = validate(cells.frame, ingested, schema, None, params)
    require_few_rejected(validated, params, listed_in=None)
    table, cleaned = clean(table, schema, params)
    tables, split_result = split(table, cleaned, params)
    tested_model, cv_predictions, trained = train(tables.train, cleaned, params)
    test_predictions, evaluation = evaluate(
        tested_model, tables.train, cv_predictions, tables.test, params
    )
    predicted = [(tables.train, cv_predictions), (tables.test, test_predictions)]
    bias = bias_check(tested_model, predicted, params)
    final_model, finalized = finalize(tested_model, table, evaluation, params)

    results = RunResults(
        params,
        ingested,
        validated,
        cleaned,
        split_result,
        trained,
        evaluation,
        bias,
        finalized,
        table,
        tables.indices,
        HeldOut.from_table(cv_predictions),
        outcomes_from_table(test_predictions),
    )
    positions = table.index.get_level_values("_line")[tables.indices.test] - 1
    return Run(
        Model(final_model),
        Model(replace(tested_model, performance=final_model.performance)),
        results,
        guesses,
        cells.frame,
        frame.iloc[positions],
        tables.test,
    )


def _require_distinct_names(names: list[str]) -> None:
    """Such columns could be told apart only by position, which may differ at prediction."""
    counts = Counter(map(tidy, names))
    if alike := [repr(name) for name in names if tidy(name) and counts[tidy(name)] > 1]:
        raise UserError(f"The columns {some(alike)} have the same name. Rename one.")


def _declared_categories(frame: pd.DataFrame) -> dict[str, Column]:
    """Return the columns of numbers to which the caller gave the dtype `category`."""
    return {
        name: Column(kind="category", order=[*map(as_label, dtype.categories)] * dtype.ordered)
        for name, dtype in zip(column_names(list(frame.columns)), frame.dtypes, strict=True)
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf"
    }


def _as_first_read(typed: TypedTable, frame: pd.DataFrame) -> TypedTable:
    """Return the table with the units and formats that `read_table` found in its file, so that
    the model reads more files like that one."""
    read = original.columns if (original := original_of(frame)) else {}
    columns = {
        name: column.model_copy(update=read[name].parsing)
        if name in read
        and read[name].kind == column.kind
        and typed.cells.frame[name].dtype.kind in "iufM"
        else column
        for name, column in typed.columns.items()
    }
    return replace(typed, columns=columns)
