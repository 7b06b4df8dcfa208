"""Predicting for a file of any size, a batch at a time."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.predictor.drift import FileSummary
from fairfit.preparation.plan import Plan
from fairfit.report.predictions import describe_file
from fairfit.report.reading import describe_note
from fairfit.serving.model import Model
from fairfit.tables.cells import Cells
from fairfit.tables.conventions import Conventions
from fairfit.tables.ingestion import stream_cells
from fairfit.tables.notes import Note
from fairfit.tables.readers.header import NoHeaderError
from fairfit.tables.rows import Role


class FilePredictions:
    """Batches with one row out for each row in, in order."""

    def __init__(self, model: Model, source: str, reading: Reading, reasons: bool = False) -> None:
        self._model, self._source, self._reading, self._reasons = model, source, reading, reasons
        self._notes: list[Note] = []
        self._summary = FileSummary(model.predictor.profiles)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        predictor = self._model.predictor
        conventions = Conventions(self._reading)
        for cells in self._cells(predictor.plan):
            predictions = predictor.predict(cells, conventions)
            batch = self._model.to_frame(predictions, self._reasons)
            is_case = ~np.isin(np.arange(len(batch)), predictions.rows_of_role(*Role))
            self._summary.add(
                predictions.inputs[is_case], len(batch), (batch["warning"] != "").sum()
            )
            yield batch.reset_index(drop=True)
        if not self._summary.n_rows:
            raise UserError(f"{self._source} has a header but no rows.")

    def notes(self) -> list[str]:
        """Return what concerns the whole file, once it has been read."""
        return [*map(describe_note, self._notes), *describe_file(self._summary)]

    def _cells(self, plan: Plan) -> Iterator[Cells]:
        def read(names: list[str]) -> Iterator[Cells]:
            reading = self._reading.model_copy(update={"columns": names})
            return stream_cells(self._source, reading, self._notes, plan.read_columns)

        if not plan.headerless_columns or self._reading.columns:
            return read(self._reading.columns)
        # Trained on a file with no header: this one may have none either, and may lack the target.
        features = [name for name in plan.headerless_columns if name != plan.target]
        refusal: UserError = NoHeaderError(
            f"{self._source} must have the columns {some(features, 8)}."
        )
        for batches in map(read, ([], plan.headerless_columns, features)):
            try:
                first = next(batches)
            except UserError as error:
                refusal = error
                continue
            if set(plan.inputs) <= set(first.frame):
                return chain([first], batches)
        raise refusal


def as_submission(predictions: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    if plan.id is None:
        raise UserError(
            "--submission needs an id column. Set task.id in params.yaml, and run dvc repro."
        )
    if plan.id not in predictions:
        raise UserError(f"--submission needs the id column {plan.id!r}, which the table lacks.")
    return predictions[[plan.id, "prediction"]].set_axis([plan.id, plan.target], axis="columns")
