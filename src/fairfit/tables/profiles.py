"""A short description of a column's values, and how far other values have drifted from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.tables.labels import Spellings, as_label, commonest_spellings
from fairfit.tables.schema import Kind

# A data frame, or its columns taken out once: pandas is slow to hand one over.
Columns: TypeAlias = "pd.DataFrame | Mapping[str, pd.Series]"

_EPOCH = np.datetime64(0, "us")
_DRIFT = 0.2  # the share of rows that would have to move, beyond what chance moves


def as_floats(values: pd.Series) -> Array:
    """Numbers as they are, booleans as 0 and 1, dates as days since 1970."""
    floats: Array = (
        (values.to_numpy("M8[us]") - _EPOCH) / np.timedelta64(1, "D")
        if values.dtype.kind == "M"
        else values.to_numpy(float, na_value=np.nan)
    )
    return floats


def as_day(days: float) -> str:
    return str(np.datetime64(int(np.floor(days)), "D"))


def kind_of(values: pd.Series) -> Kind:
    """The kind that a typed column's dtype shows. Text passes for a category."""
    kinds: dict[str, Kind] = {"b": "boolean", "M": "date", "i": "number", "f": "number"}
    return kinds.get(values.dtype.kind, "category")


@dataclass(frozen=True)
class Profile:
    kind: Kind
    rows: int
    edges: list[float]  # between the bins of a number, date or boolean
    levels: list[str]  # a category's commonest values
    shares: list[float]  # of rows in each bin or level, then in other levels, then blank
    typical: str  # the median or the commonest value, as a cell

    def examples(self) -> list[str]:
        """Some values, as cells."""
        return self.levels or [_as_cell(edge, self.kind) for edge in self.edges]

    def tally(self, values: pd.Series) -> Array:
        return _tally(values, self.kind, self.edges, self.levels)

    def drift(self, tally: Array) -> float:
        """The share of rows that have moved; 0 where that is small or within chance."""
        rows, shares = tally.sum(), np.array(self.shares)
        if rows < 20:
            return 0
        moved = float(np.abs(tally / rows - shares).sum() / 2)
        chance = np.sqrt(shares * (1 - shares) * (1 / rows + 1 / self.rows)).sum() / 2
        return moved if moved > max(_DRIFT + chance / 2, 2 * chance) else 0


def profile(values: pd.Series, kind: Kind) -> Profile:
    values = values.reset_index(drop=True)
    present = values.dropna()
    edges: list[float] = []
    levels: list[str] = []
    typical = ""
    if kind == "category":
        common = present.value_counts().head(200)
        levels = commonest_spellings(present[present.isin(common.index[common > 1])])[:20]
        typical = levels[0] if levels and 2 * len(present) > len(values) else ""
    elif kind != "text" and len(present):
        deciles = np.quantile(as_floats(present), np.linspace(0.1, 0.9, 9), method="lower")
        edges = np.unique(deciles).tolist()
        typical = _as_cell(deciles[4], kind)
    shares = _tally(values, kind, edges, levels) / len(values)
    return Profile(kind, len(values), edges, levels, shares.tolist(), typical)


def _as_cell(value: float, kind: Kind) -> str:
    return (
        as_day(value) if kind == "date" else as_label(bool(value) if kind == "boolean" else value)
    )


def _tally(values: pd.Series, kind: Kind, edges: list[float], levels: list[str]) -> Array:
    size = len(edges) + len(levels) + 2
    if kind == "text":
        bins = values.isna().to_numpy().astype(int)
    elif kind == "category":
        bins = Spellings(levels).positions(values, blank=size - 1, unknown=size - 2)
    else:
        floats = as_floats(values)
        bins = np.where(np.isnan(floats), size - 1, np.searchsorted(edges, floats))
    return np.bincount(bins, minlength=size)


def drifted(profiles: Mapping[str, Profile], tallies: Mapping[str, Array]) -> dict[str, float]:
    """The columns that have drifted, the furthest first. Dates move on by nature."""
    moved = {n: profiles[n].drift(t) for n, t in tallies.items() if profiles[n].kind != "date"}
    return {name: moved[name] for name in sorted(moved, key=lambda n: -moved[n]) if moved[name]}
