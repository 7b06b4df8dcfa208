"""Choosing steps, blend weights, temperature and threshold from out-of-fold predictions.

`fit_blend` makes all of these choices on some folds. `cross_fit` then scores each fold with the
choices of the others, so that the cross-validated score owes nothing to them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fairfit.arrays import Array, sample_rows
from fairfit.metrics.metric import Outcomes
from fairfit.metrics.thresholds import DEFAULT_THRESHOLD, choose_threshold
from fairfit.models.ensemble import Candidate
from fairfit.selection.cv_results import CVResults
from fairfit.selection.fitting import FoldResult

_TUNING_CELLS = 100_000
_MIN_TUNING_ROWS = 2000
_SCALE_BOUNDS = (0.8, 1.6)
_INVERSE_TEMPERATURE_BOUNDS = (0.3, 2)
_PICKS = 20
_LEADERS = 3
_LEADER_MARGIN = 0.05  # share of the best loss
_MIN_WEIGHT = 0.08  # a member with less is not worth fitting and running

Loss = Callable[[Array], float]


@dataclass(frozen=True)
class Blend:
    candidates: list[Candidate]  # all of them, most with a weight of 0
    temperature: float = 1
    threshold: float = DEFAULT_THRESHOLD

    def scores(self, cv: CVResults, folds: list[int]) -> Array:
        parts = [
            each.weight * each.scale * cv.outputs(index, each.step, folds)
            for index, each in enumerate(self.candidates)
            if each.weight
        ]
        return cv.task.activate(np.sum(parts, axis=0), self.temperature)


def fit_blend(cv: CVResults, folds: list[int]) -> Blend:
    task, (y_true, sample_weight) = cv.task, cv.labels(folds)
    n_columns = cv.results[0][0].outputs[0][0].size
    rows = sample_rows(len(y_true), max(_TUNING_CELLS // n_columns, _MIN_TUNING_ROWS))
    y_tuning, weight_tuning = y_true[rows], sample_weight[rows]

    def loss(blend: Array, by_main_metric: bool) -> float:
        y_score, metric, threshold = task.activate(blend), cv.metric, DEFAULT_THRESHOLD
        if by_main_metric:
            threshold = choose_threshold(cv.decision, y_tuning, y_score, weight_tuning)
        else:
            metric = task.tuning_metric(metric)
        return metric.loss(task.outcomes(y_tuning, y_score, weight_tuning, threshold))

    selection_loss = partial(loss, by_main_metric=not cv.blend)
    candidates, outputs = [], []
    for index, candidate in enumerate(cv.candidates):
        step = best_step([cv.results[index][fold] for fold in folds])
        output, scale = cv.outputs(index, step, folds)[rows], 1.0
        if candidate.log_target and cv.calibrate:
            scale = _best_factor(output, selection_loss, _SCALE_BOUNDS)
        candidates.append(replace(candidate, step=step, scale=scale))
        outputs.append(scale * output)

    weights = greedy_weights(outputs, selection_loss, _PICKS if cv.blend else 1)
    pairs = zip(candidates, weights, strict=True)
    blend = Blend([replace(candidate, weight=weight) for candidate, weight in pairs])
    if task.is_classifier and cv.calibrate:
        logits, log_loss = np.tensordot(weights, outputs, 1), partial(loss, by_main_metric=False)
        factor = _best_factor(logits, log_loss, _INVERSE_TEMPERATURE_BOUNDS)
        blend = replace(blend, temperature=1 / factor)
    threshold = choose_threshold(cv.decision, y_true, blend.scores(cv, folds), sample_weight)
    return replace(blend, threshold=threshold)


def cross_fit(cv: CVResults) -> Outcomes:
    """Return the out-of-fold outcomes, fold after fold."""
    parts = []
    for fold in cv.folds:
        # A lone fold is one of a large table, where a dozen choices cannot flatter.
        blend = fit_blend(cv, [other for other in cv.folds if other != fold] or cv.folds)
        y_true, sample_weight = cv.labels([fold])
        y_score = blend.scores(cv, [fold])
        parts.append(cv.task.outcomes(y_true, y_score, sample_weight, blend.threshold))
    return Outcomes.concatenate(parts)


def best_step(results: list[FoldResult]) -> int:
    """Return the step with the least loss over all folds."""
    longest = max(len(each.losses) for each in results)
    padded = [np.pad(each.losses, (0, longest - len(each.losses)), "edge") for each in results]
    return int(np.sum(padded, axis=0).argmin())


def _best_factor(output: Array, loss: Loss, bounds: tuple[float, float]) -> float:
    from scipy.optimize import minimize_scalar

    found = minimize_scalar(
        lambda factor: loss(factor * output), bounds=bounds, options={"xatol": 2e-3}
    )
    return round(float(found.x), 3)


def greedy_weights(outputs: list[Array], loss: Loss, n_picks: int) -> list[float]:
    """Return Caruana's ensemble selection: add, again and again, the member that helps most."""
    if len(outputs) == 1:
        return [1.0]
    picks, alone = np.zeros(len(outputs)), np.array([loss(each) for each in outputs])
    # Starting from the best few keeps a handful of odd rows from setting the weights.
    margin = _LEADER_MARGIN * abs(alone.min())
    leaders = [i for i in np.argsort(alone)[:_LEADERS] if alone[i] - alone.min() <= margin]
    picks[leaders] = n_picks // 7
    total = np.tensordot(picks, outputs, 1)
    for size in range(int(picks.sum()) + 1, n_picks + 1):
        best = int(np.argmin([loss((total + each) / size) for each in outputs]))
        picks[best] += 1
        total += outputs[best]
    picks[picks < _MIN_WEIGHT * n_picks] = 0
    return [float(weight) for weight in picks / picks.sum()]
