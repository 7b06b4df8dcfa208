"""Choosing from out-of-fold predictions: steps, shares, calibration and the cut-off.

`choose` makes all of these choices on some folds. `cross_fitted` then scores each fold with the
choices of the others, so that the cross-validated score owes nothing to them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fairfit.arrays import Array, sample_rows
from fairfit.config.params import Decision
from fairfit.metrics.decisions import choose_threshold, outcomes_of
from fairfit.metrics.scores import Outcomes, loss
from fairfit.models.ensemble import Candidate, finished
from fairfit.models.fitting import Trial

_BLEND_STEPS = 20
_TUNING_CELLS = 100_000


@dataclass(frozen=True)
class Contest:
    truths: list[Array]  # by fold
    weights: list[Array]
    metric: str
    decision: Decision
    blend: bool
    calibrate: bool
    candidates: tuple[Candidate, ...] = ()
    trials: tuple[list[Trial], ...] = ()  # by candidate, then by fold

    def with_entry(self, candidate: Candidate, trials: list[Trial]) -> "Contest":
        return replace(
            self, candidates=(*self.candidates, candidate), trials=(*self.trials, trials)
        )

    def only(self, position: int) -> "Contest":
        one = slice(position, position + 1)
        return replace(self, candidates=self.candidates[one], trials=self.trials[one], blend=False)

    def scores(self, position: int, step: int, folds: list[int]) -> Array:
        paths = [self.trials[position][fold].scores for fold in folds]
        return np.concatenate([path[min(step, len(path) - 1)] for path in paths])

    def labels(self, folds: list[int]) -> tuple[Array, Array]:
        truth, weights = (
            np.concatenate([each[fold] for fold in folds]) for each in (self.truths, self.weights)
        )
        return truth, weights


@dataclass(frozen=True)
class Choice:
    candidates: list[Candidate]  # all of them, most with a share of 0
    sharpness: float = 1
    threshold: float = 0.5

    def scores(self, contest: Contest, folds: list[int]) -> Array:
        parts = [
            each.share * each.scale * contest.scores(position, each.step, folds)
            for position, each in enumerate(self.candidates)
            if each.share
        ]
        return finished(np.sum(parts, axis=0), self.sharpness)


def choose(contest: Contest, folds: list[int]) -> Choice:
    truth, weights = contest.labels(folds)
    classifies = contest.trials[0][0].scores[0].ndim == 2
    width = contest.trials[0][0].scores[0][0].size
    rows = sample_rows(len(truth), max(_TUNING_CELLS // width, 2000))
    some_truth, some_weights = truth[rows], weights[rows]

    def loss_of(blend: Array, metric: str) -> float:
        scores = finished(blend)
        cut = (
            choose_threshold(contest.decision, some_truth, scores, some_weights)
            if metric == contest.metric
            else 0.5
        )
        return loss(metric, outcomes_of(some_truth, scores, some_weights, cut))

    # A blend is tuned on log loss whatever the metric: good probabilities serve them all.
    guide = "log_loss" if classifies and contest.blend else contest.metric
    candidates, scores = [], []
    for position, candidate in enumerate(contest.candidates):
        step = _best_step([contest.trials[position][fold] for fold in folds])
        predicted, scale = contest.scores(position, step, folds)[rows], 1.0
        if candidate.log_target and contest.calibrate:
            scale = _best_factor(predicted, lambda scaled: loss_of(scaled, guide), 0.8, 1.6)
        candidates.append(replace(candidate, step=step, scale=scale))
        scores.append(scale * predicted)

    shares = _greedy_shares(
        scores, lambda blend: loss_of(blend, guide), _BLEND_STEPS if contest.blend else 1
    )
    choice = Choice(
        [replace(each, share=share) for each, share in zip(candidates, shares, strict=True)]
    )
    if classifies and contest.calibrate:
        blend = np.tensordot(shares, scores, 1)
        choice = replace(
            choice, sharpness=_best_factor(blend, lambda odds: loss_of(odds, "log_loss"), 0.3, 2)
        )
    return replace(
        choice,
        threshold=choose_threshold(contest.decision, truth, choice.scores(contest, folds), weights),
    )


def cross_fitted(contest: Contest) -> Outcomes:
    """Out-of-fold outcomes, fold after fold."""
    folds = list(range(len(contest.truths)))
    parts = []
    for fold in folds:
        # A lone fold is one of a large table, where a dozen choices cannot flatter.
        choice = choose(contest, [other for other in folds if other != fold] or folds)
        truth, weights = contest.labels([fold])
        parts.append(outcomes_of(truth, choice.scores(contest, [fold]), weights, choice.threshold))
    return Outcomes(
        *(np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0]))
    )


def _best_step(trials: list[Trial]) -> int:
    longest = max(len(trial.losses) for trial in trials)
    padded = [np.pad(trial.losses, (0, longest - len(trial.losses)), "edge") for trial in trials]
    return int(np.sum(padded, axis=0).argmin())


def _best_factor(
    scores: Array, loss_of: Callable[[Array], float], low: float, high: float
) -> float:
    from scipy.optimize import minimize_scalar

    found = minimize_scalar(
        lambda factor: loss_of(factor * scores), bounds=(low, high), options={"xatol": 2e-3}
    )
    return round(float(found.x), 3)


def _greedy_shares(
    scores: list[Array], loss_of: Callable[[Array], float], steps: int
) -> list[float]:
    """Caruana's ensemble selection: add, again and again, the member that helps the most."""
    if len(scores) == 1:
        return [1.0]
    picks, alone = np.zeros(len(scores)), np.array([loss_of(each) for each in scores])
    # Starting from the best few keeps a handful of odd rows from setting the shares.
    leaders = [
        i for i in np.argsort(alone)[:3] if alone[i] - alone.min() <= 0.05 * abs(alone.min())
    ]
    picks[leaders] = steps // 7
    total = np.tensordot(picks, scores, 1)
    for step in range(int(picks.sum()) + 1, steps + 1):
        best = int(np.argmin([loss_of((total + each) / step) for each in scores]))
        picks[best] += 1
        total += scores[best]
    picks[picks < 0.08 * steps] = 0  # too slight to be worth fitting and running
    return [float(share) for share in picks / picks.sum()]
