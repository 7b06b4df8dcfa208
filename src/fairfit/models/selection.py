"""Cross-validating candidates on shared folds, and fitting the best of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Decision, Split, Train
from fairfit.errors import UserError
from fairfit.files import Json
from fairfit.metrics.scores import Outcomes, main_metric
from fairfit.models.blending import Choice, Contest, choose, cross_fitted
from fairfit.models.candidates import gives_margins_only, named_candidates, require_savable
from fairfit.models.cross_validation import CrossValidation, Progress
from fairfit.models.ensemble import Ensemble, Recipe
from fairfit.models.fitting import Course, course_of, fit_recipe
from fairfit.models.leaderboard import leaderboard
from fairfit.models.portfolio import LARGE, portfolio
from fairfit.models.workers import Workers
from fairfit.preparation.folds import make_folds
from fairfit.preparation.identities import all_forms
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import Sides


@dataclass(frozen=True)
class Selection:
    ensemble: Ensemble
    threshold: float
    metric: str
    course: Course
    rows: Array  # those that some fold held out
    outcomes: Outcomes  # for those rows, from models that never saw them
    leaderboard: list[Json]
    folds: int


def select_model(
    table: pd.DataFrame, plan: Plan, units: Array, settings: Train, split: Split, progress: Progress
) -> Selection:
    metric, automatic = main_metric(settings.metric, bool(plan.classes)), "auto" in settings.model
    _check(settings, plan, plan.truth(table), metric)
    weighted = bool(plan.weight or settings.mitigate.reweight)
    named = [] if automatic else named_candidates(settings, bool(plan.classes), weighted)
    recipe = _empty_recipe(settings, len(table))
    course = course_of(table, plan, units, recipe)
    for candidate in {each.learner: each for each in named if "." in each.learner}.values():
        require_savable(course, candidate)

    folds = make_folds(table, units, plan, split, settings.folds, settings.seed)
    if automatic and len(table) >= LARGE and len(np.unique(units[folds[0].test])) >= 1000:
        folds = folds[:1]
    # Mitigation's weights steer the fits, but scores and the cut-off are for the rows as they are.
    weights = plan.weights(table)
    contest = Contest(
        truths=[course.examples.y[fold.test] for fold in folds],
        weights=[weights[fold.test] for fold in folds],
        metric=metric,
        decision=settings.decision,
        blend=automatic,
        calibrate=automatic or (bool(plan.classes) and any(map(gives_margins_only, named))),
    )
    with Workers(course) as workers:
        validation = CrossValidation(folds, workers, progress)
        if automatic:
            members = portfolio(course, settings.effort, metric)
            contest = validation.enter_portfolio(contest, members, settings.target_transform)
        else:
            contest = validation.enter(contest, named)
        choice = choose(contest, list(range(len(folds))))
        recipe = _with_choice(recipe, choice, folds)
        names = "; ".join(each.name for each in recipe.candidates)
        progress(f"Fitting {names} on all {len(table):,} training rows")
        ensemble = fit_recipe(course, recipe, workers)

    rows = np.concatenate([fold.test for fold in folds])
    outcomes, board = cross_fitted(contest), leaderboard(contest, choice, units[rows])
    return Selection(ensemble, choice.threshold, metric, course, rows, outcomes, board, len(folds))


def _empty_recipe(settings: Train, rows: int) -> Recipe:
    mitigate = settings.mitigate
    return Recipe(
        name="auto" if "auto" in settings.model else "",
        candidates=[],
        sharpness=1,
        seed=settings.seed,
        rows=rows,
        masked=all_forms(mitigate.terms) if mitigate.mask else [],
        reweight=mitigate.reweight,
        terms=mitigate.terms,
    )


def _with_choice(recipe: Recipe, choice: Choice, folds: list[Sides]) -> Recipe:
    growth = recipe.rows / float(np.mean([len(fold.train) for fold in folds]))
    chosen = [replace(each, growth=growth) for each in choice.candidates if each.share]
    name = recipe.name or chosen[0].learner
    return replace(recipe, name=name, candidates=chosen, sharpness=choice.sharpness)


def _check(settings: Train, plan: Plan, y: Array, metric: str) -> None:
    if "auto" in settings.model and (len(settings.model) > 1 or settings.params or settings.search):
        raise UserError(
            "train: `auto` takes no params, search or other models. Name a model instead."
        )
    if len(plan.classes) != 2 and settings.decision != Decision():
        raise UserError("train.decision is for a target with two classes.")
    if settings.target_transform == "log" and (plan.classes or y.min() < 0):
        raise UserError(
            "train.target_transform: log needs a target of amounts, none of them negative."
        )
    if metric == "rmsle" and y.min() < 0:
        raise UserError("train.metric: rmsle needs a target with no negative values.")
    if settings.mitigate.mask and "text" not in plan.kinds.values():
        raise UserError("train.mitigate.mask is for a model with a text column.")
