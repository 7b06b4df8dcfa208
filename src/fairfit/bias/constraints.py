"""The least costly shift of out-of-fold scores that brings each gap within its bound."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from fairfit.arrays import Array, ratio
from fairfit.bias.findings import MIN_DOUBLED_GAP
from fairfit.metrics.metric import Outcomes, weighted_mean
from fairfit.selection.adjustment import log_odds, slopes
from fairfit.tasks.task import Task

_MIN_CASES = 30  # behind a rate. A constraint on fewer would chase noise.
_MARGIN = 2.2  # standard errors, so that the check on more rows can show the gap to be within
_MIN_AIM = 0.2  # of the limit
_SOFTNESS = 0.12  # of a decision, in standard deviations of the log odds, at 1,000 rows
_MAX_WEIGHT = 4  # in standard deviations of the score for each of a term
_RIDGE = 1e-4
_OPTIONS = {"maxiter": 40, "ftol": 1e-6}
_PENALTIES = (30, 1000)  # on a gap past its bound, raised once the search is near


@dataclass(frozen=True)
class Gap:
    """One criterion in one group, held against all other rows."""

    criterion: str
    inside: Array  # whether each row is in the group


@dataclass(frozen=True)
class Constrained:
    """Out-of-fold rows, and their gaps as weighted means of a smooth function of the shift."""

    outcomes: Outcomes
    terms: Array
    gaps: list[Gap]
    task: Task
    threshold: float
    tolerance: float

    def take(self, rows: Array) -> Self:
        gaps = [replace(each, inside=each.inside[rows]) for each in self.gaps]
        return replace(self, outcomes=self.outcomes.take(rows), terms=self.terms[rows], gaps=gaps)

    def solve(self, effort: float) -> Array:
        """Return the terms' weights that go this share of the way from each gap to its aim."""
        from scipy.optimize import minimize

        centre, spread = self.terms.mean(axis=0), self.terms.std(axis=0)
        centre[0], spread[0] = 0, 1
        size = self._score_spread()
        basis = ratio(self.terms - centre, spread, 0) * size
        objective = _Objective(self, basis, effort)
        weights, bounds = np.zeros(basis.shape[1]), [(-_MAX_WEIGHT, _MAX_WEIGHT)] * basis.shape[1]
        for penalty in _PENALTIES if objective.has_work() else ():
            with threadpool_limits(1, "blas"):  # threads change the last bit of a sum
                weights = minimize(
                    objective,
                    weights,
                    (penalty,),
                    "L-BFGS-B",
                    True,
                    bounds=bounds,
                    options=_OPTIONS,
                ).x
        weights = ratio(weights * size, spread, 0)
        weights[0] -= weights @ centre
        return weights

    def _score_spread(self) -> float:
        y_score = self.outcomes.y_score
        if self.task.is_classifier:
            return float(log_odds(y_score).std())
        return float(y_score.std() / slopes(y_score, self.task).mean())


class _Objective:
    """The expected loss of a shift, plus a penalty on the square of each gap's excess."""

    def __init__(self, problem: Constrained, basis: Array, effort: float) -> None:
        outcomes, self._task, self._basis = problem.outcomes, problem.task, basis
        self._weight = outcomes.sample_weight / outcomes.sample_weight.sum()
        self._y_score, self._tolerance = outcomes.y_score, problem.tolerance
        if self._task.is_classifier:
            threshold = float(np.clip(problem.threshold, 1e-6, 1 - 1e-6))
            self._margins = log_odds(outcomes.y_score) - logit(threshold)
            self._softness = _SOFTNESS * self._margins.std() * (1000 / len(outcomes)) ** 0.2 or 1
            # What flagging a row is expected to cost, by the model's own probability.
            self._costs = (threshold - outcomes.y_score[:, 1]) / (
                threshold * (1 - threshold)
            ) ** 0.5
        rows = [found for gap in problem.gaps if (found := self._linear(gap, outcomes))]
        self._n_gaps = len(rows)
        if rows:
            self._inside, self._outside, self._offsets, errors, is_rate = map(
                np.array, zip(*rows, strict=True)
            )
            self._errors, self._is_error_rate = errors, is_rate
            self._slack = np.zeros((2, len(rows)))
            self._slack = (1 - effort) * self._excesses(np.zeros(len(outcomes)))[0].clip(0)

    def _linear(
        self, gap: Gap, outcomes: Outcomes
    ) -> tuple[Array, Array, Array, float, bool] | None:
        """Return the weights and offsets that give both means from the soft predictions, the
        standard error of the gap, and whether it is of an error rate."""
        y, y_pred = outcomes.y_true, outcomes.y_pred
        about, sign, offset = {
            "false_positive_rate": (y == 0, 1, np.zeros(len(y))),
            "false_negative_rate": (y == 1, -1, np.ones(len(y))),
            "selection_rate": (np.ones(len(y), bool), 1, np.zeros(len(y))),
            "signed_error": (np.ones(len(y), bool), 1, -y),
        }[gap.criterion]
        sides = [self._weight * about * side for side in (gap.inside, ~gap.inside)]
        if min(map(np.count_nonzero, sides)) < _MIN_CASES:
            return None
        unit = 1 if self._task.is_classifier else weighted_mean(np.abs(y), sides[0]) or 1
        sides = [side / side.sum() for side in sides]
        values = sign * y_pred + offset
        error = np.sqrt(sum(side**2 @ (values - side @ values) ** 2 for side in sides)) / unit
        inside, outside = (side / unit for side in sides)
        offsets = np.array([inside @ offset, outside @ offset])
        return sign * inside, sign * outside, offsets, error, gap.criterion.startswith("false")

    def _predictions(self, shift: Array) -> tuple[Array, Array]:
        """Return the soft predictions, and their derivative by the shift."""
        if self._task.is_classifier:
            soft = expit((self._margins + shift) / self._softness)
            return soft, soft * (1 - soft) / self._softness
        slope = slopes(self._y_score, self._task)
        return self._y_score + shift * slope, slope

    def _excesses(self, shift: Array) -> tuple[Array, Array]:
        """Return how far each gap is above and below its bounds, and whether the upper one moves
        with the rest's rate."""
        soft = self._predictions(shift)[0]
        inside, outside = np.array([self._inside @ soft, self._outside @ soft]) + self._offsets.T
        follows = self._is_error_rate & (outside > MIN_DOUBLED_GAP) & (outside < self._tolerance)
        doubled = np.minimum(np.maximum(outside, MIN_DOUBLED_GAP), self._tolerance)
        limits = [
            np.where(self._is_error_rate, doubled, self._tolerance),
            0 * inside + self._tolerance,
        ]
        # A noisy gap is not pushed nearer to zero than its noise, which would only fit that.
        aims = [
            np.maximum(
                each - _MARGIN * self._errors, np.clip(self._errors, _MIN_AIM * each, each / 2)
            )
            for each in limits
        ]
        excesses = np.array([inside - outside - aims[0], outside - inside - aims[1]]) - self._slack
        return excesses, follows & (limits[0] - _MARGIN * self._errors >= aims[0])

    def has_work(self) -> bool:
        return bool(self._n_gaps and (self._excesses(np.zeros(len(self._weight)))[0] > 0).any())

    def __call__(self, weights: Array, penalty: float) -> tuple[float, Array]:
        shift = self._basis @ weights
        soft, derivative = self._predictions(shift)
        if self._task.is_classifier:
            loss, by_soft = self._weight @ (soft * self._costs), self._weight * self._costs
        else:
            moved = (soft - self._y_score) / (self._y_score.std() or 1)
            loss = self._weight @ moved**2 / 4
            by_soft = self._weight * moved / 2 / (self._y_score.std() or 1)
        excesses, follows = self._excesses(shift)
        above, below = excesses.clip(0)
        pull = (above - below) @ self._inside - (above * (1 + follows) - below) @ self._outside
        loss += penalty * (above @ above + below @ below) + _RIDGE * weights @ weights
        gradient = ((by_soft + 2 * penalty * pull) * derivative) @ self._basis
        return float(loss), gradient + 2 * _RIDGE * weights
