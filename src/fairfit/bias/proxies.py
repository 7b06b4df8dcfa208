"""Features that reveal a sensitive column, even if it is dropped."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array, quantile_bins, sample_rows
from fairfit.preparation.hashing import uniform_hash
from fairfit.tables.profiles import as_floats, kind_of

_MAX_ROWS = 20_000
_HALF = 0.5
_BINS = 20
_SHOWN = 5
_MIN_STRENGTH = 0.1
_MIN_SUBGROUP_ROWS = 50


@dataclass(frozen=True)
class Proxy:
    column: str
    feature: str
    strength: float


def find_proxies(
    features: pd.DataFrame, labels: Mapping[str, Array], clusters: Array
) -> list[Proxy]:
    """Return the strongest proxies by Goodman and Kruskal's tau, on rows held out from its fit."""
    rows = sample_rows(len(features), _MAX_ROWS)
    fitted = uniform_hash(clusters[rows], 11) < _HALF
    if not labels or fitted.all() or not fitted.any():
        return []
    binned, found = {name: _bins(values) for name, values in features.iloc[rows].items()}, []
    for column, values in labels.items():
        subgroups = pd.factorize(values[rows])[0]
        proxies = [
            Proxy(column, name, _tau(bins, subgroups, fitted))
            for name, bins in binned.items()
            if name != column
        ]
        proxies.sort(key=lambda each: -each.strength)
        found += [each for each in proxies[:_SHOWN] if each.strength >= _MIN_STRENGTH]
    return found


def _bins(values: pd.Series) -> Array:
    if kind_of(values) != "category" and values.nunique() > _BINS:
        return quantile_bins(as_floats(values), _BINS)
    codes = pd.factorize(values.array, use_na_sentinel=False)[0]
    singletons_pooled = np.where(np.bincount(codes)[codes] > 1, codes, -1)
    renumbered: Array = np.unique(singletons_pooled, return_inverse=True)[1]
    return renumbered


def _tau(bins: Array, subgroups: Array, fitted: Array) -> float:
    """Return the share of the Brier score that the bins remove, overall or for one subgroup."""
    n_bins, n_subgroups = bins.max() + 1, subgroups.max() + 1
    cells = bins * n_subgroups + subgroups
    train, test = (
        np.bincount(cells[rows], minlength=n_bins * n_subgroups).reshape(n_bins, n_subgroups)
        for rows in (fitted, ~fitted)
    )
    prior = train.sum(axis=0) / train.sum()

    def brier(predicted: Array) -> Array:
        errors = test * (1 - 2 * predicted) + test.sum(axis=1, keepdims=True) * predicted**2
        by_subgroup: Array = errors.sum(axis=0)
        return by_subgroup

    informed = brier((train + 2 * prior) / (train.sum(axis=1, keepdims=True) + 2))
    blind = brier(prior)
    ample = (test.sum(axis=0) >= _MIN_SUBGROUP_ROWS) & (blind > 0)
    overall = 1 - informed.sum() / (blind.sum() or np.nan)
    return float(max(overall, *(1 - informed[ample] / blind[ample]), 0))
