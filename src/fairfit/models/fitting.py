"""Fitting one candidate on some rows: on a fold, to judge it, or on all of them, to keep it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.errors import UserError
from fairfit.metrics.decisions import outcomes_of
from fairfit.metrics.scores import loss, score
from fairfit.models.blocks import encode
from fairfit.models.encoding import Examples, fit_encoding
from fairfit.models.ensemble import Candidate, Ensemble, Member, Output, Recipe, finished
from fairfit.models.layout import Layout, Matrix, learn_layout
from fairfit.models.learners import LEARNERS, Problem, as_named, constant
from fairfit.models.mitigation import balancing_weights
from fairfit.models.workers import Workers
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import Sides

_PATIENCE = 2  # steps along a path
_WORTHWHILE = 0.0005  # share of the loss
_SOLVED = 0.001  # a log loss that would go on shrinking for ever, to no purpose


@dataclass(frozen=True)
class Course:
    """What every fit of one run shares."""

    examples: Examples
    layout: Layout
    seed: int


@dataclass(frozen=True)
class Trial:
    """A candidate's path on one fold."""

    scores: list[Array]  # for the held-out rows, at each step
    losses: list[float]  # summed over those rows
    training_score: float


def course_of(table: pd.DataFrame, plan: Plan, units: Array, recipe: Recipe) -> Course:
    layout = learn_layout(table, plan, recipe.name == "auto", recipe.masked)
    weights = plan.weights(table) * balancing_weights(table, plan, recipe.reweight, recipe.terms)
    examples = Examples(
        layout.matrix(table), plan.truth(table), weights / weights.mean(), units, len(plan.classes)
    )
    return Course(examples, layout, recipe.seed)


def _path(
    course: Course, candidate: Candidate, examples: Examples, watched: Matrix
) -> Iterator[tuple[Member, Array]]:
    y, present, offset = examples.y, np.zeros(0, int), None
    if examples.classes:
        present, y = np.unique(y, return_inverse=True)
    elif candidate.log_target:
        offset = 0.0 if course.examples.y.min() > 0 else 1.0
        examples = replace(examples, y=(y := np.log(y + offset)))
    # A named model answers as its library does, even with a negative price.
    floor = 0.0 if candidate.learner in LEARNERS and course.examples.y.min() >= 0 else None
    output = Output(
        examples.classes,
        present.tolist(),
        float(np.log(0.5 / len(y))),
        offset,
        float(y.max() + 3),
        floor,
    )

    encoded = fit_encoding(candidate.encoding, examples, course.layout, course.seed)
    problem = Problem(
        encoded.x,
        y,
        examples.weights,
        len(present),
        encoded.categorical,
        encode(encoded.blocks, watched, encoded.x.dtype),
        course.seed,
        candidate.growth,
    )
    del examples  # a fold's copy of the rows is large
    if np.ptp(y) == 0:
        steps = constant(replace(problem, classes=0), {})
    elif candidate.learner in LEARNERS:
        steps = LEARNERS[candidate.learner](problem, candidate.params)
    else:
        steps = as_named(candidate.learner, problem, candidate.params)
    for estimator, raw in steps:
        yield Member(encoded.blocks, estimator, output), output.apply(raw)


def try_on_fold(
    course: Course, candidate: Candidate, fold: Sides, metric: str, rate_fit: bool
) -> Trial:
    """Follow the path until the held-out rows stop gaining."""
    held = course.examples.take(fold.test)
    # Metrics that jump, such as accuracy, would stop a path by chance.
    guide = "log_loss" if held.classes else {"rmse": "mse", "r2": "mse"}.get(metric, metric)
    scores: list[Array] = []
    losses: list[float] = []
    path = _path(course, candidate, course.examples.take(fold.train), held.matrix)
    for member, predicted in path:  # noqa: B007  (the last member is used below)
        scores.append(predicted)
        losses.append(
            loss(guide, outcomes_of(held.y, finished(predicted), held.weights)) * held.weights.sum()
        )
        earlier, latest = losses[:-_PATIENCE], losses[-_PATIENCE:]
        stalled = earlier and min(latest) > min(earlier) * (1 - _WORTHWHILE)
        if stalled or (held.classes and losses[-1] < _SOLVED * held.weights.sum()):
            break
    if not np.isfinite(scores[0]).all():
        raise UserError(
            f"train: {candidate.name} gives predictions that are not numbers. Check train.params."
        )
    training_score = np.nan
    if rate_fit:
        seen = course.examples.take(fold.train[sample_rows(len(fold.train), 5000)])
        training_score = score(
            metric, outcomes_of(seen.y, finished(member.predict(seen.matrix)), seen.weights)
        )
    return Trial(scores, losses, training_score)


def fit_member(course: Course, candidate: Candidate) -> Member:
    path = _path(course, candidate, course.examples, course.examples.matrix.take(slice(1)))
    *_, (member, _) = islice(path, candidate.step + 1)
    return member


def fit_recipe(course: Course, recipe: Recipe, workers: Workers) -> Ensemble:
    more = len(course.examples.y) / recipe.rows
    jobs = [(replace(each, growth=each.growth * more),) for each in recipe.candidates]
    return Ensemble(recipe, course.layout, list(workers.run(fit_member, jobs)))


def refit(recipe: Recipe, table: pd.DataFrame, plan: Plan, units: Array) -> Ensemble:
    """The same specification on other rows."""
    if not plan.classes and plan.truth(table).min() < 0:
        # These rows hold an amount that has no logarithm, which those it was chosen on did not.
        plain = [replace(each, log_target=False, scale=1) for each in recipe.candidates]
        recipe = replace(recipe, candidates=plain)
    course = course_of(table, plan, units, recipe)
    with Workers(course) as workers:
        return fit_recipe(course, recipe, workers)
