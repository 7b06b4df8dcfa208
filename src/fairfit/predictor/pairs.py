"""Numbers that go together, to notice a row in which they do not."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.models.stored import StoredArray

_TIED = 0.4  # the correlation from which two columns say something about each other
_MOST_PAIRS = 100
_ODD_ROWS = 0.003  # the share of training rows that may themselves count as unusual
_NORMAL_SCORES = np.linspace(-3.3, 3.3, 67)


@dataclass(frozen=True)
class Pairs:
    """Pairs of numbers that go together, and how far a row may stray from that."""

    names: list[str]
    values: list[StoredArray]  # for each column, some of its quantiles
    scores: list[StoredArray]  # and their normal scores
    first: StoredArray
    second: StoredArray
    correlations: StoredArray
    bounds: StoredArray

    def normal_scores(self, numbers: Mapping[str, Array]) -> Array:
        known = zip(self.names, self.values, self.scores, strict=True)
        return np.array(
            [np.interp(numbers[name], values, scores) for name, values, scores in known]
        ).T

    def strain(self, numbers: Mapping[str, Array]) -> Array:
        """For each row and pair, the distance across the line along which the two vary."""
        scores = self.normal_scores(numbers)
        across = scores[:, self.first] - np.sign(self.correlations) * scores[:, self.second]
        strain: Array = np.nan_to_num(np.abs(across)) / np.sqrt(2 * (1 - np.abs(self.correlations)))
        return strain

    def strays(self, numbers: Mapping[str, Array]) -> Iterator[tuple[int, list[str]]]:
        """Each row that is past a bound, with the pair of columns that is furthest past it."""
        if not len(self.first):
            return
        excess = self.strain(numbers) / self.bounds
        for row in np.flatnonzero(excess.max(axis=1) > 1).tolist():
            pair = excess[row].argmax()
            yield row, [self.names[self.first[pair]], self.names[self.second[pair]]]


def learn_pairs(numbers: Mapping[str, Array]) -> Pairs:
    shares = [NormalDist().cdf(score) for score in _NORMAL_SCORES]
    names, values, scores = [], [], []
    for name, column in numbers.items():
        present = np.sort(column[~np.isnan(column)])
        if len(present) < 200 or len(np.unique(present)) < 4:
            continue
        knots = np.unique(np.quantile(present, shares, method="nearest"))
        ranks = (np.searchsorted(present, knots) + np.searchsorted(present, knots, "right")) / 2
        names.append(name)
        values.append(knots)
        scores.append(np.array([NormalDist().inv_cdf(rank / len(present)) for rank in ranks]))
    none = np.zeros(0, int)
    pairs = Pairs(names, values, scores, none, none, none, none)
    if len(names) < 2:
        return pairs
    correlations = pd.DataFrame(pairs.normal_scores(numbers)[:10_000]).corr().fillna(0).to_numpy()
    first, second = np.nonzero(np.triu(np.abs(correlations) >= _TIED, 1))
    strongest = np.argsort(-np.abs(correlations[first, second]), kind="stable")[:_MOST_PAIRS]
    first, second = first[strongest], second[strongest]
    pairs = Pairs(
        names, values, scores, first, second, correlations[first, second].clip(-0.99, 0.99), none
    )
    if not len(first):
        return pairs
    # Each pair is judged against its own tail, and all are scaled so that few rows stand out.
    strain = pairs.strain(numbers)
    tails = np.maximum(np.quantile(strain, 0.995, axis=0), 2.8)
    bounds = tails * max(
        np.quantile((strain / tails).max(axis=1), 1 - _ODD_ROWS, method="higher"), 1.2
    )
    return Pairs(names, values, scores, first, second, pairs.correlations, bounds)
