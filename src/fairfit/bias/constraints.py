"""The least costly shift of out-of-fold scores that brings each gap within its bound."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from fairfit.arrays import Array, ratio
from fairfit.bias.linear_gaps import Gap, LinearGaps
from fairfit.metrics.metric import Outcomes
from fairfit.selection.adjustment import log_odds, slopes
from fairfit.tasks.task import Task

_SOFTNESS = 0.12  # of a decision, in standard deviations of the log odds, at 1,000 rows
_MAX_WEIGHT = 4  # in standard deviations of the score for each of a term
_NOISE_ROWS = 50  # over the number of rows: the variance under which a direction is mostly noise
_RIDGE = 1e-4
_PENALTIES = (30, 1000)  # on the square of a gap's excess, raised once the search is near
_OPTIONS = {"maxiter": 40, "ftol": 1e-6}


class _Shifted(NamedTuple):
    """Each row's prediction and expected loss under a shift, with their derivatives by it."""

    predictions: Array
    slopes: Array
    losses: Array
    loss_slopes: Array


@dataclass(frozen=True)
class Constrained:
    """Out-of-fold rows, the terms by which their scores may be shifted, and their gaps."""

    outcomes: Outcomes
    terms: Array  # the first is the intercept
    gaps: list[Gap]
    task: Task
    threshold: float
    tolerance: float

    def take(self, rows: Array) -> Self:
        gaps = [replace(each, inside=each.inside[rows]) for each in self.gaps]
        return replace(self, outcomes=self.outcomes.take(rows), terms=self.terms[rows], gaps=gaps)

    def solve(self, effort: float) -> Array:
        """Return the terms' weights that go this share of the way from each gap to its aim."""
        centre, whitening = _whitening(self.terms)
        size, respond = self._soft_decisions() if self.task.is_classifier else self._numbers()
        basis = (self.terms - centre) @ whitening * size
        weights: Array = whitening @ self._minimise(basis, respond, effort) * size
        weights[0] -= weights @ centre
        return weights

    def _minimise(self, basis: Array, respond: Callable[[Array], _Shifted], effort: float) -> Array:
        from scipy.optimize import minimize

        weights = np.zeros(basis.shape[1])
        if not (gaps := LinearGaps.of(self.gaps, self.outcomes, self.tolerance)):
            return weights
        own = gaps.excesses(respond(basis @ weights).predictions)[0].clip(0)
        shares = self.outcomes.sample_weight / self.outcomes.sample_weight.sum()

        def objective(weights: Array, penalty: float) -> tuple[float, Array]:
            shifted = respond(basis @ weights)
            excesses, derivatives = gaps.excesses(shifted.predictions)
            excesses = (excesses - (1 - effort) * own).clip(0)
            by_mean = np.einsum("bg,bsg->gs", 2 * penalty * excesses, derivatives)
            by_shift = np.tensordot(by_mean, gaps.weights) * shifted.slopes
            value = shares @ shifted.losses + penalty * (excesses**2).sum()
            gradient = (shares * shifted.loss_slopes + by_shift) @ basis
            return float(value + _RIDGE * weights @ weights), gradient + 2 * _RIDGE * weights

        options = {"jac": True, "bounds": [(-_MAX_WEIGHT, _MAX_WEIGHT)] * len(weights)}
        with threadpool_limits(1, "blas"):  # threads change the last bit of a sum
            for penalty in _PENALTIES if own.any() else ():
                weights = minimize(objective, weights, penalty, options=_OPTIONS, **options).x
        return weights

    def _soft_decisions(self) -> tuple[float, Callable[[Array], _Shifted]]:
        """Return the scores' spread, and their response. A hard decision would have no slope."""
        y_score, threshold = self.outcomes.y_score, float(np.clip(self.threshold, 1e-6, 1 - 1e-6))
        margins = log_odds(y_score) - logit(threshold)
        softness = _SOFTNESS * margins.std() * (1000 / len(margins)) ** 0.2 or 1
        # What flagging a row is expected to cost, by the model's own probability.
        costs = (threshold - y_score[:, 1]) / np.sqrt(threshold * (1 - threshold))

        def respond(shift: Array) -> _Shifted:
            soft = expit((margins + shift) / softness)
            slope = soft * (1 - soft) / softness
            return _Shifted(soft, slope, soft * costs, slope * costs)

        return float(margins.std()), respond

    def _numbers(self) -> tuple[float, Callable[[Array], _Shifted]]:
        y_score = self.outcomes.y_score
        slope, unit = slopes(y_score, self.task), 2 * y_score.std() or 1

        def respond(shift: Array) -> _Shifted:
            moved = shift * slope / unit
            return _Shifted(y_score + shift * slope, slope, moved**2, 2 * moved * slope / unit)

        return float(y_score.std() / slope.mean()), respond


def _whitening(terms: Array) -> tuple[Array, Array]:
    """Return the centre, and a matrix that makes the terms about uncorrelated.

    A group's terms under either label are nearly equal, and the cheapest shift is their difference.
    """
    centre = np.append(0, terms[:, 1:].mean(axis=0))
    scaled = ratio(1, np.sqrt(((terms - centre) ** 2).mean(axis=0)), 0)
    standard = (terms - centre) * scaled
    with threadpool_limits(1, "blas"):
        variances, axes = np.linalg.eigh(standard.T @ standard / len(terms))
    return centre, scaled[:, None] * axes / np.sqrt(variances + _NOISE_ROWS / len(terms)) @ axes.T
