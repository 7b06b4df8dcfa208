"""A mixture of Gaussians, and draws from it given some of the columns.

scikit-learn's has no prior on the covariances, which dozens of columns in small clusters need.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr, softmax

from fairfit.arrays import Array

_ROWS_PER_COMPONENT = 50
_MAX_COMPONENTS = 64
_MAX_STORED = 400_000  # numbers in all covariances
_MIN_COMPONENT_ROWS = 10  # so that no mean is one row's
_HARD_STEPS = 8
_SOFT_STEPS = 4
_RIDGE = 0.01
_FEW_VALUES = 30


@dataclass(frozen=True)
class Mixture:
    shares: Array
    means: Array  # by component and column
    factors: Array  # each covariance's Cholesky factor
    # For each column with few values: their scores, then each component's shares of them.
    discrete: dict[int, Array] = field(default_factory=dict)

    @cached_property
    def _covariances(self) -> Array:
        factors = self.factors.astype(float)
        return np.asarray(factors @ factors.mT)

    def pooled(self) -> Self:
        """Return the one Gaussian that has the same mean and covariance."""
        apart = self.means - (mean := self.shares @ self.means)
        covariance = (
            np.tensordot(self.shares, self._covariances, 1) + (apart.T * self.shares) @ apart
        )
        return type(self)(np.ones(1), mean[None], np.linalg.cholesky(covariance)[None])

    def distributions(self, grid: Array) -> list[Array]:
        """Return each column's cumulative distribution at these points."""
        deviations = np.sqrt(np.diagonal(self._covariances, axis1=1, axis2=2))
        pairs = zip(self.means.T, deviations.T, strict=True)
        return [ndtr((grid[:, None] - means) / own) @ self.shares for means, own in pairs]

    def posterior(self, x: Array, known: Array) -> Array:
        """Return the probability of each component, for each row."""
        if len(self.shares) == 1:
            return np.ones((len(x), 1))
        factors = np.linalg.cholesky(self._covariances[:, known][:, :, known])
        residuals = (x[:, known] - self.means[:, None, known]) @ np.linalg.inv(factors).mT
        sizes = np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
        log_odds = np.log(self.shares) - sizes - (residuals**2).sum(axis=2).T / 2
        # A bell curve says little of how often a level occurs, so the counted share replaces it.
        # Over several columns that is averaged, as they may all tell the same.
        counted = {column: table for column, table in self.discrete.items() if known[column]}
        for column, table in counted.items():
            own, variances = x[:, column, None], self._covariances[:, column, column]
            bell = -((own - self.means[:, column]) ** 2 / variances + np.log(variances)) / 2
            shares = table[1:].T[np.abs(own - table[0]).argmin(axis=1)]
            log_odds += (np.log(shares) - bell) / len(counted)
        return np.asarray(softmax(log_odds, 1))

    def draw(self, noise: Array, x: Array, known: Array) -> Array:
        """Return a draw for each row of `noise` and of `x`, by Matheron's rule."""
        evenly = (np.arange(len(noise)) + 0.5) / len(noise)
        below = self.posterior(x, known).cumsum(axis=1)[:, :-1]
        chosen = (below < evenly[:, None, None]).sum(axis=2)
        across = self._covariances[:, known]
        gains = np.linalg.solve(across[:, :, known], across)
        prior = self.means[:, None] + noise @ self.factors.mT
        unexplained, explained = prior - prior[..., known] @ gains, x[:, known] @ gains
        draws, rows = np.ogrid[: len(noise), : len(x)]
        return np.asarray(unexplained[chosen, draws] + explained[chosen, rows])


def fit_mixture(x: Array, main: Array | None) -> Mixture:
    """Return a mixture whose clusters are those of `main`, in the order of its last column."""
    most = min(
        _MAX_COMPONENTS, len(x) // _ROWS_PER_COMPONENT, _MAX_STORED // (x.shape[1] ** 2 or 1)
    )
    memberships = np.ones((len(x), 1))
    if main is not None and most > 1:
        centres = np.unique(main[np.random.default_rng(0).choice(len(x), most, False)], axis=0)
        for _ in range(_HARD_STEPS):  # of k-means
            nearest = (main @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
            memberships = _without_small(np.eye(len(centres))[nearest])
            centres = memberships.T @ main / memberships.sum(axis=0)[:, None]
        for _ in range(_SOFT_STEPS):
            everything = np.ones(main.shape[1], bool)
            memberships = _without_small(_maximised(main, memberships).posterior(main, everything))
        order = np.argsort(main[:, -1] @ memberships / memberships.sum(axis=0), kind="stable")
        memberships = memberships[:, order]
    found = _maximised(x, memberships)
    stored = found.shares.round(6), found.means.round(3), found.factors.astype(np.float16)
    return Mixture(*stored, dict(_value_shares(x, memberships)) if main is not None else {})


def _value_shares(x: Array, memberships: Array) -> Iterator[tuple[int, Array]]:
    for column, values in enumerate(x.T):
        if len(scores := np.unique(values)) <= _FEW_VALUES:
            has = values[:, None] == scores
            counts = memberships.T @ has + has.mean(axis=0)
            yield (
                column,
                np.vstack([scores, counts / counts.sum(axis=1)[:, None]]).astype(np.float32),
            )


def _without_small(memberships: Array) -> Array:
    return memberships[:, memberships.sum(axis=0) >= _MIN_COMPONENT_ROWS]


def _maximised(x: Array, memberships: Array) -> Mixture:
    """Where rows are few, each covariance shrinks to the pooled one, and that to a diagonal."""
    sizes, width = memberships.sum(axis=0), x.shape[1]
    means, scatters = memberships.T @ x / sizes[:, None], []
    for mean, own in zip(means, memberships.T, strict=True):
        apart = x[rows := own > 1e-4] - mean
        scatters.append((apart.T * own[rows]) @ apart)
    pooled = np.sum(scatters, axis=0)
    pooled = (pooled + width * np.diag(np.diag(pooled)) / sizes.sum()) / (sizes.sum() + width)
    covariances = (np.array(scatters) + width * pooled) / (sizes + width)[:, None, None]
    factors = np.linalg.cholesky(covariances + _RIDGE * np.eye(width))
    return Mixture(sizes / sizes.sum(), means, factors)
