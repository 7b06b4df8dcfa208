"""Any measure as a weighted mean over some rows, in a group and in the rest, with its doubt.

Rows of one unit are not independent, so variances are taken over units.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from fairfit.arrays import Array
from fairfit.bias.findings import Interval


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float
    units: int
    trials: float  # the independent rows that it is worth
    is_rate: bool

    def bounds(self, alpha: float) -> tuple[float, float]:
        if self.units < 2:
            return (0, 1) if self.is_rate else (math.nan, math.nan)
        if not self.is_rate:
            reach = stdtrit(self.units - 1, 1 - alpha / 2) * math.sqrt(self.variance)
            return self.value - reach, self.value + reach
        # Wilson's interval, which stays sound near 0 and 1.
        z, n, p = ndtri(1 - alpha / 2), self.trials, min(max(self.value, 0), 1)
        centre, reach = p + z**2 / (2 * n), z * math.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
        return (centre - reach) / (1 + z**2 / n), (centre + reach) / (1 + z**2 / n)


def gap_interval(group: Mean, rest: Mean, scale: float = 1) -> Interval:
    """Newcombe's way of joining two intervals into one for their difference."""

    def interval(alpha: float) -> tuple[float, float]:
        (low, high), (rest_low, rest_high) = group.bounds(alpha), rest.bounds(alpha)
        gap = group.value - rest.value
        down = math.hypot(group.value - low, rest_high - rest.value)
        up = math.hypot(high - group.value, rest.value - rest_low)
        return (gap - down) / scale, (gap + up) / scale

    return interval


class Measure:
    """`values` averaged with `weights`, which are 0 for rows that the measure is not about."""

    def __init__(self, values: Array, weights: Array, units: Array) -> None:
        """`units` are numbered from 0."""
        self._is_rate = values.dtype == bool
        self._tops, self._weights, self._units = values * weights, weights, units
        self._unit_tops, self._unit_weights = (
            np.bincount(units, self._tops),
            np.bincount(units, weights),
        )
        self._whole = _moments(self._unit_tops, self._unit_weights)
        self._all_apart = len(self._unit_weights) == len(units)

    def split(self, rows: Array) -> tuple[Mean, Mean]:
        """The mean in `rows` and in all other rows, at a cost that grows only with `rows`."""
        tops, weights = self._tops[rows], self._weights[rows]
        if self._all_apart:
            inside = _moments(tops, weights)
            return self._mean(inside), self._mean(self._whole - inside)
        touched, codes = np.unique(self._units[rows], return_inverse=True)
        tops, weights = np.bincount(codes, tops), np.bincount(codes, weights)
        all_tops, all_weights = self._unit_tops[touched], self._unit_weights[touched]
        rest = (
            self._whole
            - _moments(all_tops, all_weights)
            + _moments(all_tops - tops, all_weights - weights)
        )
        return self._mean(_moments(tops, weights)), self._mean(rest)

    def _mean(self, moments: Array) -> Mean:
        units, top, weight, top_top, top_weight, weight_weight = moments.tolist()
        if units < 1:
            return Mean(math.nan, math.nan, 0, 0, self._is_rate)
        value = top / weight
        scatter = max(top_top - 2 * value * top_weight + value**2 * weight_weight, 0)
        variance = scatter / weight**2
        trials = value * (1 - value) / variance if variance > 1e-14 else weight**2 / weight_weight
        variance *= units / max(units - 1, 1)
        return Mean(value, variance, round(units), max(trials, 1), self._is_rate)


def _moments(tops: Array, weights: Array) -> Array:
    used = (weights > 1e-12).sum()
    return np.array(
        [used, tops.sum(), weights.sum(), tops @ tops, tops @ weights, weights @ weights]
    )
