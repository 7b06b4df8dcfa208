"""A column as a few values in order, each with a normal score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from fairfit.arrays import Array
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import as_floats, from_floats
from fairfit.tables.schema import Kind

_RARE_LEVEL = "(a rare level)"
_MAX_LEVELS = 1000
_KNOTS = ndtr(np.linspace(-3, 3, 49))  # the shares at which a number is cut, finer in its tails
_SMOOTHING = 5  # rows, that pull a level's mean target towards the overall one


@dataclass(frozen=True)
class Marginal:
    """Quantiles, levels by their mean target, or stand-ins for a text."""

    kind: Kind
    numbers: Array  # NaN is a blank; dates are in days
    levels: list[str]  # "" is a blank
    shares: Array

    @cached_property
    def _scores(self) -> Array:
        """The mean of a standard normal over each value's share of it, standardised."""
        cuts = ndtri(np.cumsum(self.shares)[:-1].clip(1e-9, 1 - 1e-9))
        means = -np.diff(np.pad(np.exp(-(cuts**2) / 2), 1)) / self.shares
        return np.asarray(means / (np.sqrt(self.shares @ means**2) or 1))

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.levels)

    @cached_property
    def values(self) -> pd.Series:
        if self.kind in ("category", "text"):
            return pd.Series([level or None for level in self.levels], dtype="str")
        return from_floats(self.numbers, self.kind)

    def observe(self, values: pd.Series) -> Array:
        """Return each value's normal score, and 0 for one that is new."""
        if self.kind == "text":
            return np.zeros(len(values))
        scores = np.append(self._scores, 0)
        if self.kind == "category":
            blank, rare = (
                self.levels.index(n) if n in self.levels else -1 for n in ("", _RARE_LEVEL)
            )
            return np.asarray(scores[self._spellings.positions(values, blank, rare)])
        floats, is_number = as_floats(values), ~np.isnan(self.numbers)
        if not is_number.any():
            return np.zeros(len(floats))
        between = np.interp(floats, self.numbers[is_number], scores[:-1][is_number])
        return np.asarray(np.where(np.isnan(floats), scores[:-1][~is_number].sum(), between))


def fit_marginal(values: pd.Series, kind: Kind, targets: Array) -> Marginal:
    """`targets` has a standardised column, or several, that stand for the target."""
    return _of_levels(values, targets) if kind == "category" else _of_numbers(values, kind, targets)


def _of_levels(values: pd.Series, targets: Array) -> Marginal:
    labels = pd.Series(labels_of(values, ""))
    counts = labels.value_counts()
    common = counts.index[counts > 1][:_MAX_LEVELS]
    codes, levels = pd.factorize(labels.where(labels.isin(common), _RARE_LEVEL), sort=True)
    sizes = np.bincount(codes)
    means = np.array([np.bincount(codes, each) for each in targets.T]) / (sizes + _SMOOTHING)
    direction = np.linalg.eigh((means * sizes) @ means.T)[1][:, -1]
    order = np.argsort((direction @ means).round(9), kind="stable")
    return Marginal("category", np.zeros(0), list(levels[order]), sizes[order] / len(values))


def _of_numbers(values: pd.Series, kind: Kind, targets: Array) -> Marginal:
    floats = as_floats(values)
    present = np.sort(floats[~np.isnan(floats)])
    knots = np.unique(np.quantile(present, _KNOTS, method="nearest")) if len(present) else present
    nearest = np.searchsorted((knots[1:] + knots[:-1]) / 2, present)
    shares = np.bincount(nearest, minlength=len(knots)) / len(floats)
    if len(present) == len(floats):
        return Marginal(kind, knots, [], shares)
    # A blank goes in the middle, or at an end if its rows have the targets of that end.
    tried = [
        Marginal(kind, np.insert(knots, at, np.nan), [], np.insert(shares, at, 1 - shares.sum()))
        for at in (int(np.searchsorted(np.cumsum(shares), shares.sum() / 2)), 0, len(knots))
    ]
    return max(tried, key=lambda each: np.abs(each.observe(values) @ targets).sum().round(6))
