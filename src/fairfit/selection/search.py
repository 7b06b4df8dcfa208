"""Cross-validating the candidates, and fitting the best of them on all training rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Decision, Split, Train
from fairfit.errors import UserError, nearest
from fairfit.features.sentences import SentenceEncoder
from fairfit.features.training_data import TrainingData
from fairfit.features.trends import clock_of
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.models.ensemble import Ensemble, Recipe
from fairfit.models.registry import family_of
from fairfit.preparation.identities import all_forms
from fairfit.preparation.plan import Plan, sources_of
from fairfit.preparation.splitting import SplitIndices
from fairfit.selection.blending import Blend, cross_fit, fit_blend
from fairfit.selection.candidates import named_candidates, try_imported
from fairfit.selection.cross_validation import CrossValidator
from fairfit.selection.cv_results import CVResults
from fairfit.selection.fitting import fit_recipe, training_data
from fairfit.selection.folds import make_folds
from fairfit.selection.leaderboard import LeaderboardRow, leaderboard
from fairfit.selection.portfolio import LARGE, portfolio, quick_portfolio
from fairfit.selection.progress import Progress, Refitting
from fairfit.selection.workers import Workers
from fairfit.tasks.task import Task

_MIN_LONE_FOLD_GROUPS = 1000
_MIN_QUICK_GROUPS = 8
_QUICK_FOLDS = 3


@dataclass(frozen=True)
class Selection:
    ensemble: Ensemble
    threshold: float
    data: TrainingData
    metric: Metric
    rows: Array  # those that some fold held out
    outcomes: Outcomes  # for those rows, from models that never saw them
    leaderboard: list[LeaderboardRow]
    n_folds: int


def select_model(
    table: pd.DataFrame,
    plan: Plan,
    groups: Array,
    settings: Train,
    split: Split,
    progress: Progress,
) -> Selection:
    _validate(settings, plan, plan.y(table))
    task, recipe = plan.task, _empty_recipe(settings, plan.task, len(table))
    if recipe.automatic and split.method == "time":
        recipe = replace(recipe, time=split.time)
    metric, weighted = task.metric(settings.metric), bool(plan.weight or recipe.reweight)
    named = [] if recipe.automatic else named_candidates(settings, task, weighted)
    data = training_data(table, plan, groups, recipe)
    try_imported(data, named)

    folds = make_folds(table, groups, plan, split, settings.folds, settings.seed)
    large = len(table) >= LARGE and len(np.unique(groups[folds[0].test])) >= _MIN_LONE_FOLD_GROUPS
    folds = folds[:1] if recipe.automatic and large else folds
    # Reweighting steers the fits, but scores and the threshold are for the rows as they are.
    sample_weight = plan.sample_weight(table)
    choosing_weight = sample_weight * (data.sample_weight > 0)  # an ignored row chooses nothing
    gives_margins = any(family_of(c.family).needs_calibration(task, c.params) for c in named)
    cv = CVResults(
        task,
        y_true=[data.y[fold.test] for fold in folds],
        sample_weight=[choosing_weight[fold.test] for fold in folds],
        metric=metric,
        decision=settings.decision,
        blend=recipe.automatic,
        calibrate=recipe.automatic or gives_margins,
    )
    with Workers(data, automatic=recipe.automatic) as workers:
        validator = CrossValidator(folds, workers, progress)
        if recipe.automatic:
            candidates = portfolio(data, settings.effort, metric)
            if recipe.monotone:
                candidates = [c for c in candidates if family_of(c.family).can_be_monotone]
            has_clock = not task.is_classifier and clock_of(data) is not None
            cv = validator.add_portfolio(cv, candidates, settings.target_transform, has_clock)
        else:
            cv = validator.add(cv, named)
        blend = fit_blend(cv, cv.folds)
        recipe = _with_blend(recipe, blend, folds)
        progress(Refitting([each.name for each in recipe.candidates], len(table)))
        ensemble = fit_recipe(data, recipe, workers)

    rows = np.concatenate([fold.test for fold in folds])
    outcomes = replace(cross_fit(cv), sample_weight=sample_weight[rows])
    ranking = leaderboard(cv, blend, groups[rows])
    return Selection(ensemble, blend.threshold, data, metric, rows, outcomes, ranking, len(folds))


def quick_model(
    table: pd.DataFrame, plan: Plan, groups: Array, split: Split, decision: Decision
) -> tuple[Ensemble, float] | None:
    """Return a fair model and its threshold in little time, or None for too few groups."""
    if len(np.unique(groups)) < _MIN_QUICK_GROUPS:
        return None
    settings = Train()
    recipe = _empty_recipe(settings, plan.task, len(table))
    data = training_data(table, plan, groups, recipe)
    shuffled = split.model_copy(update={"method": "stable"})
    folds = make_folds(table, groups, plan, shuffled, _QUICK_FOLDS, settings.seed)[:1]
    y_true, weights = ([each[folds[0].test]] for each in (data.y, data.sample_weight))
    cv = CVResults(plan.task, y_true, weights, plan.task.default_metric, decision, True, True)
    with Workers(data, automatic=True) as workers:
        cv = CrossValidator(folds, workers, lambda _: None).add(cv, quick_portfolio(data))
        blend = fit_blend(cv, cv.folds)
        return fit_recipe(data, _with_blend(recipe, blend, folds), workers), blend.threshold


def _empty_recipe(settings: Train, task: Task, n_rows: int) -> Recipe:
    mitigate = settings.mitigate
    has_strays = not (task.is_classifier or task.tweedie_power)  # a cost's tail is what matters
    return Recipe(
        automatic="auto" in settings.model,
        ignores_outliers="auto" in settings.model and settings.outliers == "ignore" and has_strays,
        seed=settings.seed,
        n_rows=n_rows,
        masked=all_forms(mitigate.terms) if mitigate.mask else [],
        reweight=mitigate.reweight,
        terms=mitigate.terms,
        monotone=settings.monotone.directions,
        text_model=SentenceEncoder.pinned(settings.text_model) if settings.text_model else None,
    )


def _with_blend(recipe: Recipe, blend: Blend, folds: list[SplitIndices]) -> Recipe:
    growth = recipe.n_rows / float(np.mean([len(fold.train) for fold in folds]))
    chosen = [replace(each, growth=growth) for each in blend.candidates if each.weight]
    return replace(recipe, candidates=chosen, temperature=blend.temperature)


def _validate(settings: Train, plan: Plan, y: Array) -> None:
    if "auto" in settings.model and (len(settings.model) > 1 or settings.params or settings.search):
        raise UserError(
            "train: `auto` takes no params, search or other models. Name a model instead."
        )
    if settings.mitigate.mask and not plan.features_of_kind("text"):
        raise UserError("train.mitigate.mask is for a model with a text column.")
    takes_vectors = all(n == "auto" or family_of(n).encoding == "scaled" for n in settings.model)
    if settings.text_model and not (takes_vectors and plan.features_of_kind("text")):
        raise UserError(
            "train.text_model needs a text column, and a model other than trees and boosting."
        )
    plan.task.validate(settings, y)
    if columns := settings.monotone.directions:
        _require_monotone(list(columns), settings.model, plan)


def _require_monotone(columns: list[str], models: list[str], plan: Plan) -> None:
    if plan.task.n_outputs > 1:
        raise UserError("train.monotone is for two classes or for a number.")
    if not all(name == "auto" or family_of(name).can_be_monotone for name in models):
        raise UserError("train.monotone is for the models auto and boosting.")
    for name in columns:
        if name not in plan.features:
            known = nearest(name, plan.features)
            raise UserError(f"train.monotone: {name!r} is not a feature. {known}")
        is_ordered = name in plan.columns and plan.columns[name].order
        if plan.features[name] not in ("number", "boolean") and not is_ordered:
            raise UserError(
                f"train.monotone: {name!r} must be a number, or a category with an `order` in"
                " schema.yaml."
            )
        for other in plan.features:
            if other != name and name in sources_of([other], plan.derive):
                raise UserError(
                    f"train.monotone: {other!r} is derived from {name!r}, and could undo it. Leave"
                    " one of them out."
                )
