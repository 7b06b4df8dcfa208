"""What the data says before any model: proxies for a sensitive column, and who is missing."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.bias.findings import Claim
from fairfit.bias.means import Mean, Measure, gap_interval
from fairfit.config.params import Reference
from fairfit.errors import UserError
from fairfit.files import Json
from fairfit.preparation.units import lottery
from fairfit.tables.labels import Spellings
from fairfit.tables.profiles import as_floats, kind_of

_REVEALING = 0.1
_SHORTFALL = 0.2  # of the reference share


def proxies(features: pd.DataFrame, labels: Mapping[str, Array], units: Array) -> list[Json]:
    """How much of the doubt about a row's group one feature removes, on rows held out from the fit.

    This is Goodman and Kruskal's tau, over all groups or for the one group that shows the most.
    """
    rows = sample_rows(len(features), 20_000)
    half = lottery(units[rows], 11) < 0.5
    if not labels or half.all() or not half.any():
        return []
    binned = {name: _bins(values) for name, values in features.iloc[rows].items()}
    found = []
    for column, values in labels.items():
        groups = pd.factorize(values[rows])[0]
        strengths = {
            name: _tau(bins, groups, half) for name, bins in binned.items() if name != column
        }
        strongest = sorted(strengths, key=lambda name: -strengths[name])[:5]
        found += [
            {"column": column, "feature": name, "strength": strengths[name]}
            for name in strongest
            if strengths[name] >= _REVEALING
        ]
    return found


def _bins(values: pd.Series) -> Array:
    if kind_of(values) != "category" and values.nunique() > 20:
        floats = as_floats(values)
        edges = np.nanquantile(floats, np.linspace(0.05, 0.95, 19))
        return np.where(np.isnan(floats), 20, np.searchsorted(edges, floats))
    codes = pd.factorize(values.array, use_na_sentinel=False)[0]
    repeated: Array = np.unique(
        np.where(np.bincount(codes)[codes] > 1, codes, -1), return_inverse=True
    )[1]
    return repeated


def _tau(bins: Array, groups: Array, half: Array) -> float:
    shape = (bins.max() + 1, groups.max() + 1)
    learnt, held = (
        np.bincount(bins[rows] * shape[1] + groups[rows], minlength=shape[0] * shape[1]).reshape(
            shape
        )
        for rows in (half, ~half)
    )
    prior = learnt.sum(axis=0) / learnt.sum()

    def errors(guess: Array) -> Array:
        squared: Array = (held * (1 - 2 * guess) + held.sum(axis=1, keepdims=True) * guess**2).sum(
            axis=0
        )
        return squared

    informed, blind = (
        errors((learnt + 2 * prior) / (learnt.sum(axis=1, keepdims=True) + 2)),
        errors(prior),
    )
    ample = (held.sum(axis=0) >= 50) & (blind > 0)
    return float(
        max(1 - informed.sum() / (blind.sum() or np.nan), *(1 - informed[ample] / blind[ample]), 0)
    )


def representation(
    labels: Mapping[str, Array], units: Array, references: list[Reference]
) -> Iterator[Claim]:
    for reference in references:
        if reference.column not in labels:
            raise UserError(
                f"bias_check.reference: {reference.column!r} is not in bias_check.sensitive."
            )
        values = labels[reference.column]
        inside = values == Spellings(sorted(set(values))).find(reference.group)
        share, _ = Measure(inside, np.ones(len(inside)), pd.factorize(units)[0]).split(
            np.arange(len(inside))
        )
        given = Mean(reference.share, 0, units=2, trials=2, is_rate=False)
        yield Claim(
            "representation",
            f"{reference.column}={reference.group}",
            share.value / given.value - 1,
            gap_interval(share, given, given.value),
            _SHORTFALL,
            f"{reference.column} is {reference.group} in {share.value:.1%} of rows, against"
            f" {given.value:.1%} in the reference.",
        )
