"""A shift of a model's scores by each row's likely groups, which it tells from the features.

Under limits on the gaps between groups, the best decision moves the threshold by a weighted sum of
P(group | features, label), as Menon and Williamson (2018) show. No sensitive column is read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit

from fairfit.arrays import Array
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.training_data import TrainingData
from fairfit.features.vectorizer import Vectorizer
from fairfit.metrics.classification import LOG_LOSS
from fairfit.metrics.metric import Outcomes
from fairfit.models.boosting import BOOSTING
from fairfit.models.ensemble import Candidate
from fairfit.models.member import Member
from fairfit.preparation.splitting import hashed_folds
from fairfit.selection.fitting import fit_member
from fairfit.selection.workers import Workers
from fairfit.tables.profiles import Columns
from fairfit.tasks.classification import Binary
from fairfit.tasks.task import Task

_FOLDS = 3
_MAX_TEMPERATURE = 10
_MIN_PROBABILITY = 1e-9
_GROUP_MODEL = Candidate(
    "group",
    BOOSTING.name,
    BOOSTING.encoding,
    {
        "num_iterations": 60,
        "learning_rate": 0.12,
        "num_leaves": 16,
        "min_data_in_leaf": 30,
        "lambda_l2": 10,
    },
)


@dataclass(frozen=True)
class Adjustment:
    vectorizer: Vectorizer  # its own: the final model keeps the adjustment of cross-validation
    group_models: list[list[Member]]  # for each group, one from each fold
    weights: list[float]
    pivot: float = 0  # the log odds of the threshold
    temperature: float = 1

    def apply(self, y_score: Array, table: Columns, task: Task) -> Array:
        matrix = self.vectorizer.transform(table)
        terms = [
            np.mean([_memberships(model, matrix, task) for model in models], axis=0)
            for models in self.group_models
        ]
        return self.softened(shifted(y_score, with_intercept(terms) @ self.weights, task), task)

    def softened(self, y_score: Array, task: Task) -> Array:
        """Return the probabilities drawn towards the threshold, which changes no decision."""
        if not task.is_classifier:
            return y_score
        return shifted(y_score, (log_odds(y_score) - self.pivot) * (1 / self.temperature - 1), task)

    def recalibrated(self, outcomes: Outcomes, task: Task, threshold: float) -> Self:
        """A shift makes probabilities surer than they have reason to be."""
        from scipy.optimize import minimize_scalar

        if not task.is_classifier:
            return self
        pivot = float(log_odds(np.array([[1 - threshold, threshold]]))[0])

        def loss(temperature: float) -> float:
            tried = replace(self, pivot=pivot, temperature=temperature)
            return LOG_LOSS.score(replace(outcomes, y_score=tried.softened(outcomes.y_score, task)))

        best = minimize_scalar(loss, bounds=(1, _MAX_TEMPERATURE), options={"xatol": 0.01}).x
        return replace(self, pivot=pivot, temperature=round(float(best), 2))


def with_intercept(terms: Sequence[Array]) -> Array:
    return np.column_stack([np.ones(len(terms[0])), *terms])


def log_odds(y_score: Array) -> Array:
    return np.asarray(logit(y_score[:, 1].clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)))


def shifted(y_score: Array, shift: Array, task: Task) -> Array:
    """Return probabilities with their log odds shifted, or numbers plus the shift times a slope."""
    if task.is_classifier:
        probability = expit(log_odds(y_score) + shift)
        return np.column_stack([1 - probability, probability])
    return task.activate(y_score + shift * slopes(y_score, task))


def slopes(y_score: Array, task: Task) -> Array:
    """A count or a cost moves in proportion to itself, and so to its exposure."""
    return y_score if task.tweedie_power else np.ones(len(y_score))


def _memberships(model: Member, matrix: FeatureMatrix, task: Task) -> Array:
    """Return the probability of the group, for each label that a row may have."""
    labels = range(len(task.classes) or 1)
    log_probabilities = [model.predict(matrix.with_number(np.full(len(matrix), y))) for y in labels]
    return np.column_stack([np.exp(each[:, 1]) for each in log_probabilities])


def fit_group_models(data: TrainingData, groups: list[Array]) -> tuple[Adjustment, Array]:
    """Return an adjustment with no weights yet, and its terms for the rows, out of fold.

    `groups` holds, for each group, whether each row belongs to it.
    """
    folds = hashed_folds(data.groups, _FOLDS, data.seed + 3)
    label = data.y if data.task.is_classifier else np.zeros(len(data))
    labelled = replace(data, matrix=data.matrix.with_number(label), task=Binary(["no", "yes"]))
    labelled.matrix.numbers[:, list(data.monotone)] = 0  # so that the shift cannot follow them
    jobs = [(group, fold.train) for group in groups for fold in folds]
    with Workers(labelled, automatic=True) as workers:
        fitted = iter(workers.run(_fit_group_model, jobs))
        models = [[next(fitted) for _ in folds] for _ in groups]
        next(fitted, None)  # lets the workers finish
    terms = np.zeros((len(groups), len(data), len(data.task.classes) or 1))
    for number, fold in enumerate(folds):
        matrix = data.matrix.take(fold.test)
        terms[:, fold.test] = [_memberships(own[number], matrix, data.task) for own in models]
    vectorizer = replace(data.vectorizer, combinations=[], text_model=None)  # which go unused
    return Adjustment(vectorizer, models, []), with_intercept(list(terms))


def _fit_group_model(data: TrainingData, is_member: Array, rows: Array) -> Member:
    return fit_member(replace(data, y=is_member.astype(int)).take(rows), _GROUP_MODEL)
