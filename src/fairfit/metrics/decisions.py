"""Turning probabilities into answers."""

import numpy as np

from fairfit.arrays import Array, ratio
from fairfit.config.params import Decision
from fairfit.metrics.scores import Outcomes, Sums, ranked_counts


def answers_of(scores: Array, threshold: float) -> Array:
    if scores.ndim == 1:
        return scores
    answers: Array = (
        (scores[:, 1] >= threshold).astype(int) if scores.shape[1] == 2 else scores.argmax(axis=1)
    )
    return answers


def outcomes_of(truth: Array, scores: Array, weights: Array, threshold: float = 0.5) -> Outcomes:
    return Outcomes(truth, scores, answers_of(scores, threshold), weights)


def choose_threshold(rule: Decision, truth: Array, scores: Array, weights: Array) -> float:
    """The cut-off that serves the rule best on these rows."""
    if not (rule.best or rule.recall or rule.top or rule.costs) or not truth.any():
        return rule.threshold
    chance = scores[:, 1]
    hits, alarms = (
        np.append(0, np.cumsum(each))
        for each in ranked_counts(chance, truth == 1, Sums.plain(weights))
    )
    if rule.recall:
        taken = np.argmax(hits >= rule.recall * hits[-1] * (1 - 1e-12))
    elif rule.top:
        taken = np.abs(hits + alarms - rule.top * weights.sum()).argmin()
    elif rule.costs:
        taken = (rule.costs.false_alarm * alarms - rule.costs.miss * hits).argmin()
    else:
        taken = ratio(2 * hits, hits + alarms + hits[-1], 0).argmax()
    steps = np.concatenate([[1 + 1e-9], np.unique(chance)[::-1], [0]])
    return float(steps[taken : taken + 2].mean())


def naive_scores(truth: Array, weights: Array, classes: int, metric: str) -> Array:
    """The best guess that uses no feature: the class shares, the mean, or the median for MAE."""
    if classes:
        # Half a row of each class, so that one never seen is not called impossible.
        shares = np.bincount(truth, weights / weights.mean(), classes)
        shares[shares == 0] = 0.5
        return np.array([shares / shares.sum()])
    if metric == "mae":
        return np.array([np.quantile(truth, 0.5, weights=weights, method="inverted_cdf")])
    if metric == "rmsle" and truth.min() >= 0:
        return np.array([np.expm1(np.average(np.log1p(truth), weights=weights))])
    return np.array([np.average(truth, weights=weights)])
