"""Gaps between groups as linear functions of the predictions, and how far each is from its aim."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fairfit.arrays import Array
from fairfit.bias.findings import ERROR_RATES, MIN_DOUBLED_GAP
from fairfit.metrics.metric import Outcomes, weighted_mean

_MIN_CASES = 30  # behind a rate. A constraint on fewer would chase noise.
_MARGIN = 2.2  # standard errors, so that the check on more rows can show the gap to be within
_MIN_AIM = 0.2  # of the limit


@dataclass(frozen=True)
class Gap:
    """One criterion in one group, held against all other rows."""

    criterion: str
    inside: Array  # whether each row is in the group


@dataclass(frozen=True)
class LinearGaps:
    """The mean in a group and in the rest is `weights @ predictions + offsets`."""

    weights: Array  # by gap, side and row
    offsets: Array  # by gap and side
    errors: Array  # each gap's standard error
    is_error_rate: Array
    tolerance: float

    @classmethod
    def of(cls, gaps: list[Gap], outcomes: Outcomes, tolerance: float) -> Self | None:
        """Return those of the gaps that enough rows stand behind, if any."""
        if not (parts := [found for gap in gaps if (found := _linear(gap, outcomes))]):
            return None
        weights, offsets, errors, is_error_rate = map(np.array, zip(*parts, strict=True))
        return cls(weights, offsets, errors, is_error_rate, tolerance)

    def excesses(self, predictions: Array) -> tuple[Array, Array]:
        """Return how far each gap is above and below its aim, and the derivatives of those by the
        means on both sides."""
        inside, outside = (self.weights @ predictions + self.offsets).T
        doubled = np.minimum(np.maximum(outside, MIN_DOUBLED_GAP), self.tolerance)
        limit = np.where(self.is_error_rate, doubled, self.tolerance)
        upper, lower = self._aim(limit), self._aim(self.tolerance)
        follows_rest = (limit == outside) & (upper == limit - _MARGIN * self.errors)
        ones = np.ones(len(inside))
        derivatives = np.array([[ones, -ones - follows_rest], [-ones, ones]])
        return np.array([inside - outside - upper, outside - inside - lower]), derivatives

    def _aim(self, limit: Array | float) -> Array:
        """A noisy gap is not pushed nearer to zero than its noise, which would only fit that."""
        least = np.clip(self.errors, _MIN_AIM * limit, limit / 2)
        return np.asarray(np.maximum(limit - _MARGIN * self.errors, least))


def _linear(gap: Gap, outcomes: Outcomes) -> tuple[Array, Array, float, bool] | None:
    y, everyone = outcomes.y_true, np.ones(len(outcomes), bool)
    about, sign, offset = {
        "false_positive_rate": (y == 0, 1, 0.0 * everyone),
        "false_negative_rate": (y == 1, -1, 1.0 * everyone),
        "selection_rate": (everyone, 1, 0.0 * everyone),
        "signed_error": (everyone, 1, -y),
    }[gap.criterion]
    sides = outcomes.sample_weight * about * np.array([gap.inside, ~gap.inside])
    if np.count_nonzero(sides, axis=1).min() < _MIN_CASES:
        return None
    sides, values = sides / sides.sum(axis=1, keepdims=True), sign * outcomes.y_pred + offset
    variance = sum(side**2 @ (values - side @ values) ** 2 for side in sides)
    unit = weighted_mean(np.abs(y), sides[0]) or 1 if gap.criterion == "signed_error" else 1
    error = np.sqrt(variance) / unit
    return sign * sides / unit, sides @ offset / unit, error, gap.criterion in ERROR_RATES
