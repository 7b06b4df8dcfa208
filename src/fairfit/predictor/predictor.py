"""A fitted model with all that it needs to predict for a raw table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.config.params import BiasCheck, Decision
from fairfit.errors import UserError, some
from fairfit.metrics.costs import cost_metric
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.models.ensemble import Ensemble
from fairfit.predictor.joint import JointModel, fit_joint, typical_joint
from fairfit.predictor.marginals import Marginal
from fairfit.predictor.novelty import (
    NegativePrediction,
    OddRow,
    RowWarning,
    novelties,
    odd_rows,
    unknown_inputs,
)
from fairfit.predictor.pairs import CorrelatedPairs, fit_pairs
from fairfit.predictor.partial import (
    BATCH_CELLS,
    completions,
    draws_needed,
    mixture_interval,
    patterns,
    unknown_cells,
)
from fairfit.predictor.record import TrainingRecord
from fairfit.predictor.stand_ins import fit_stand_ins
from fairfit.preparation.plan import Plan, with_derived
from fairfit.selection.adjustment import Adjustment
from fairfit.selection.conformal import PredictionIntervals
from fairfit.tables.cells import Cells, with_columns
from fairfit.tables.conventions import Conventions
from fairfit.tables.parsing import parse_cells
from fairfit.tables.profiles import Columns, Profile, as_floats, profile
from fairfit.tables.rows import Role
from fairfit.tables.schema import Column
from fairfit.tasks.regression import without_noise
from fairfit.tasks.task import Task

_MIN_AVERAGED = 128  # draws
_PAIR_ROWS = 50_000
_PAIR_COLUMNS = 200


@dataclass(frozen=True)
class Performance:
    """What was measured at training, kept for those who have only the model file."""

    metric: str  # that the model was chosen by
    decision: Decision = field(default_factory=Decision)
    test: dict[str, float] = field(default_factory=dict)
    ranked_inputs: list[str] = field(default_factory=list)  # the most important first
    importance: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Predictions:
    ids: pd.Series | None
    inputs: pd.DataFrame  # typed
    unknown: Array  # by row and input
    columns: dict[str, Any]
    warnings: list[RowWarning]

    @property
    def empty_rows(self) -> list[int]:
        """The rows that get no prediction."""
        return self.rows_of_role(Role.BLANK, Role.HEADER, Role.MALFORMED)

    def rows_of_role(self, *roles: Role) -> list[int]:
        return [w.row for w in self.warnings if isinstance(w, OddRow) and w.role in roles]


class Expected(NamedTuple):
    y_score: Array
    bounds: list[Array]  # the lower and the upper, where they are asked for and there are any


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
    joint: JointModel | None = None  # files of format 1 have none
    record: TrainingRecord | None = None  # of a final model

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

    @property
    def ranked_inputs(self) -> list[str]:
        return self.performance.ranked_inputs or self.plan.inputs

    @cached_property
    def joint_or_typical(self) -> JointModel:
        kinds = {name: each.kind for name, each in self.profiles.items()}
        return self.joint or typical_joint(self.typical(1), kinds)

    @cached_property
    def n_draws(self) -> int:
        return draws_needed(self.joint_or_typical, self.performance.importance)

    def predict(self, cells: Cells, conventions: Conventions, partial: bool = False) -> Predictions:
        """Return a prediction for every row. `conventions` knows the source's earlier batches."""
        plan, parsing = self.plan, self.input_columns
        absent = [name for name in plan.inputs if name not in cells.frame]
        if absent and (not partial or absent == plan.inputs):
            lacking = some([repr(name) for name in self.ranked_inputs if name in absent], 10)
            advice = " To take them as unknown, use `partial` (--partial)." * (
                absent != plan.inputs
            )
            raise UserError(f"The model needs {lacking}, which the table lacks.{advice}")
        whole = cells.with_frame(with_columns(cells.frame, dict.fromkeys(absent, "")))
        inputs, bad_cells = parse_cells(whole, parsing, conventions.formats(whole, parsing))
        rows = self.typical(1) if inputs.empty else inputs  # libraries refuse to predict for none
        table = dict(rows.items())
        unknown = unknown_cells(table, self.profiles, absent if partial else None)
        y_score, bounds = self.expected(rows, unknown, with_intervals=True)
        target_kind = plan.columns[plan.target].kind
        columns = self.task.prediction_columns(y_score, self.threshold, target_kind)
        columns |= zip(("lower", "upper"), map(without_noise, bounds), strict=False)
        given = {name: each for name, each in parsing.items() if name not in absent}
        odd = odd_rows(cells, inputs[list(given)], given, self.ensemble.vectorizer.levels)
        novel = novelties(table, self.profiles, self.pairs, self.ensemble.recipe.time)
        warnings = [*odd, *bad_cells, *novel]
        warnings += unknown_inputs(unknown, plan.inputs, self.ranked_inputs, bool(self.joint))
        if self.intervals and self.intervals.floor is not None:
            below = np.flatnonzero(y_score < self.intervals.floor).tolist()
            warnings += [NegativePrediction(row, plan.target) for row in below]
        if inputs.empty:
            columns, warnings = {name: each[:0] for name, each in columns.items()}, []
        ids = cells.frame.get(plan.id)
        return Predictions(ids, inputs, unknown[: len(inputs)], columns, warnings)

    def expected(
        self, table: pd.DataFrame, unknown: Array, with_intervals: bool = False
    ) -> Expected:
        """Return the scores of typed rows, averaged over what their unknown inputs could be."""
        intervals = self.intervals if with_intervals else None

        def as_given(rows: pd.DataFrame) -> list[Array]:
            columns = dict(with_derived(rows, self.plan.derive).items())
            y_score = self._scores(columns)
            return [y_score, *(intervals.around(y_score, columns) if intervals else ())]

        found, partly = as_given(table), np.flatnonzero(unknown.any(axis=1))
        n_draws = max(self.n_draws, _MIN_AVERAGED) if len(partly) else 1
        for rows, known in patterns(unknown[partly], n_draws * unknown.shape[1]):
            inputs = table.iloc[partly[rows]][self.plan.inputs]
            drawn = as_given(completions(self.joint_or_typical, inputs, known, n_draws))
            y_score, *ends = (each.reshape(-1, len(rows), *each.shape[1:]) for each in drawn)
            ends = mixture_interval(y_score, ends, intervals.level) if intervals else []
            for whole, own in zip(found, [y_score.mean(axis=0), *ends], strict=True):
                whole[partly[rows]] = own
        return Expected(found[0], found[1:])

    def scores(self, table: pd.DataFrame) -> Array:
        """Return `y_score` for a table whose inputs are already typed."""
        return self._scores(with_derived(table, self.plan.derive))

    def text_scores(
        self, column: str, texts: Sequence[str | None], rows: pd.DataFrame | None = None
    ) -> Array:
        """Return the scores of the texts, beside `rows` in turn or else typical values."""
        rows = self.typical(1) if rows is None else rows
        repeated = rows.iloc[np.arange(len(texts)) % len(rows)].reset_index(drop=True)
        return self.scores(with_columns(repeated, {column: pd.array(texts, "str")}))

    def _scores(self, table: Columns) -> Array:
        y_score = self.ensemble.scores(table, self.task)
        return self.adjustment.apply(y_score, table, self.task) if self.adjustment else y_score

    def outcomes(self, table: pd.DataFrame) -> Outcomes:
        y_true, sample_weight = self.plan.y(table), self.plan.sample_weight(table)
        y_score = self.expected(table, unknown_cells(table, self.profiles)).y_score
        return self.task.outcomes(y_true, y_score, sample_weight, self.threshold)

    def perturbed_scores(
        self, table: pd.DataFrame, changes: Sequence[Mapping[str, Any]]
    ) -> Iterator[Array]:
        """Yield the table's scores under each change of some columns. They are scored in bulk."""
        n_rows, size = len(table), max(BATCH_CELLS // max(table.size, 1), 1)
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
    predictor = Predictor(plan, ensemble, threshold, intervals, profiles, pairs, performance)

    def stand_ins(texts: pd.Series) -> tuple[Marginal, Array]:
        vocabulary = ensemble.vectorizer.vocabularies.get(texts.name)
        words = set(vocabulary.word_ngrams if vocabulary else ())
        return fit_stand_ins(texts, words, lambda own: predictor.text_scores(texts.name, own))

    kinds = {name: each.kind for name, each in profiles.items()}
    targets = plan.task.target_columns(plan.y(table))
    joint = fit_joint(table, kinds, targets, performance.ranked_inputs, stand_ins)
    return replace(predictor, joint=joint)
