"""A model with all that it needs to answer for a raw table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.metrics.decisions import answers_of
from fairfit.metrics.scores import Outcomes
from fairfit.models.ensemble import Ensemble
from fairfit.models.ranges import Ranges
from fairfit.predictor.familiarity import Familiarity
from fairfit.predictor.reasons import reasons_for
from fairfit.predictor.row_warnings import warnings_by_row
from fairfit.preparation.plan import Plan, with_derived
from fairfit.tables.cells import Cells, from_frame, with_names
from fairfit.tables.conventions import with_formats
from fairfit.tables.parsing import BadCell, parse_cells
from fairfit.tables.profiles import Columns, Profile
from fairfit.tables.schema import Column

_AS_THE_FILE_SHOWS = Reading()


@dataclass(frozen=True)
class Record:
    """What was measured at training, kept for those who have only the model file."""

    metric: str
    test: dict[str, float] = field(default_factory=dict)
    importance: list[str] = field(default_factory=list)  # inputs, those that matter most first


@dataclass(frozen=True)
class Predictor:
    plan: Plan
    ensemble: Ensemble
    threshold: float
    ranges: Ranges | None
    familiarity: Familiarity
    profiles: dict[str, Profile]  # of the inputs
    last_dates: dict[str, float]  # in days since 1970
    record: Record

    def predict(self, frame: pd.DataFrame, *, reasons: bool = False) -> pd.DataFrame:
        """One row of predictions for each row of `frame`, with the same index.

        `reasons` adds the columns that pushed each prediction up and down.
        """
        if not isinstance(frame, pd.DataFrame):
            raise UserError(
                f"predict needs a pandas DataFrame, not a {type(frame).__name__}."
                " For a file, use fairfit.read_table."
            )
        cells = Cells(with_names(from_frame(frame), self.plan.read_columns))
        columns = self.formats(cells, _AS_THE_FILE_SHOWS)
        return self.predict_cells(cells.frame, columns, reasons)[0]

    def formats(
        self, cells: Cells, reading: Reading, known: Mapping[str, Column] | None = None
    ) -> dict[str, Column]:
        """How to parse the inputs in these cells. `known` is how earlier rows were parsed."""
        if absent := [repr(name) for name in self.plan.inputs if name not in cells.frame]:
            raise UserError(f"The model needs {some(absent, 10)}, which the table lacks.")
        return with_formats(
            cells, known or {n: self.plan.columns[n] for n in self.plan.inputs}, reading
        )

    def predict_cells(
        self, cells: pd.DataFrame, columns: Mapping[str, Column], reasons: bool = False
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The predictions, and the typed inputs that they were made from."""
        plan = self.plan
        table, bad = parse_cells(cells, columns)
        rows = self.typical(1) if table.empty else table  # libraries refuse to predict for none
        typed = dict(with_derived(rows, plan.derive).items())
        scores = self.ensemble.scores(typed)
        figures = self._figures(typed, scores)
        figures["warning"] = pd.array(self._warnings(typed, bad, scores), "str")
        if reasons:
            figures |= reasons_for(
                rows, self.typical(1), self.scores, self.threshold, self.record.importance
            )
        figures = {name: values[: len(table)] for name, values in figures.items()}
        if plan.id and plan.id in cells:
            figures = {plan.id + " (id)" * (plan.id in figures): cells[plan.id].array} | figures
        return pd.DataFrame(figures, cells.index), table

    def _figures(self, table: Columns, scores: Array) -> dict[str, Any]:
        if classes := self.plan.classes:
            chances = {f"proba_{c}": scores[:, classes.index(c)].round(12) for c in sorted(classes)}
            return {"prediction": self.plan.labels()[answers_of(scores, self.threshold)], **chances}
        figures = {"prediction": scores}
        if self.ranges:
            figures["lower"], figures["upper"] = self.ranges.around(scores, table)
        return {name: _rounded(amounts) for name, amounts in figures.items()}

    def _warnings(self, table: Columns, bad: list[BadCell], scores: Array) -> Array:
        found = [
            (
                each.row,
                each.column,
                f"{each.column}: {each.value[:40]!r} {each.reason}, so it counts as blank",
            )
            for each in bad
        ]
        found += self.familiarity.novelties(table)
        if self.ranges and self.ranges.floor is not None:
            target, below = self.plan.target, np.flatnonzero(scores < self.ranges.floor).tolist()
            found += [(row, target, f"{target} was never below zero in training") for row in below]
        return warnings_by_row(len(scores), found, self.familiarity.blanks(table))

    def scores(self, table: pd.DataFrame) -> Array:
        """Amounts or probabilities for a table whose inputs are already typed."""
        return self.ensemble.scores(with_derived(table, self.plan.derive))

    def outcomes(self, table: pd.DataFrame) -> Outcomes:
        scores = self.scores(table)
        return Outcomes(
            self.plan.truth(table),
            scores,
            answers_of(scores, self.threshold),
            self.plan.weights(table),
        )

    def typical(self, rows: int) -> pd.DataFrame:
        """Made-up rows. The first is typical in every column; the others vary each column apart."""
        cells = {}
        for position, (name, profile) in enumerate(self.profiles.items()):
            options = [profile.typical, *profile.examples()]
            cells[name] = [options[row * (position + 1) % len(options)] for row in range(rows)]
        columns = {
            name: self.plan.columns[name].model_copy(update={"format": None}) for name in cells
        }
        return parse_cells(pd.DataFrame(cells, dtype="str"), columns)[0]


def _rounded(amounts: Array) -> Array:
    """To twelve digits: the last bits depend on how many rows are multiplied at once."""
    scale = 10.0 ** (11 - np.floor(np.log10(np.abs(amounts).clip(1e-6))))
    rounded: Array = np.round(amounts * scale) / scale
    return rounded
