"""A column in outline: its range, and its values in a few bins that leave no row out."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from fairfit.arrays import Array, all_whole
from fairfit.tables.labels import labels_of
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Kind

_SHOWN_VALUES = 12
_BINS = 8
_TAIL = 0.005  # of the rows. What lies further out does not set the width of the bins.
_MIN_PILE_SHARE = 0.25  # for one value to have a bin of its own
_MAX_BIN_SHARE = 0.6  # above which even bins give way to growing ones
_MAX_SHARE_OF_TWO = 0.85


@dataclass(frozen=True)
class Bin:
    kind: Literal["level", "other levels", "value", "range", "blank"]
    level: str = ""
    low: float = math.nan  # the least value in it, and the largest; or a count of other levels
    high: float = math.nan
    n_rows: int = 0
    mean_target: float = math.nan


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    missing_share: float
    n_distinct: int
    # The minimum, median and maximum; for a text, of its number of words.
    quantiles: list[float] = field(default_factory=list)
    bins: list[Bin] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return sum(each.n_rows for each in self.bins)


def summarise(values: pd.Series, kind: Kind, y: Array | None = None) -> tuple[ColumnSummary, Array]:
    """Return the summary, and each row's bin. `y` is NaN where a row has no target."""
    summary = ColumnSummary(str(values.name), kind, values.isna().mean(), values.nunique())
    if kind in ("category", "boolean"):
        bins, codes = _by_level(values)
    else:
        floats = as_floats(values.str.count(r"\S+") if kind == "text" else values)
        bins, codes = _by_size(floats)
        if summary.n_distinct:
            summary = replace(summary, quantiles=np.nanquantile(floats, [0, 0.5, 1]).tolist())
    bins, codes = [*bins, Bin("blank")], np.where(codes < 0, len(bins), codes)
    rows = pd.Series(np.nan if y is None else y, range(len(codes))).groupby(codes)
    found = [
        replace(bins[i], n_rows=n, mean_target=m)
        for i, n, m in rows.agg(["size", "mean"]).itertuples()
    ]
    return replace(summary, bins=found), codes


def _by_level(values: pd.Series) -> tuple[list[Bin], Array]:
    codes, levels = pd.factorize(labels_of(values))
    order = np.argsort(-np.bincount(codes[codes >= 0], minlength=len(levels)), kind="stable")
    n_shown = len(levels) if len(levels) <= _SHOWN_VALUES else _SHOWN_VALUES - 1
    bins = [Bin("level", levels[each]) for each in order[:n_shown]]
    ranks = np.append(order.argsort().clip(max=n_shown), -1)
    return [*bins, Bin("other levels", high=len(levels) - n_shown)], ranks[codes]


def _by_size(floats: Array) -> tuple[list[Bin], Array]:
    is_present, codes = ~np.isnan(floats), np.full(len(floats), -1)
    present = floats[is_present]
    edges, counts = np.unique(present, return_counts=True)
    if len(edges) > _SHOWN_VALUES:
        piles = edges[counts >= _MIN_PILE_SHARE * len(present)]
        around = [piles, np.nextafter(piles, np.inf)]
        edges = np.unique(np.concatenate([_edges(present[~np.isin(present, piles)]), *around]))
    codes[is_present] = np.unique(np.searchsorted(edges, present, "right"), return_inverse=True)[1]
    ends = pd.Series(present).groupby(codes[is_present]).agg(["min", "max"]).to_numpy()
    return [Bin("value" if a == b else "range", low=a, high=b) for a, b in ends], codes


def _edges(values: Array) -> Array:
    """Return round edges: even ones, or ones that grow where most rows would share a bin."""
    low, high = np.quantile(values, [_TAIL, 1 - _TAIL], method="nearest")
    width = (high - low or np.ptp(values)) / _BINS
    power = 10.0 ** math.floor(math.log10(width))
    step = max(
        next(s * power for s in (1, 2, 5, 10) if s * power >= 0.8 * width), all_whole(values)
    )
    even = np.arange(math.floor(low / step), math.floor(high / step) + 2) * step
    fullest = np.sort(np.bincount(np.searchsorted(even, values, "right")))[-2:] / len(values)
    if fullest[-1] <= _MAX_BIN_SHARE and fullest.sum() <= _MAX_SHARE_OF_TWO:
        return even
    shares = [0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 0.97, 1 - _TAIL]
    return np.unique(np.quantile(values, shares, method="nearest"))
