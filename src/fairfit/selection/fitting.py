"""Fitting one candidate: on a fold, to judge it, or on all rows, to keep it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.errors import UserError
from fairfit.features.encoder import encode
from fairfit.features.encodings import fit_encoding
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.training_data import TrainingData
from fairfit.features.trends import fit_trend
from fairfit.features.vectorizer import fit_vectorizer
from fairfit.metrics import METRICS
from fairfit.models.baseline import BASELINE
from fairfit.models.ensemble import Candidate, Ensemble, Recipe
from fairfit.models.family import Problem
from fairfit.models.member import Member
from fairfit.models.registry import family_of
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import SplitIndices
from fairfit.selection.class_params import with_class_indices
from fairfit.selection.reweighting import balancing_weights
from fairfit.selection.workers import Workers
from fairfit.tables.profiles import as_floats
from fairfit.tasks.counts import LogLink

_PATIENCE = 2  # steps along a path
_MIN_IMPROVEMENT = 0.0005  # share of the loss
_TRAINING_SCORE_ROWS = 5000


@dataclass(frozen=True)
class FoldResult:
    """A candidate's path on one fold."""

    outputs: list[Array]  # for the validation rows, at each step
    losses: list[float]  # summed over those rows
    training_score: float


def training_data(
    table: pd.DataFrame, plan: Plan, groups: Array, recipe: Recipe, ignored: Array | None = None
) -> TrainingData:
    vectorizer = fit_vectorizer(table, plan, recipe.automatic, recipe.masked, recipe.monotone)
    vectorizer = replace(vectorizer, text_model=recipe.text_model)
    weights = plan.sample_weight(table)
    weights = weights * balancing_weights(table, plan, recipe.reweight, recipe.terms)
    weights = weights * ~(recipe.ignored_rows(table, plan) if ignored is None else ignored)
    return TrainingData(
        vectorizer.transform(table),
        plan.y(table),
        weights / weights.mean(),
        groups,
        plan.task,
        vectorizer,
        recipe.seed,
        {vectorizer.number_names.index(name): way for name, way in recipe.monotone.items()},
        as_floats(table[recipe.time]) if recipe.time else None,
    )


def _path(
    data: TrainingData, rows: Array, candidate: Candidate, validation: FeatureMatrix
) -> Iterator[tuple[Member, Array]]:
    """Yield each member along the family's path, with its output for the validation rows."""
    family, y_minimum = family_of(candidate.family), data.y.min()
    rows = rows[data.sample_weight[rows] > 0]
    rows = rows[sample_rows(len(rows), family.max_rows or len(rows))]
    data = data.take(rows) if len(rows) < len(data) else data
    data = data.per_exposure()
    family = family if np.ptp(data.y) else BASELINE
    link = data.task.log_link(data.y) if family.has_log_link else None
    link = link or data.task.link(data.y, y_minimum, candidate.log_target, family.keeps_sign)
    data, is_log_link = replace(data, y=link.forward(data.y)), isinstance(link, LogLink)
    if trend := fit_trend(data, is_log_link) if candidate.detrend else None:
        offsets = trend.offsets(data.matrix)
        data = data.over(np.exp(offsets)) if is_log_link else replace(data, y=data.y - offsets)
    data = data.by_recency(candidate.half_life)
    encoded = fit_encoding(candidate.encoding, data)
    task, y = data.task.restricted_to(data.y)
    problem = Problem(
        encoded.x,
        y,
        data.sample_weight,
        task,
        encoded.categorical,
        encode(encoded.encoders, validation, encoded.x.dtype),
        data.seed,
        candidate.growth,
        encoded.monotone,
    )
    params = with_class_indices(candidate.params, data.task, task)
    del data  # a fold's copy of the rows is large
    try:
        for estimator, raw in family.fit(problem, params):
            member = Member(encoded.encoders, estimator, link, trend)
            yield member, member.output(raw, validation)
    except Exception as error:  # each library has its own errors for a param that it refuses
        if family.early_stopping or isinstance(error, MemoryError):  # the params are not at fault
            raise
        raise UserError(
            f"train: {family.name} cannot be fitted with the params {candidate.params}: {error}"
        ) from error


def fit_fold(
    data: TrainingData,
    candidate: Candidate,
    fold: SplitIndices,
    metric_name: str,
    with_training_score: bool,
) -> FoldResult:
    """Follow the candidate's path until the validation loss stops falling."""
    metric, task, validation = METRICS[metric_name], data.task, data.take(fold.test)
    stopping, total_weight = metric.surrogate or metric, validation.sample_weight.sum()
    outputs: list[Array] = []
    losses: list[float] = []
    path = _path(data, fold.train, candidate, validation.matrix)
    for member, output in path:  # noqa: B007  (the last member is used below)
        outcomes = task.outcomes(validation.y, task.activate(output), validation.sample_weight)
        outputs.append(output)
        losses.append(stopping.loss(outcomes) * total_weight)
        earlier, latest = losses[:-_PATIENCE], losses[-_PATIENCE:]
        stalled = earlier and min(latest) > min(earlier) * (1 - _MIN_IMPROVEMENT)
        if stalled or abs(losses[-1]) < stopping.negligible * total_weight:
            break
    if not np.isfinite(outputs[0]).all():
        raise UserError(
            f"train: {candidate.name} gives predictions that are not numbers. Check train.params."
        )
    training_score = np.nan
    if with_training_score:
        seen = data.take(fold.train[sample_rows(len(fold.train), _TRAINING_SCORE_ROWS)])
        y_score = task.activate(member.predict(seen.matrix))
        training_score = metric.score(task.outcomes(seen.y, y_score, seen.sample_weight))
    return FoldResult(outputs, losses, training_score)


def fit_member(data: TrainingData, candidate: Candidate) -> Member:
    """Return the member at the candidate's step, fitted on all of the rows."""
    path = _path(data, np.arange(len(data)), candidate, data.matrix.take(slice(1)))
    *_, (member, _) = islice(path, candidate.step + 1)
    return member


def fit_recipe(data: TrainingData, recipe: Recipe, workers: Workers) -> Ensemble:
    growth = len(data) / recipe.n_rows
    jobs = [(replace(each, growth=each.growth * growth),) for each in recipe.candidates]
    return Ensemble(recipe, data.vectorizer, list(workers.run(fit_member, jobs)))


def refit(
    recipe: Recipe, table: pd.DataFrame, plan: Plan, groups: Array, ignored: Array | None = None
) -> Ensemble:
    """Return the same specification fitted on other rows. `ignored` are their strays, if known."""
    if not plan.task.allows_log(plan.y(table)):
        # These rows may hold a negative value, which those it was chosen on did not.
        plain = [replace(each, log_target=False, scale=1) for each in recipe.candidates]
        recipe = replace(recipe, candidates=plain)
    data = training_data(table, plan, groups, recipe, ignored)
    with Workers(data, automatic=recipe.automatic) as workers:
        return fit_recipe(data, recipe, workers)
