"""Cross-validating candidates on shared folds, and fitting the best of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Decision, Split, Train
from fairfit.errors import UserError
from fairfit.files import Json
from fairfit.metrics.scores import METRICS, Outcomes, loss, main_metric, score
from fairfit.models.blending import Contest, choose, cross_fitted
from fairfit.models.candidates import gives_margins_only, named_candidates, require_savable
from fairfit.models.ensemble import Candidate, Ensemble, Recipe
from fairfit.models.fitting import Course, course_of, fit_recipe, try_on_fold
from fairfit.models.leaderboard import leaderboard
from fairfit.models.portfolio import LARGE, portfolio
from fairfit.models.workers import Workers
from fairfit.preparation.identities import all_forms
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import Sides, make_folds
from fairfit.wording import count, figure

Progress = Callable[[str], None]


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
    mitigate = settings.mitigate
    weighted = bool(plan.weight or mitigate.reweight)
    candidates = [] if automatic else named_candidates(settings, bool(plan.classes), weighted)
    masked = all_forms(mitigate.terms) if mitigate.mask else []
    name = "auto" if automatic else ""
    recipe = Recipe(
        name, [], 1, settings.seed, len(table), masked, mitigate.reweight, mitigate.terms
    )
    course = course_of(table, plan, units, recipe)
    folds = make_folds(table, units, plan, split, settings.folds, settings.seed)
    if automatic and len(table) >= LARGE and len(np.unique(units[folds[0].test])) >= 1000:
        folds = folds[:1]
    for candidate in {each.learner: each for each in candidates if "." in each.learner}.values():
        require_savable(course, candidate)

    # Mitigation's weights steer the fits, but scores and the cut-off are for the rows as they are.
    examples, weights = course.examples, plan.weights(table)
    margins_only = bool(plan.classes) and any(map(gives_margins_only, candidates))
    contest = Contest(
        [],
        [],
        [examples.y[fold.test] for fold in folds],
        [weights[fold.test] for fold in folds],
        metric,
        settings.decision,
        blend=automatic,
        calibrate=automatic or margins_only,
    )
    with Workers(course) as workers:
        if automatic:
            candidates = portfolio(course, settings.effort, metric)
            contest, log = _decide_on_log(
                contest, candidates[0], settings, folds, workers, progress
            )
            candidates = [
                replace(each, log_target=log) for each in candidates[bool(contest.trials) :]
            ]
        contest = _with_trials(contest, candidates, folds, workers, progress)
        choice = choose(contest, list(range(len(folds))))
        growth = len(table) / float(np.mean([len(fold.train) for fold in folds]))
        chosen = [replace(each, growth=growth) for each in choice.candidates if each.share]
        recipe = replace(
            recipe, name=name or chosen[0].learner, candidates=chosen, sharpness=choice.sharpness
        )
        progress(
            f"Fitting {'; '.join(each.name for each in chosen)} on all {len(table):,} training rows"
        )
        ensemble = fit_recipe(course, recipe, workers)

    rows = np.concatenate([fold.test for fold in folds])
    outcomes = cross_fitted(contest)
    board = leaderboard(contest, choice, units[rows])
    return Selection(ensemble, choice.threshold, metric, course, rows, outcomes, board, len(folds))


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


def _with_trials(
    contest: Contest,
    candidates: list[Candidate],
    folds: list[Sides],
    workers: Workers,
    progress: Progress,
) -> Contest:
    metric = contest.metric
    progress(
        f"Cross-validating {count(len(candidates), 'candidate')} on {count(len(folds), 'fold')}"
    )
    jobs = [(each, fold, metric, not contest.blend) for each in candidates for fold in folds]
    results = workers.run(try_on_fold, jobs)
    for number, candidate in enumerate(candidates, 1):
        trials = list(islice(results, len(folds)))
        contest = replace(
            contest, candidates=[*contest.candidates, candidate], trials=[*contest.trials, trials]
        )
        latest = replace(contest.only(len(contest.trials) - 1), calibrate=False)
        result = f"{METRICS[metric].label} {figure(score(metric, cross_fitted(latest)))}"
        progress(f"  {number} of {len(candidates)}: {candidate.name}: {result}")
    next(results, None)  # lets the workers finish
    return contest


def _decide_on_log(
    contest: Contest,
    probe: Candidate,
    settings: Train,
    folds: list[Sides],
    workers: Workers,
    progress: Progress,
) -> tuple[Contest, bool]:
    """Try one candidate both ways. Both stay in the contest; the others follow the winner."""
    y = np.concatenate(contest.truths)
    if settings.target_transform != "auto" or y.dtype.kind != "f":
        return contest, settings.target_transform == "log"
    if y.min() < 0 or y.mean() <= 1.02 * np.median(y):  # a log helps only a long upper tail
        return contest, False
    both = [probe, replace(probe, name=f"{probe.name}, log target", log_target=True)]
    contest = _with_trials(contest, both, folds, workers, progress)
    plain, logged = (
        loss(contest.metric, cross_fitted(contest.only(position))) for position in (0, 1)
    )
    return contest, logged < plain
