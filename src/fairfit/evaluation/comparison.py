"""Two versions of a model, scored on the same rows, none of which either has trained on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array, Real
from fairfit.config.params import Params
from fairfit.errors import UserError, some
from fairfit.metrics.intervals import Estimate, Verdict, bootstrap, paired_difference, verdict_on
from fairfit.metrics.metric import Outcomes, all_scores
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.grouping import row_groups
from fairfit.preparation.splitting import SplitIndices
from fairfit.tables.cells import Cells
from fairfit.tables.parsing import parse_cells
from fairfit.tables.schema import rescaled

_MIN_GROUPS = 20


class AnotherTaskError(UserError):
    """The two versions do not answer the same question."""


@dataclass(frozen=True)
class Version:
    name: str
    params: Params
    predictor: Predictor
    table: pd.DataFrame  # after clean
    indices: SplitIndices


@dataclass(frozen=True)
class MetricChange:
    old: Real
    new: Real
    difference: Estimate
    verdict: Verdict


@dataclass(frozen=True)
class ModelComparison:
    metric: str
    n_rows: int
    metrics: dict[str, MetricChange]

    @property
    def verdict(self) -> Verdict:
        return self.metrics[self.metric].verdict


def compare_models(old: Version, new: Version) -> ModelComparison:
    _require_comparable(old, new)
    rows = np.setdiff1d(new.indices.test, np.flatnonzero(_seen_by_old(old, new)))
    groups = row_groups(new.table, new.predictor.plan, new.params.split)[rows]
    if (n_groups := len(np.unique(groups))) < _MIN_GROUPS:
        raise UserError(
            f"Too few rows to compare: {len(rows)} of the test rows of {new.name} are new to both "
            f"models, in {n_groups} keys or groups, and {_MIN_GROUPS} are needed."
        )
    table = new.table.iloc[rows]
    after = new.predictor.outcomes(table)
    before = _aligned_outcomes(old.predictor, new.predictor, table, after)
    was, now = (all_scores(new.predictor.metrics, each) for each in (before, after))
    sums, changes = bootstrap(groups, after.sample_weight), {}
    for metric in (each for each in new.predictor.metrics if each.name in now.keys() & was.keys()):
        difference = paired_difference(metric, before, after, sums)
        changes[metric.name] = MetricChange(
            was[metric.name], now[metric.name], difference, verdict_on(metric, difference)
        )
    if (main := new.predictor.headline.name) not in changes:
        raise UserError(
            f"The metric {main} has no value on the {len(rows)} rows new to both models."
        )
    return ModelComparison(main, len(rows), changes)


def _require_comparable(old: Version, new: Version) -> None:
    before, after = old.predictor.plan, new.predictor.plan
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
    needed = [*before.inputs, *filter(None, [old.params.split.group])]
    if lost := [name for name in needed if name not in new.table]:
        raise UserError(f"{old.name} needs {some(lost)}, which the data of {new.name} lacks.")


def _seen_by_old(old: Version, new: Version) -> Array:
    """Return which of the new rows the old model trained on, by either version's groups."""
    seen = np.zeros(len(new.table), bool)
    shared = set(old.table) & set(new.table)
    for version in (old, new):
        plan, split = version.predictor.plan, version.params.split
        key = [name for name in plan.key if name in shared]
        if key and (split.group is None or split.group in shared):
            plan = replace(plan, key=key)
            trained_on = row_groups(old.table, plan, split)[old.indices.train]
            seen |= np.isin(row_groups(new.table, plan, split), trained_on)
        elif version is old:
            raise UserError(
                f"The data of {new.name} lacks the key of {old.name}: {some(plan.key)}."
            )
    return seen


def _aligned_outcomes(
    old: Predictor, new: Predictor, table: pd.DataFrame, like: Outcomes
) -> Outcomes:
    """Return the old model's outcomes, with the new one's order of classes and its weights."""
    inputs, _ = parse_cells(Cells(table), old.input_columns, {})
    y_score = old.scores(inputs)
    y_pred = old.task.decide(y_score, old.threshold)
    if not new.task.is_classifier:
        return replace(like, y_score=y_score, y_pred=y_pred)
    indices = np.array([new.plan.classes.index(label) for label in old.plan.classes])
    aligned = np.full_like(like.y_score, 1 / (2 * old.ensemble.recipe.n_rows))
    aligned[:, indices] = y_score
    return replace(like, y_score=aligned, y_pred=indices[y_pred])
