"""Per-group metrics with cluster-robust confidence intervals.

A cluster is the rows that share a key or a `split.group`. They are not independent, so variances
are taken over clusters.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from fairfit.arrays import Array
from fairfit.bias.findings import Interval

MIN_CLUSTERS = 30  # in a subgroup, and behind a rate, before a wide interval holds back a pass
_NO_WEIGHT = 1e-12
_NO_VARIANCE = 1e-14


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float
    n_clusters: int
    effective_size: float
    is_rate: bool

    @classmethod
    def of(cls, values: Array) -> Self:
        """Return the mean of independent values."""
        variance = float(values.var(ddof=1)) / len(values) if len(values) > 1 else np.nan
        return cls(float(values.mean()), variance, len(values), len(values), is_rate=False)

    def bounds(self, alpha: float) -> tuple[float, float]:
        if self.n_clusters < 2:
            return (0, 1) if self.is_rate else (math.nan, math.nan)
        if not self.is_rate:
            margin = stdtrit(self.n_clusters - 1, 1 - alpha / 2) * math.sqrt(self.variance)
            return self.value - margin, self.value + margin
        z, n, p = ndtri(1 - alpha / 2), self.effective_size, min(max(self.value, 0), 1)
        if self.n_clusters < MIN_CLUSTERS:  # Clopper and Pearson's exact interval
            n = min(n, self.n_clusters)
            low = betaincinv(p * n, n - p * n + 1, alpha / 2) if p > 0 else 0
            return low, betaincinv(p * n + 1, n - p * n, 1 - alpha / 2) if p < 1 else 1
        # Wilson's, which stays sound near 0 and 1.
        centre, margin = p + z**2 / (2 * n), z * math.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
        return (centre - margin) / (1 + z**2 / n), (centre + margin) / (1 + z**2 / n)


def gap_interval(inside: Mean, outside: Mean, scale: float = 1, times: float = 1) -> Interval:
    """Return Newcombe's interval for one mean less `times` the other."""

    def interval(alpha: float) -> tuple[float, float]:
        (low, high), (outside_low, outside_high) = inside.bounds(alpha), outside.bounds(alpha)
        gap = inside.value - times * outside.value
        down = math.hypot(inside.value - low, times * (outside_high - outside.value))
        up = math.hypot(high - inside.value, times * (outside.value - outside_low))
        return (gap - down) / scale, (gap + up) / scale

    return interval


class ClusteredMean:
    """The weighted mean of `values`, in any subset of rows and in the rest."""

    def __init__(self, values: Array, sample_weight: Array, clusters: Array) -> None:
        """`clusters` are numbered from 0."""
        self._is_rate = values.dtype == bool
        self._sums, self._weights, self._clusters = values * sample_weight, sample_weight, clusters
        self._cluster_sums = np.bincount(clusters, self._sums)
        self._cluster_weights = np.bincount(clusters, sample_weight)
        self._total = _moments(self._cluster_sums, self._cluster_weights)

    def split(self, rows: Array) -> tuple[Mean, Mean]:
        """Return the mean in `rows` and in all other rows, at a cost that grows with `rows`."""
        sums, weights = self._sums[rows], self._weights[rows]
        if len(self._cluster_sums) == len(self._clusters):
            inside = _moments(sums, weights)
            return self._mean(inside), self._mean(self._total - inside)
        touched, codes = np.unique(self._clusters[rows], return_inverse=True)
        sums, weights = np.bincount(codes, sums), np.bincount(codes, weights)
        whole_sums, whole_weights = self._cluster_sums[touched], self._cluster_weights[touched]
        untouched = self._total - _moments(whole_sums, whole_weights)
        outside = untouched + _moments(whole_sums - sums, whole_weights - weights)
        return self._mean(_moments(sums, weights)), self._mean(outside)

    def _mean(self, moments: Array) -> Mean:
        n_clusters, total, weight, total_squares, products, weight_squares = moments.tolist()
        if n_clusters < 1:
            return Mean(math.nan, math.nan, 0, 0, self._is_rate)
        value = total / weight
        scatter = max(total_squares - 2 * value * products + value**2 * weight_squares, 0)
        variance = scatter / weight**2
        kish_size = weight**2 / weight_squares
        size = value * (1 - value) / variance if variance > _NO_VARIANCE else kish_size
        variance *= n_clusters / max(n_clusters - 1, 1)
        return Mean(value, variance, round(n_clusters), max(size, 1), self._is_rate)


def _moments(sums: Array, weights: Array) -> Array:
    n_clusters = (weights > _NO_WEIGHT).sum()
    return np.array(
        [n_clusters, sums.sum(), weights.sum(), sums @ sums, sums @ weights, weights @ weights]
    )
