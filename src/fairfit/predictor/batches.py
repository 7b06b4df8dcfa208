"""Predicting for a file of any size, a batch at a time."""

from collections.abc import Iterator, Mapping
from itertools import chain

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.predictor.predictor import Predictor
from fairfit.tables.cells import Cells, with_columns
from fairfit.tables.header import NoHeaderError
from fairfit.tables.ingestion import stream_cells
from fairfit.tables.profiles import as_day, as_floats, drifted
from fairfit.tables.schema import Column
from fairfit.wording import count


def predict_source(
    predictor: Predictor, source: str, reading: Reading, notes: list[str], reasons: bool = False
) -> Iterator[pd.DataFrame]:
    """One row out for each row in, in order. What concerns the whole file is added to `notes`."""
    columns: Mapping[str, Column] | None = None
    tallies: dict[str, Array] = {}
    first_dates = dict.fromkeys(predictor.last_dates, np.inf)
    rows = warned = 0
    for cells in _cells(predictor, source, reading, notes):
        columns = predictor.formats(cells, reading, columns)
        predictions, table = predictor.predict_cells(cells.frame, columns, reasons)
        if cells.faulty.any():
            predictions = _without_guesses(predictions, cells.faulty)
        for name, profile in predictor.profiles.items():
            tallies[name] = tallies.get(name, 0) + profile.tally(table[name])
        for name, first in first_dates.items():
            first_dates[name] = np.fmin.reduce(as_floats(table[name]), initial=first)
        rows, warned = rows + len(table), warned + int((predictions["warning"] != "").sum())
        yield predictions.reset_index(drop=True)
    if not rows:
        raise UserError(f"{source} has a header but no rows.")

    notes.append(f"Predicted {count(rows)}, {warned:,} of them with a warning.")
    if moved := drifted(predictor.profiles, tallies):
        notes.append(f"Drifted from the training data: {some(list(moved), 8)}.")
    for name, last in predictor.last_dates.items():
        if last < first_dates[name] < np.inf:
            notes.append(
                f"Every row is dated after the training data, whose {name} ends on {as_day(last)}. "
                "The model knows nothing of what has changed since."
            )
            break


def _without_guesses(predictions: pd.DataFrame, faulty: Array) -> pd.DataFrame:
    """A row whose cells cannot be told apart keeps its place, and has only a warning."""
    whole = [name for name, dtype in predictions.dtypes.items() if dtype.kind in "ib"]
    predictions = with_columns(predictions, predictions[whole].convert_dtypes())
    predictions.loc[faulty] = None
    predictions.loc[faulty, "warning"] = [
        f"line {line} {fault}" for _, line, fault in predictions.index[faulty]
    ]
    return predictions


def _cells(
    predictor: Predictor, source: str, reading: Reading, notes: list[str]
) -> Iterator[Cells]:
    plan = predictor.plan
    known = plan.read_columns
    if not plan.unheaded or reading.columns:
        return stream_cells(source, reading, notes, known)
    # Trained on a file with no header: this one may have none either, and may lack the target.
    features = [name for name in plan.unheaded if name != plan.target]
    refusal: UserError = NoHeaderError(f"{source} must have the columns {some(features, 8)}.")
    for names in ([], plan.unheaded, features):
        batches = stream_cells(source, reading.model_copy(update={"columns": names}), notes, known)
        try:
            first = next(batches)
        except UserError as error:
            refusal = error
            continue
        if set(plan.inputs) <= set(first.frame):
            return chain([first], batches)
    raise refusal


def as_submission(predictions: pd.DataFrame, predictor: Predictor) -> pd.DataFrame:
    plan = predictor.plan
    if plan.id is None:
        raise UserError(
            "--submission needs an id column. Set task.id in params.yaml, and run dvc repro."
        )
    if plan.id not in predictions:
        raise UserError(f"--submission needs the id column {plan.id!r}, which the table lacks.")
    return predictions[[plan.id, "prediction"]].set_axis([plan.id, plan.target], axis="columns")
