"""Pairs of correlated columns, to notice a row whose values do not go together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
import pandas as pd

from fairfit.arrays import Array

_MIN_CORRELATION = 0.4
_MAX_CORRELATION = 0.99
_MAX_PAIRS = 100
_MIN_ROWS = 200
_MIN_DISTINCT = 4
_OUTLIER_SHARE = 0.003  # of the training rows, which may themselves count as unusual
_NORMAL_SCORES = np.linspace(-3.3, 3.3, 67)


@dataclass(frozen=True)
class CorrelatedPairs:
    names: list[str]
    quantiles: list[Array]  # some of each column's
    normal_scores: list[Array]  # of those quantiles
    first: Array  # each pair's columns, as positions in `names`
    second: Array
    correlations: Array
    bounds: Array  # on each pair's residual

    def standardise(self, numbers: Mapping[str, Array]) -> Array:
        """Return each column as normal scores."""
        known = zip(self.names, self.quantiles, self.normal_scores, strict=True)
        return np.array([np.interp(numbers[name], xs, ys) for name, xs, ys in known]).T

    def residuals(self, numbers: Mapping[str, Array]) -> Array:
        """Return, for each row and pair, the distance from the line along which the two vary."""
        scores = self.standardise(numbers)
        across = scores[:, self.first] - np.sign(self.correlations) * scores[:, self.second]
        deviation = np.sqrt(2 * (1 - np.abs(self.correlations)))
        residuals: Array = np.nan_to_num(np.abs(across)) / deviation
        return residuals

    def outliers(self, numbers: Mapping[str, Array]) -> Iterator[tuple[int, list[str]]]:
        """Yield each row that is past a bound, with the pair that is furthest past it."""
        if not len(self.first):
            return
        excess = self.residuals(numbers) / self.bounds
        for row in np.flatnonzero(excess.max(axis=1) > 1).tolist():
            pair = excess[row].argmax()
            yield row, [self.names[self.first[pair]], self.names[self.second[pair]]]


def fit_pairs(numbers: Mapping[str, Array]) -> CorrelatedPairs:
    pairs = _with_marginals(numbers)
    if len(pairs.names) < 2:
        return pairs
    matrix = pd.DataFrame(pairs.standardise(numbers)[:10_000]).corr().fillna(0).to_numpy()
    first, second = np.nonzero(np.triu(np.abs(matrix) >= _MIN_CORRELATION, 1))
    if not len(first):
        return pairs
    strongest = np.argsort(-np.abs(matrix[first, second]), kind="stable")[:_MAX_PAIRS]
    first, second = first[strongest], second[strongest]
    correlations = matrix[first, second].clip(-_MAX_CORRELATION, _MAX_CORRELATION)
    pairs = replace(pairs, first=first, second=second, correlations=correlations)

    # Each pair is judged against its own tail, and all are scaled so that few rows stand out.
    residuals = pairs.residuals(numbers)
    tails = np.maximum(np.quantile(residuals, 0.995, axis=0), 2.8)
    worst = np.quantile((residuals / tails).max(axis=1), 1 - _OUTLIER_SHARE, method="higher")
    return replace(pairs, bounds=tails * max(worst, 1.2))


def _with_marginals(numbers: Mapping[str, Array]) -> CorrelatedPairs:
    normal, none = NormalDist(), np.zeros(0, int)
    shares = [normal.cdf(score) for score in _NORMAL_SCORES]
    names, quantiles, scores = [], [], []
    for name, column in numbers.items():
        present = np.sort(column[~np.isnan(column)])
        if len(present) >= _MIN_ROWS and len(np.unique(present)) >= _MIN_DISTINCT:
            knots = np.unique(np.quantile(present, shares, method="nearest"))
            ranks = (np.searchsorted(present, knots) + np.searchsorted(present, knots, "right")) / 2
            names.append(name)
            quantiles.append(knots)
            scores.append(np.array([normal.inv_cdf(rank / len(present)) for rank in ranks]))
    return CorrelatedPairs(names, quantiles, scores, none, none, none, none)
