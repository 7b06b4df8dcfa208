"""Each metric as a function of sums over rows, so that one formula serves the score and its
thousand resamples. The tests hold every one to scikit-learn's value."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np

from fairfit.arrays import Array, ratio
from fairfit.errors import UserError, nearest

PROBABILITY_FLOOR = 1e-15
_RANK_BINS = 256


@dataclass(frozen=True)
class Outcomes:
    """What was true and what was predicted, for the same rows."""

    truth: Array  # numbers, or positions among the classes
    scores: Array  # numbers, or a column of probabilities for each class
    answers: Array  # numbers, or the class decided on
    weights: Array

    @property
    def classes(self) -> int:
        return int(self.scores.shape[1]) if self.scores.ndim == 2 else 0

    def take(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))


@dataclass(frozen=True)
class Sums:
    """Weighted sums over rows: one for each draw, which says how often it takes each block."""

    weights: Array
    blocks: Array
    draws: Array = field(default_factory=lambda: np.ones((1, 1)))

    @classmethod
    def plain(cls, weights: Array) -> Self:
        return cls(weights, np.zeros(len(weights), int))

    def by(self, codes: Array, size: int, values: Array | float = 1) -> Array:
        width = self.draws.shape[1]
        cells = np.bincount(self.blocks * size + codes, self.weights * values, width * size)
        sums: Array = self.draws @ cells.reshape(width, size)
        return sums

    def mean(self, values: Array) -> Array:
        none = np.zeros(len(values), int)
        return ratio(self.by(none, 1, values), self.by(none, 1))[:, 0]


def _mse(o: Outcomes, sums: Sums) -> Array:
    return sums.mean((o.scores - o.truth) ** 2)


def _rmsle(o: Outcomes, sums: Sums) -> Array:
    truth = np.log1p(np.where(o.truth < 0, np.nan, o.truth))
    return np.sqrt(sums.mean((np.log1p(np.maximum(o.scores, 0)) - truth) ** 2))


def _r2(o: Outcomes, sums: Sums) -> Array:
    centred = o.truth - o.truth.mean()
    return 1 - ratio(_mse(o, sums), sums.mean(centred**2) - sums.mean(centred) ** 2)


def _log_loss(o: Outcomes, sums: Sums) -> Array:
    given = o.scores[np.arange(len(o.truth)), o.truth]
    return sums.mean(-np.log(np.maximum(given, PROBABILITY_FLOOR)))


def class_counts(o: Outcomes, sums: Sums) -> tuple[Array, Array, Array]:
    """For each class: rows rightly given it, rows that have it, and rows given it."""
    right = sums.by(o.truth, o.classes, o.truth == o.answers)
    return right, sums.by(o.truth, o.classes), sums.by(o.answers, o.classes)


def _average(values: Array) -> Array:
    """Over the classes for which there is a value."""
    return ratio(np.nansum(values, axis=1), np.isfinite(values).sum(axis=1))


def _of_answers(
    formula: Callable[[Array, Array, Array], Array],
) -> Callable[[Outcomes, Sums], Array]:
    def metric(o: Outcomes, sums: Sums) -> Array:
        right, have, given = class_counts(o, sums)
        values = formula(right, have, given)
        return (
            values[:, 1] if o.classes == 2 else _average(np.where(have + given > 0, values, np.nan))
        )

    return metric


def ranked_counts(scores: Array, positive: Array, sums: Sums) -> tuple[Array, Array]:
    """Positives and negatives at each score, the highest first."""
    distinct, ranks = np.unique(-scores, return_inverse=True)
    size = len(distinct)
    if len(sums.draws) > 1 and size > _RANK_BINS:
        # Resamples need only the spread, so near scores share a bin. Positives set half the edges.
        steps = np.linspace(0, 1, _RANK_BINS // 2)
        edges = [np.quantile(each, steps) for each in (ranks, ranks[positive]) if len(each)]
        ranks, size = np.searchsorted(np.unique(edges), ranks), _RANK_BINS + 1
    return sums.by(ranks, size, positive), sums.by(ranks, size, ~positive)


def auc_of(positives: Array, negatives: Array) -> Array:
    above = np.cumsum(positives, axis=1) - positives / 2
    return ratio((negatives * above).sum(axis=1), positives.sum(axis=1) * negatives.sum(axis=1))


def _average_precision(positives: Array, negatives: Array) -> Array:
    precision = ratio(np.cumsum(positives, axis=1), np.cumsum(positives + negatives, axis=1), 0)
    return ratio((positives * precision).sum(axis=1), positives.sum(axis=1))


def _of_ranks(formula: Callable[[Array, Array], Array]) -> Callable[[Outcomes, Sums], Array]:
    def metric(o: Outcomes, sums: Sums) -> Array:
        judged = [1] if o.classes == 2 else range(o.classes)
        values = [formula(*ranked_counts(o.scores[:, c], o.truth == c, sums)) for c in judged]
        return _average(np.column_stack(values))

    return metric


@dataclass(frozen=True)
class Metric:
    label: str
    compute: Callable[[Outcomes, Sums], Array]
    sign: int = 1  # 1 where less is better, -1 where more is


REGRESSION = {
    "mae": Metric("MAE", lambda o, sums: sums.mean(np.abs(o.scores - o.truth))),
    "rmse": Metric("RMSE", lambda o, sums: np.sqrt(_mse(o, sums))),
    "mse": Metric("MSE", _mse),
    "rmsle": Metric("RMSLE", _rmsle),
    "r2": Metric("R²", _r2, -1),
}
CLASSIFICATION = {
    "accuracy": Metric("accuracy", lambda o, sums: sums.mean(o.truth == o.answers), -1),
    "balanced_accuracy": Metric(
        "balanced accuracy", lambda o, sums: _average(ratio(*class_counts(o, sums)[:2])), -1
    ),
    "precision": Metric(
        "precision", _of_answers(lambda right, _, given: ratio(right, given, 0)), -1
    ),
    "recall": Metric("recall", _of_answers(lambda right, have, _: ratio(right, have, 0)), -1),
    "f1": Metric(
        "F1", _of_answers(lambda right, have, given: ratio(2 * right, have + given, 0)), -1
    ),
    "roc_auc": Metric("AUC", _of_ranks(auc_of), -1),
    "average_precision": Metric("average precision", _of_ranks(_average_precision), -1),
    "log_loss": Metric("log loss", _log_loss),
}
METRICS = REGRESSION | CLASSIFICATION


def score(metric: str, outcomes: Outcomes) -> float:
    return float(METRICS[metric].compute(outcomes, Sums.plain(outcomes.weights))[0])


def loss(metric: str, outcomes: Outcomes) -> float:
    """The score turned so that less is better; infinite where it has no value."""
    value = METRICS[metric].sign * score(metric, outcomes)
    return np.inf if np.isnan(value) else value


def all_scores(outcomes: Outcomes) -> dict[str, float]:
    """Every metric that has a value on these rows."""
    found = {
        name: score(name, outcomes) for name in (CLASSIFICATION if outcomes.classes else REGRESSION)
    }
    return {name: value for name, value in found.items() if np.isfinite(value)}


def main_metric(named: str, classification: bool) -> str:
    known = CLASSIFICATION if classification else REGRESSION
    if named == "auto":
        return "log_loss" if classification else "rmse"
    if named not in known:
        raise UserError(
            f"train.metric: {named!r} is not a metric of this task. {nearest(named, known)}"
        )
    return named
