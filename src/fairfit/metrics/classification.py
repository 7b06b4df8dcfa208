"""Classification metrics: of the positive class where there are two, else macro averages."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from fairfit.arrays import Array, ratio
from fairfit.metrics.metric import Metric, Outcomes, Sums

PROBABILITY_FLOOR = 1e-15
_RANK_BINS = 256


class ClassCounts(NamedTuple):
    """Weighted counts of rows, for each resample and class."""

    true_positives: Array
    support: Array
    predicted: Array


def class_counts(outcomes: Outcomes, sums: Sums) -> ClassCounts:
    n_classes = outcomes.y_score.shape[1]
    return ClassCounts(
        sums.by(outcomes.y_true, n_classes, outcomes.y_true == outcomes.y_pred),
        sums.by(outcomes.y_true, n_classes),
        sums.by(outcomes.y_pred, n_classes),
    )


def ranked_counts(y_score: Array, positive: Array, sums: Sums) -> tuple[Array, Array]:
    """Return the positives and the negatives at each distinct score, the highest first."""
    distinct, ranks = np.unique(-y_score, return_inverse=True)
    size = len(distinct)
    if len(sums.resamples) > 1 and size > _RANK_BINS:
        # Resamples need only the spread, so near scores share a bin. Positives set half the edges.
        steps = np.linspace(0, 1, _RANK_BINS // 2)
        edges = [np.quantile(each, steps) for each in (ranks, ranks[positive]) if len(each)]
        ranks, size = np.searchsorted(np.unique(edges), ranks), _RANK_BINS + 1
    return sums.by(ranks, size, positive), sums.by(ranks, size, ~positive)


def _macro_average(values: Array) -> Array:
    """Return the mean over the classes for which the value is defined."""
    return ratio(np.nansum(values, axis=1), np.isfinite(values).sum(axis=1))


def _from_counts(formula: Callable[[ClassCounts], Array], outcomes: Outcomes, sums: Sums) -> Array:
    counts = class_counts(outcomes, sums)
    values = formula(counts)
    if values.shape[1] == 2:
        return values[:, 1]
    return _macro_average(np.where(counts.support + counts.predicted > 0, values, np.nan))


def _from_ranks(formula: Callable[[Array, Array], Array], outcomes: Outcomes, sums: Sums) -> Array:
    n_classes = outcomes.y_score.shape[1]
    values = [
        formula(*ranked_counts(outcomes.y_score[:, index], outcomes.y_true == index, sums))
        for index in ([1] if n_classes == 2 else range(n_classes))
    ]
    return _macro_average(np.column_stack(values))


def _log_loss(outcomes: Outcomes, sums: Sums) -> Array:
    of_true_class = outcomes.y_score[np.arange(len(outcomes)), outcomes.y_true]
    return sums.mean(-np.log(np.maximum(of_true_class, PROBABILITY_FLOOR)))


def _accuracy(outcomes: Outcomes, sums: Sums) -> Array:
    return sums.mean(outcomes.y_true == outcomes.y_pred)


def _balanced_accuracy(outcomes: Outcomes, sums: Sums) -> Array:
    counts = class_counts(outcomes, sums)
    return _macro_average(ratio(counts.true_positives, counts.support))


def _within_one(outcomes: Outcomes, sums: Sums) -> Array:
    return sums.mean(np.abs(outcomes.y_true - outcomes.y_pred) <= 1)


def _grades_off(outcomes: Outcomes, sums: Sums) -> Array:
    return sums.mean(np.abs(outcomes.y_true - outcomes.y_pred))


def _n_in_rarer_class(outcomes: Outcomes) -> int:
    return int(len(outcomes) - np.bincount(outcomes.y_true).max())


def _n_flagged(outcomes: Outcomes) -> int:
    return int(np.count_nonzero(outcomes.y_pred))


def _precision(counts: ClassCounts) -> Array:
    return ratio(counts.true_positives, counts.predicted, 0)


def _recall(counts: ClassCounts) -> Array:
    return ratio(counts.true_positives, counts.support, 0)


def _f1(counts: ClassCounts) -> Array:
    return ratio(2 * counts.true_positives, counts.support + counts.predicted, 0)


def _auc(positives: Array, negatives: Array) -> Array:
    above = np.cumsum(positives, axis=1) - positives / 2
    return ratio((negatives * above).sum(axis=1), positives.sum(axis=1) * negatives.sum(axis=1))


def _average_precision(positives: Array, negatives: Array) -> Array:
    precision = ratio(np.cumsum(positives, axis=1), np.cumsum(positives + negatives, axis=1), 0)
    return ratio((positives * precision).sum(axis=1), positives.sum(axis=1))


# On separable classes it would go on shrinking for ever, to no purpose.
LOG_LOSS = Metric(
    "log_loss", "log loss", "classification", _log_loss, response="probabilities", negligible=0.001
)

# These move in jumps, which would stop a fit by chance.
_proportion = partial(
    Metric, problem="classification", greater_is_better=True, bounds=(0, 1), surrogate=LOG_LOSS
)
# For these, "always negative" is too easy to beat.
_of_positives = partial(_proportion, baseline_is_always_positive=True, n_cases=_n_in_rarer_class)
_of_ranking = partial(_proportion, response="ranking", n_cases=_n_in_rarer_class)

ACCURACY = _proportion("accuracy", "accuracy", compute=_accuracy, is_headline=True)
BALANCED_ACCURACY = _proportion(
    "balanced_accuracy", "balanced accuracy", compute=_balanced_accuracy, n_cases=_n_in_rarer_class
)
PRECISION = _of_positives(
    "precision", "precision", compute=partial(_from_counts, _precision), n_cases=_n_flagged
)
RECALL = _of_positives("recall", "recall", compute=partial(_from_counts, _recall))
F1 = _of_positives("f1", "F1", compute=partial(_from_counts, _f1))
ROC_AUC = _of_ranking("roc_auc", "AUC", compute=partial(_from_ranks, _auc), is_headline=True)
AVERAGE_PRECISION = _of_ranking(
    "average_precision", "average precision", compute=partial(_from_ranks, _average_precision)
)
WITHIN_ONE = _proportion(
    "within_one", "share within one grade", problem="ordinal", compute=_within_one
)
GRADES_OFF = Metric(
    "grades_off", "mean error in grades", "ordinal", _grades_off, surrogate=LOG_LOSS
)
