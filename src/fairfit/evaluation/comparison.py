"""Two versions of a model, scored on the same rows, none of which either has trained on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import Array, Real
from fairfit.config.documents import updated
from fairfit.config.params import Params
from fairfit.errors import AnotherTaskError, UserError, some
from fairfit.metrics.decisions import decision_metrics
from fairfit.metrics.intervals import Estimate, Verdict, bootstrap, paired_difference, verdict_on
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.predictor.partial import unknown_cells
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.grouping import LINKED, row_groups
from fairfit.preparation.matching import Match, match_tables
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import SplitIndices
from fairfit.tables.cells import Cells, with_columns
from fairfit.tables.parsing import parse_cells
from fairfit.tables.schema import rescaled

_MIN_GROUPS = 20


@dataclass(frozen=True)
class Version:
    name: str
    params: Params
    predictor: Predictor
    table: pd.DataFrame  # after clean
    indices: SplitIndices

    @cached_property
    def groups(self) -> Array:
        return row_groups(self.table, self.predictor.plan, self.params.split)


@dataclass(frozen=True)
class MetricChange:
    old: Real
    new: Real
    difference: Estimate
    verdict: Verdict


@dataclass(frozen=True)
class ModelComparison:
    judges: list[str]  # the main metric, and those of the decisions
    n_rows: int
    metrics: dict[str, MetricChange]
    on_new_rows: ModelComparison | None = None  # those that the old version's data lacks
    unknown_to_old: list[str] = field(default_factory=list)  # inputs that some rows no longer have

    @property
    def metric(self) -> str:
        """The judge that decides: one that finds it worse, or else one that finds it better."""
        order = ["worse", "better", "within noise"]
        return min(self.judges, key=lambda name: order.index(self.metrics[name].verdict))

    @property
    def verdict(self) -> Verdict:
        return self.metrics[self.metric].verdict


def compare_models(old: Version, new: Version) -> ModelComparison:
    _require_comparable(old.predictor.plan, new.predictor.plan)
    match = match_tables(old.table, new.table, new.predictor.plan.target)
    is_seen = _seen_by_old(old, new) | np.isin(match.rows, old.indices.train)
    rows = np.setdiff1d(new.indices.test, np.flatnonzero(is_seen))
    groups = new.groups[rows]
    if (n_groups := len(np.unique(groups))) < _MIN_GROUPS:
        raise UserError(
            f"Too few rows to compare: {len(rows)} of the test rows of {new.name} are new to both "
            f"models, in {n_groups} keys or groups, and {_MIN_GROUPS} are needed."
        )
    table, in_old = new.table.iloc[rows], match.rows[rows]
    after = new.predictor.outcomes(table)
    inputs, unknown, lost = _as_old_reads(old, table, in_old, match)
    before = _aligned_outcomes(old.predictor, new.predictor, inputs, unknown, after)
    judges = _judges(old.predictor, new.predictor)
    metrics = {each.name: each for each in [*new.predictor.metrics, *judges]}.values()

    def compared(own: Array) -> ModelComparison:
        changes = _changes(metrics, before.take(own), after.take(own), groups[own])
        named = [name for name in dict.fromkeys(each.name for each in judges) if name in changes]
        return ModelComparison(named, len(own), changes)

    if (main := judges[0].name) not in (whole := compared(np.arange(len(rows)))).judges:
        raise UserError(
            f"The metric {main} has no value on the {len(rows)} rows new to both models."
        )
    added = np.flatnonzero(in_old < 0)
    apart = compared(added) if len(np.unique(groups[added])) >= _MIN_GROUPS else None
    apart = apart if apart and apart.judges else None
    return replace(whole, on_new_rows=apart, unknown_to_old=lost if len(added) else [])


def _judges(old: Predictor, new: Predictor) -> list[Metric]:
    main, rule = new.task.metric(new.performance.metric), new.performance.decision
    if not new.task.has_threshold:
        return [main]
    earlier = old.performance.decision if old.plan.classes == new.plan.classes else rule
    return [new.headline, main, *decision_metrics(earlier, rule)]


def _changes(
    metrics: Iterable[Metric], before: Outcomes, after: Outcomes, groups: Array
) -> dict[str, MetricChange]:
    sums, changes = bootstrap(groups, after.sample_weight), {}
    for metric in metrics:
        if np.isfinite((was := metric.score(before)) + (now := metric.score(after))):
            difference = paired_difference(metric, before, after, sums)
            changes[metric.name] = MetricChange(
                was, now, difference, verdict_on(metric, difference)
            )
    return changes


def _require_comparable(before: Plan, after: Plan) -> None:
    if before.target != after.target:
        raise AnotherTaskError(
            f"They have another target each: {before.target!r} and {after.target!r}."
        )
    same_problem = before.task.is_classifier == after.task.is_classifier
    if not (same_problem and set(before.classes) <= set(after.classes)):
        was, now = (some(plan.classes) or "a number" for plan in (before, after))
        raise AnotherTaskError(f"The target was {was} and is now {now}.")
    if moved := rescaled(before.columns, after.columns):
        raise AnotherTaskError(f"The unit of {some(moved)} seems to have changed.")


def _seen_by_old(old: Version, new: Version) -> Array:
    """Return which of the new rows the old model trained on, by either version's groups."""
    seen = np.isin(new.groups, old.groups[old.indices.train])
    shared = [name for name in old.table if name in new.table and name != LINKED]
    for version in (old, new):
        plan, split = version.predictor.plan, version.params.split
        if not set(plan.key) <= set(shared):
            continue  # a part of it would link rows that only happen to be alike
        split = split if split.group in shared else updated(split, group=None)
        before, after = (row_groups(each.table[shared], plan, split) for each in (old, new))
        seen |= np.isin(after, before[old.indices.train])
    return seen


def _as_old_reads(
    old: Version, table: pd.DataFrame, in_old: Array, match: Match
) -> tuple[pd.DataFrame, Array, list[str]]:
    """Return the old model's inputs, which are unknown, and the columns that new rows lack.

    A row that it had keeps the values that it had, however they have been recoded since.
    """
    columns, is_new = old.predictor.input_columns, in_old < 0
    table = table.rename(columns={now: name for name, now in match.renamed.items()})
    lost = [name for name in columns if name not in table or name in match.recoded]
    added = with_columns(table[is_new], dict.fromkeys(lost, ""))
    parts = [old.table.iloc[in_old[~is_new]], added]
    parsed = [parse_cells(Cells(each), columns, {})[0] for each in parts if len(each)]
    inputs = pd.concat(parsed).iloc[np.argsort(is_new, kind="stable").argsort()]
    is_lost = np.outer(is_new, [name in lost for name in columns])
    return inputs, is_lost | unknown_cells(inputs, old.predictor.profiles), lost


def _aligned_outcomes(
    old: Predictor, new: Predictor, inputs: pd.DataFrame, unknown: Array, like: Outcomes
) -> Outcomes:
    """Return the old model's outcomes, with the new one's order of classes and its weights."""
    y_score = old.expected(inputs, unknown).y_score
    y_pred = old.task.decide(y_score, old.threshold)
    if not new.task.is_classifier:
        return replace(like, y_score=y_score, y_pred=y_pred)
    indices = np.array([new.plan.classes.index(label) for label in old.plan.classes])
    aligned = np.full_like(like.y_score, 1 / (2 * old.ensemble.recipe.n_rows))
    aligned[:, indices] = y_score
    return replace(like, y_score=aligned, y_pred=indices[y_pred])
