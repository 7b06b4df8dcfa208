"""A fitted model with all that it needs to predict for a raw table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.config.params import BiasCheck, Decision
from fairfit.errors import UserError, some
from fairfit.metrics.costs import cost_metric
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.models.ensemble import Ensemble
from fairfit.predictor.novelty import NegativePrediction, OddRow, RowWarning, novelties, odd_rows
from fairfit.predictor.pairs import CorrelatedPairs, fit_pairs
from fairfit.preparation.plan import Plan, with_derived
from fairfit.selection.adjustment import Adjustment
from fairfit.selection.conformal import PredictionIntervals
from fairfit.tables.cells import Cells
from fairfit.tables.conventions import Conventions
from fairfit.tables.parsing import parse_cells
from fairfit.tables.profiles import Columns, Profile, as_floats, profile
from fairfit.tables.rows import Role
from fairfit.tables.schema import Column
from fairfit.tasks.regression import without_noise
from fairfit.tasks.task import Task

_BATCH_CELLS = 2_000_000
_PAIR_ROWS = 50_000
_PAIR_COLUMNS = 200


@dataclass(frozen=True)
class Performance:
    """What was measured at training, kept for those who have only the model file."""

    metric: str  # that the model was chosen by
    decision: Decision = field(default_factory=Decision)
    test: dict[str, float] = field(default_factory=dict)
    ranked_inputs: list[str] = field(default_factory=list)  # the most important first


@dataclass(frozen=True)
class Predictions:
    ids: pd.Series | None
    inputs: pd.DataFrame  # typed
    columns: dict[str, Any]
    warnings: list[RowWarning]

    def rows_of_role(self, *roles: Role) -> list[int]:
        return [w.row for w in self.warnings if isinstance(w, OddRow) and w.role in roles]


@dataclass(frozen=True)
class Predictor:
    plan: Plan
    ensemble: Ensemble
    threshold: float
    intervals: PredictionIntervals | None
    profiles: dict[str, Profile]  # of the inputs
    pairs: CorrelatedPairs
    performance: Performance
    adjustment: Adjustment | None = None
    bias_check: BiasCheck | None = None  # as in training

    @property
    def task(self) -> Task:
        return self.plan.task

    @property
    def cost(self) -> Metric | None:
        costs = self.performance.decision.costs
        return cost_metric(costs) if costs else None

    @property
    def metrics(self) -> list[Metric]:
        return self.task.metrics + ([self.cost] if self.cost else [])

    @property
    def headline(self) -> Metric:
        return self.cost or self.task.metric(self.performance.metric)

    @property
    def input_columns(self) -> dict[str, Column]:
        return {name: self.plan.columns[name] for name in self.plan.inputs}

    def predict(self, cells: Cells, conventions: Conventions) -> Predictions:
        """Return a prediction for every row. `conventions` knows the source's earlier batches."""
        plan, parsing = self.plan, self.input_columns
        if absent := [repr(name) for name in plan.inputs if name not in cells.frame]:
            raise UserError(f"The model needs {some(absent, 10)}, which the table lacks.")
        inputs, bad_cells = parse_cells(cells, parsing, conventions.formats(cells, parsing))
        rows = self.typical(1) if inputs.empty else inputs  # libraries refuse to predict for none
        table = dict(with_derived(rows, plan.derive).items())
        y_score = self._scores(table)
        target_kind = plan.columns[plan.target].kind
        columns = self.task.prediction_columns(y_score, self.threshold, target_kind)
        odd = odd_rows(cells, inputs, parsing, self.ensemble.vectorizer.levels)
        warnings = [*odd, *bad_cells, *novelties(table, self.profiles, self.pairs)]
        if self.intervals:
            bounds = self.intervals.around(y_score, table)
            columns["lower"], columns["upper"] = map(without_noise, bounds)
            if self.intervals.floor is not None:
                below = np.flatnonzero(y_score < self.intervals.floor).tolist()
                warnings += [NegativePrediction(row, plan.target) for row in below]
        if inputs.empty:
            columns, warnings = {name: each[:0] for name, each in columns.items()}, []
        return Predictions(cells.frame.get(plan.id), inputs, columns, warnings)

    def scores(self, table: pd.DataFrame) -> Array:
        """Return `y_score` for a table whose inputs are already typed."""
        return self._scores(with_derived(table, self.plan.derive))

    def _scores(self, table: Columns) -> Array:
        y_score = self.ensemble.scores(table, self.task)
        return self.adjustment.apply(y_score, table, self.task) if self.adjustment else y_score

    def outcomes(self, table: pd.DataFrame) -> Outcomes:
        y_true, sample_weight = self.plan.y(table), self.plan.sample_weight(table)
        return self.task.outcomes(y_true, self.scores(table), sample_weight, self.threshold)

    def perturbed_scores(
        self, table: pd.DataFrame, changes: Sequence[Mapping[str, Any]]
    ) -> Iterator[Array]:
        """Yield the table's scores under each change of some columns. They are scored in bulk."""
        n_rows, size = len(table), max(_BATCH_CELLS // max(table.size, 1), 1)
        for start in range(0, len(changes), size):
            batch = changes[start : start + size]
            repeated = np.tile(np.arange(n_rows), len(batch))
            stacked = {name: values.array.take(repeated) for name, values in table.items()}
            for number, change in enumerate(batch):
                for name, values in change.items():
                    if stacked[name].dtype.kind in "iu":
                        stacked[name] = stacked[name].astype(float)
                    stacked[name][number * n_rows : (number + 1) * n_rows] = values
            yield from np.split(self.scores(pd.DataFrame(stacked, copy=False)), len(batch))

    def typical(self, n_rows: int) -> pd.DataFrame:
        """Return made-up rows. The first is typical in every column; the others vary each apart."""
        cells = {}
        for position, (name, each) in enumerate(self.profiles.items(), 1):
            options = [each.typical, *each.examples()]
            cells[name] = [options[row * position % len(options)] for row in range(n_rows)]
        columns = {n: self.plan.columns[n].model_copy(update={"format": None}) for n in cells}
        return parse_cells(Cells(pd.DataFrame(cells, dtype="str")), columns, {})[0]


def build_predictor(
    table: pd.DataFrame,
    plan: Plan,
    ensemble: Ensemble,
    threshold: float,
    intervals: PredictionIntervals | None,
    performance: Performance,
) -> Predictor:
    """Return the predictor around an ensemble that was fitted on `table`."""
    profiles = {name: profile(table[name], plan.columns[name].kind) for name in plan.inputs}
    numbers = [name for name, each in profiles.items() if each.span][:_PAIR_COLUMNS]
    rows = sample_rows(len(table), _PAIR_ROWS)
    pairs = fit_pairs({name: as_floats(table[name])[rows] for name in numbers})
    return Predictor(plan, ensemble, threshold, intervals, profiles, pairs, performance)
