"""Predicting for a file of any size, a batch at a time."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.predictor.drift import FileSummary
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.plan import Plan
from fairfit.report.predictions import describe_count, describe_file
from fairfit.report.reading import describe_note
from fairfit.serving.output import Options, as_frame
from fairfit.tables.cells import Cells
from fairfit.tables.conventions import Conventions
from fairfit.tables.ingestion import stream_cells
from fairfit.tables.labels import column_names
from fairfit.tables.notes import Note
from fairfit.tables.readers.header import NoHeaderError
from fairfit.tables.rows import Role


class FilePredictions:
    """Batches with one row out for each row in, in order."""

    def __init__(
        self, predictor: Predictor, source: str, reading: Reading, options: Options
    ) -> None:
        self._predictor, self._source, self._reading = predictor, source, reading
        self._options = options
        self._notes: list[Note] = []
        self._summary = FileSummary(predictor.profiles)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        predictor, options = self._predictor, self._options
        conventions = Conventions(self._reading)
        for cells in self._cells(predictor.plan):
            predictions = predictor.predict(cells, conventions, options.partial)
            batch = as_frame(predictor, predictions, options)
            is_case = ~np.isin(np.arange(len(batch)), predictions.rows_of_role(*Role))
            given = predictions.inputs.loc[is_case, ~predictions.unknown.all(axis=0)]
            self._summary.add(given, len(batch), (batch["warning"] != "").sum())
            if options.own_columns:
                names = column_names([*batch.columns, *cells.frame.columns])[batch.shape[1] :]
                own = cells.frame.set_axis(names, axis="columns").reset_index(drop=True)
                batch = pd.concat([own, batch.reset_index(drop=True)], axis="columns")
            yield batch.reset_index(drop=True)
        if not self._summary.n_rows:
            raise UserError(f"{self._source} has a header but no rows.")

    def notes(self) -> list[str]:
        """Return what concerns the whole file, once it has been read."""
        return [*map(describe_note, self._notes), *describe_file(self._summary)]

    def count(self) -> str:
        return describe_count(self._summary)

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
            if self._has_enough(set(first.frame), set(plan.inputs)):
                return chain([first], batches)
        raise refusal

    def _has_enough(self, names: set[str], inputs: set[str]) -> bool:
        return bool(names & inputs) if self._options.partial else names >= inputs


def as_submission(predictions: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    if plan.id is None:
        raise UserError(
            "--submission needs an id column. Set task.id in params.yaml, and run dvc repro."
        )
    if plan.id not in predictions:
        raise UserError(f"--submission needs the id column {plan.id!r}, which the table lacks.")
    return predictions[[plan.id, "prediction"]].set_axis([plan.id, plan.target], axis="columns")
