"""`train.mitigate.constrain`: the most accurate model whose gaps are within the tolerance."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array, Real, ratio, sample_rows
from fairfit.bias.constraints import Constrained
from fairfit.bias.estimates import MIN_CLUSTERS
from fairfit.bias.findings import Measurement, counted_criteria, limit_of
from fairfit.bias.linear_gaps import Gap
from fairfit.bias.mentions import identity_terms, mention_subgroups
from fairfit.bias.scored import ScoredRows
from fairfit.bias.subgroups import Subgroup, SubgroupMetrics, column_subgroups, compare_subgroups
from fairfit.config.documents import updated
from fairfit.config.params import BiasCheck, Params
from fairfit.errors import UserError, require_columns
from fairfit.metrics.classification import ACCURACY, BALANCED_ACCURACY
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.metrics.regression import MSE
from fairfit.metrics.thresholds import DEFAULT_THRESHOLD
from fairfit.preparation.plan import Plan, sources_of
from fairfit.preparation.splitting import hashed_folds
from fairfit.selection.adjustment import Adjustment, fit_group_models, shifted
from fairfit.selection.search import Selection

_SETTING = "train.mitigate.constrain"
_CRITERIA = ("false_positive_rate", "false_negative_rate", "selection_rate", "signed_error")
_EFFORTS = (0, 0.33, 0.67, 1, 1.15)  # of the way from the model's own gaps to the aim
_MAX_ROWS = 40_000
_MAX_GROUP_MODELS = 16
_MAX_INTERSECTIONS = 20
_FOLDS = 3
_MIN_SKILL = 0.4  # of the unconstrained model's gain over the baseline
_MAX_EXCESS_LEFT = 0.5  # of the largest gap's, for an adjustment that falls short to be used
_WELL_WITHIN = 0.8  # of its limit. So small a gap is pushed no further.
_PLAIN_ALPHA = 0.05
_MET_ALPHA = 0.3  # a gap may be past its limit by one standard error


@dataclass(frozen=True)
class FrontierPoint:
    gap: Real  # the largest, in multiples of its limit
    score: Real
    is_met: bool


@dataclass(frozen=True)
class Mitigation:
    columns: list[str]
    metric: str
    baseline: Real
    frontier: list[FrontierPoint]  # from the unconstrained model to the fully constrained one
    chosen: int  # its position there
    before: list[SubgroupMetrics]
    after: list[SubgroupMetrics]  # under the chosen adjustment, or else the full one


def checked_settings(plan: Plan, params: Params) -> BiasCheck:
    """Return the settings of the bias check, which covers the constrained columns too."""
    constrained = [n for n in params.train.mitigate.constrain if plan.features.get(n) != "text"]
    sensitive = list(dict.fromkeys([*params.bias_check.sensitive, *constrained]))
    return updated(params.bias_check, sensitive=sensitive)


def without_constrained(plan: Plan, table: pd.DataFrame, params: Params) -> Plan:
    """Return the plan of a model that does not read the constrained columns, but for texts."""
    columns = params.train.mitigate.constrain
    require_columns(columns, table.columns, _SETTING)
    if plan.task.n_outputs > 1:
        raise UserError(f"{_SETTING} is for two classes or for a number.")
    if {plan.target, *(each.column for each in params.bias_check.justified)} & set(columns):
        raise UserError(f"{_SETTING} may not name the target, or a column that is justified.")
    hidden = {name for name in columns if plan.features.get(name) != "text"}
    features = {
        n: k for n, k in plan.features.items() if hidden.isdisjoint(sources_of([n], plan.derive))
    }
    if not features:
        raise UserError(f"{_SETTING} leaves no column to learn from.")
    needed = sources_of([*features, *filter(None, [plan.exposure])], plan.derive)
    return replace(
        plan,
        features=features,
        derive=[each for each in plan.derive if each.name in needed],
        inputs=[name for name in plan.inputs if name in needed],
    )


def constrain(
    chosen: Selection, table: pd.DataFrame, plan: Plan, params: Params
) -> tuple[Adjustment | None, Outcomes, Mitigation]:
    """Return the adjustment, if one is of use, and the out-of-fold outcomes with it."""
    columns, settings, task = params.train.mitigate.constrain, params.bias_check, plan.task
    sample = sample_rows(len(chosen.rows), _MAX_ROWS)
    data, outcomes = chosen.data.take(chosen.rows[sample]), chosen.outcomes.take(sample)
    scored = ScoredRows.by_plan(plan, table.iloc[chosen.rows[sample]], outcomes, data.groups)
    subgroups = _subgroups(scored, columns, settings)
    counted = counted_criteria(settings, columns)
    criteria = [
        c for c in _CRITERIA if c in counted and (c == "signed_error") != task.is_classifier
    ]
    masks = [np.isin(np.arange(len(data)), each.rows) for each in subgroups]
    adjustment, terms = fit_group_models(data, [masks[i] for i in _modelled(subgroups, len(data))])
    gaps = [Gap(criterion, mask) for mask in masks for criterion in criteria]
    problem = Constrained(outcomes, terms, gaps, task, chosen.threshold, settings.tolerance)

    metric = _measure(plan, chosen.threshold)
    baseline = metric.score(task.baseline(data.y, outcomes.sample_weight, metric, outcomes))
    tried = [outcomes, *(_cross_fit(problem, data.groups, effort) for effort in _EFFORTS[1:])]
    compared = [
        compare_subgroups(subgroups, replace(scored, outcomes=each), settings.tolerance)
        for each in tried
    ]
    frontier = [
        _point([each for each in measured if each.criterion in criteria], metric.score(found))
        for found, (_, measured) in zip(tried, compared, strict=True)
    ]
    index = _choice(frontier, baseline)
    before, after = (
        [row for row in compared[each][0] if len(row.conditions) == 1]
        for each in (0, index or _EFFORTS.index(1))
    )
    result = Mitigation(columns, metric.name, baseline, frontier, index, before, after)
    if not index:
        return None, chosen.outcomes, result
    adjustment = replace(adjustment, weights=problem.solve(_EFFORTS[index]).tolist())
    adjustment = adjustment.recalibrated(tried[index], task, chosen.threshold)
    y_score = chosen.outcomes.y_score.copy()
    y_score[sample] = adjustment.softened(tried[index].y_score, task)
    if len(others := np.setdiff1d(np.arange(len(y_score)), sample)):
        y_score[others] = adjustment.apply(y_score[others], table.iloc[chosen.rows[others]], task)
    y_true, weight = chosen.outcomes.y_true, chosen.outcomes.sample_weight
    return adjustment, task.outcomes(y_true, y_score, weight, chosen.threshold), result


def _point(measured: list[Measurement], score: float) -> FrontierPoint:
    # A small group's gap is mostly noise, so it counts only where it is plainly past the limit.
    testable = [each for each in measured if each.testable]
    judged = [
        each for each in testable if each.ample or not _is_met(each, _PLAIN_ALPHA)
    ] or testable
    return FrontierPoint(
        max((abs(each.value) / limit_of(each) for each in judged), default=0),
        score,
        all(_is_met(each, _MET_ALPHA) for each in judged),
    )


def _is_met(measured: Measurement, alpha: float) -> bool:
    low, high = measured.interval(alpha)
    return low <= limit_of(measured) and -measured.limit <= high


def _choice(frontier: list[FrontierPoint], baseline: float) -> int:
    """Return the position of the point to use: 0 where none is both useful and a real gain."""
    own = frontier[0]
    useful = [
        index
        for index, each in enumerate(frontier)
        if ratio(each.score - baseline, own.score - baseline, 1) >= _MIN_SKILL
    ]
    enough = (
        i
        for i in useful
        if frontier[i].gap <= _WELL_WITHIN or (_EFFORTS[i] >= 1 and frontier[i].is_met)
    )
    if (index := next(enough, None)) is not None:
        return index if own.gap > frontier[index].gap else 0
    nearest = min(useful, key=lambda each: frontier[each].gap, default=0)
    is_gain = frontier[nearest].gap - 1 <= _MAX_EXCESS_LEFT * (own.gap - 1)
    return nearest if own.gap > 1 and is_gain else 0


def _measure(plan: Plan, threshold: float) -> Metric:
    """Return a measure of the decisions, since a shift is meant to change those."""
    if not plan.task.is_classifier:
        return MSE
    return ACCURACY if threshold == DEFAULT_THRESHOLD else BALANCED_ACCURACY


def _subgroups(scored: ScoredRows, columns: list[str], settings: BiasCheck) -> list[Subgroup]:
    found = column_subgroups(scored.table, [name for name in columns if name not in scored.texts])
    for name in (name for name in columns if name in scored.texts):
        texts = scored.table[name]
        found += mention_subgroups(name, texts, identity_terms(settings, texts))
    found = [each for each in found if MIN_CLUSTERS <= len(each.rows) < len(scored.table)]
    if not found:
        raise UserError(f"{_SETTING}: no group has the {MIN_CLUSTERS} training rows that it takes.")
    found.sort(key=lambda each: -len(each.rows))
    pairs = [each for each in found if len(each.conditions) > 1][:_MAX_INTERSECTIONS]
    return [each for each in found if len(each.conditions) == 1] + pairs


def _modelled(subgroups: list[Subgroup], n_rows: int) -> list[int]:
    """Return the positions of the groups that need a model. Of two that fill a column, one does."""
    singles = [i for i, each in enumerate(subgroups) if len(each.conditions) == 1]
    by_column: dict[str, list[int]] = {}
    for index in singles:
        by_column.setdefault(subgroups[index].conditions[0].column, []).append(index)
    implied = [
        own[0]
        for own in by_column.values()
        if len(own) == 2 and sum(len(subgroups[index].rows) for index in own) == n_rows
    ]
    return [index for index in singles if index not in implied][:_MAX_GROUP_MODELS]


def _cross_fit(problem: Constrained, groups: Array, effort: float) -> Outcomes:
    """Return the outcomes of each fold under the weights that the other folds choose."""
    shift = np.zeros(len(groups))
    for fold in hashed_folds(groups, _FOLDS, 11):
        shift[fold.test] = problem.terms[fold.test] @ problem.take(fold.train).solve(effort)
    found = problem.outcomes
    y_score = shifted(found.y_score, shift, problem.task)
    return problem.task.outcomes(found.y_true, y_score, found.sample_weight, problem.threshold)
