"""The joint model of the inputs: what unknown columns could be, given the known ones.

It is a copula: a mixture of Gaussians over the columns' normal scores. It holds quantiles, levels,
means and covariances, and no rows.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from threadpoolctl import threadpool_limits

from fairfit.arrays import Array, ratio, sample_rows
from fairfit.predictor.marginals import Marginal, fit_marginal
from fairfit.predictor.mixture import Mixture, fit_mixture
from fairfit.tables.schema import Kind

_MAX_ROWS = 10_000
_MAX_ROWS_WITH_TEXT = 3000  # each must be scored
_MAX_RELATED = 200  # columns. Any others are drawn on their own.
_MAIN_COLUMNS = 10  # by which, with the target, rows are clustered
_GRID = np.linspace(-8, 8, 321)


@dataclass(frozen=True)
class JointModel:
    marginals: dict[str, Marginal]  # of the inputs; first those that the mixture has
    mixture: Mixture

    @cached_property
    def pooled(self) -> Self:
        """The model with one Gaussian, whose draws move smoothly with what is known."""
        return replace(self, mixture=self.mixture.pooled())

    @cached_property
    def _cuts(self) -> list[Array]:
        """The scores between each column's values, so that each is drawn as often as it occurs."""
        shares = [*self.mixture.distributions(_GRID), *[ndtr(_GRID)] * len(self.marginals)]
        pairs = zip(self.marginals.values(), shares, strict=False)
        return [np.interp(np.cumsum(each.shares)[:-1], below, _GRID) for each, below in pairs]

    @cached_property
    def _is_observable(self) -> Array:
        return np.array([each.kind != "text" for each in self.marginals.values()], bool)

    def noise(self, n_draws: int) -> Array:
        """Return standard normals, the same on every call, that span each column evenly."""
        shape = (n_draws // 2, len(self.marginals))
        half = np.random.default_rng(0).normal(size=shape)
        even = ndtri((np.vstack([half, -half]).argsort(axis=0).argsort(axis=0) + 0.5) / n_draws)
        return np.asarray(even / even.std(axis=0))

    def observe(self, table: pd.DataFrame) -> Array:
        found = [each.observe(table[name]) for name, each in self.marginals.items()]
        return np.reshape(found, (len(found), len(table))).T

    def positions(self, names: Sequence[str]) -> Array:
        """Return where its columns stand among these."""
        return np.array([names.index(name) for name in self.marginals], int)

    def draw(self, noise: Array, observed: Array, known: Array) -> Array:
        """Return normal scores given the known ones, by draw, row and column."""
        width = self.mixture.means.shape[1]
        known = known & self._is_observable
        scores = np.repeat(noise[:, None], len(observed), axis=1)
        scores[..., :width] = self.mixture.draw(
            noise[:, :width], observed[:, :width], known[:width]
        )
        return scores

    def completed(self, table: pd.DataFrame, scores: Array, known: Array) -> pd.DataFrame:
        """Return a copy of the table for each draw, with drawn values where it is not known.

        `scores` is by draw, row and marginal. `known` is by draw and column of the table.
        """
        n_draws, n_rows, _ = scores.shape
        positions = {name: index for index, name in enumerate(self.marginals)}
        columns: dict[str, Any] = {}
        for (name, own), is_known in zip(table.items(), known.T, strict=True):
            index = np.tile(np.arange(n_rows), (n_draws, 1))
            if not is_known.all() and (marginal := self.marginals.get(name)):
                drawn = np.searchsorted(self._cuts[at := positions[name]], scores[~is_known, :, at])
                index[~is_known] = n_rows + drawn
                own = pd.concat([own, marginal.values], ignore_index=True)
            else:
                index[~is_known] = -1  # a text, in a file of format 1
            columns[name] = own.array.take(index.ravel(), allow_fill=not is_known.all())
        return pd.DataFrame(columns, copy=False)


def fit_joint(
    table: pd.DataFrame,
    kinds: Mapping[str, Kind],
    targets: Array,
    ranked: list[str],
    stand_ins: Callable[[pd.Series], tuple[Marginal, Array]] | None = None,
) -> JointModel:
    """`targets` are numeric columns that stand for the target. Without `ranked`, the inputs in
    order of importance, it is one Gaussian."""
    names = [name for name in ranked or kinds if stand_ins or kinds[name] != "text"]
    has_text = any(kinds[name] == "text" for name in names)
    rows = sample_rows(len(table), _MAX_ROWS_WITH_TEXT if has_text else _MAX_ROWS)
    table, targets = table[names].iloc[rows], _normal_scores(pd.DataFrame(targets[rows]).rank())
    marginals, found = {}, []
    with threadpool_limits(1, "blas"):  # threads change the last bit of a sum
        for name, values in table.items():
            if stand_ins and kinds[name] == "text":
                marginals[name], ranks = stand_ins(values)
                found.append(_normal_scores(ranks))
            else:
                marginals[name] = fit_marginal(values, kinds[name], targets)
                found.append(marginals[name].observe(values))
        scores = np.reshape(found, (len(found), len(rows))).T[:, :_MAX_RELATED]
        main = np.column_stack([scores[:, :_MAIN_COLUMNS], targets]) if ranked else None
        return JointModel(marginals, fit_mixture(scores, main))


def _normal_scores(ranks: Any) -> Array:
    scores = ndtri(np.asarray(ranks) / (len(ranks) + 1))
    return ratio(scores - scores.mean(axis=0), scores.std(axis=0), 0)


def typical_joint(row: pd.DataFrame, kinds: Mapping[str, Kind]) -> JointModel:
    """Return a stand-in for a model file that has no joint model: it always draws this row."""
    return fit_joint(pd.concat([row, row]), kinds, np.zeros((2, 1)), [])
