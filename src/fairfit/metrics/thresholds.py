"""Choosing the decision threshold of a binary classifier."""

import numpy as np

from fairfit.arrays import Array, ratio
from fairfit.config.params import Decision
from fairfit.metrics.classification import ranked_counts
from fairfit.metrics.metric import Sums

DEFAULT_THRESHOLD = 0.5


def choose_threshold(rule: Decision, y_true: Array, y_score: Array, sample_weight: Array) -> float:
    """Return the threshold that serves the rule best on these rows."""
    if not rule.has_aim or not y_true.any():
        return rule.threshold
    probability = y_score[:, 1]
    true_positives, false_positives = (
        np.append(0, np.cumsum(each))
        for each in ranked_counts(probability, y_true == 1, Sums.once(sample_weight))
    )
    flagged, positives = true_positives + false_positives, true_positives[-1]
    if rule.recall:
        best = np.argmax(true_positives >= rule.recall * positives * (1 - 1e-12))
    elif rule.top:
        best = np.abs(flagged - rule.top * sample_weight.sum()).argmin()
    elif costs := rule.costs:
        best = (costs.false_alarm * false_positives - costs.miss * true_positives).argmin()
    else:
        best = ratio(2 * true_positives, flagged + positives, 0).argmax()
    steps = np.concatenate([[1 + 1e-9], np.unique(probability)[::-1], [0]])
    return float(steps[best : best + 2].mean())
