"""A short description of a column's values: what is typical, what is novel and what has drifted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import Array, bin_indices
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.tables.labels import Spellings, as_label, commonest_spellings, labels_of
from fairfit.tables.schema import Kind

# A data frame, or its columns taken out once: pandas is slow to hand one over.
type Columns = pd.DataFrame | Mapping[str, pd.Series]

_EPOCH = np.datetime64(0, "us")
_MICROSECONDS_A_DAY = 86_400e6
_MIN_DRIFT = 0.2  # total variation distance
_MIN_DRIFT_ROWS = 20
_DRIFT_LEVEL = 1e-4  # of the test, which is made for many columns and periods
_TOP_LEVELS = 20
_DAYS_OF_USE = 5 * 365
# Where new levels turn up all the time, one more is nothing to warn of.
_FEW_LEVELS = 30
_MAX_SINGLETON_SHARE = 0.02
_HARD_END_SHARE = 0.3  # of the rows that a value has on average
_MAX_SHORTFALL = 1.25  # as a factor, below a positive minimum
_FEW_NUMBERS = 12  # among so few distinct values, none is an outlier


def as_floats(values: pd.Series) -> Array:
    """Return numbers as they are, booleans as 0 and 1, and dates as days since 1970."""
    floats: Array = (
        (values.to_numpy("M8[us]") - _EPOCH) / np.timedelta64(1, "D")
        if values.dtype.kind == "M"
        else values.to_numpy(float, na_value=np.nan)
    )
    return floats


def from_floats(floats: Array, kind: Kind) -> pd.Series:
    """Return the typed column of which `as_floats` gives these."""
    if kind == "date":
        return pd.Series(_EPOCH + (floats * _MICROSECONDS_A_DAY).round().astype("m8[us]"))
    return pd.Series(floats, dtype="boolean" if kind == "boolean" else float)


def as_day(days: float) -> str:
    return str(np.datetime64(int(np.floor(days)), "D"))


def kind_of(values: pd.Series) -> Kind:
    """Return the kind that a typed column's dtype shows. Text passes for a category."""
    kinds: dict[str, Kind] = {"b": "boolean", "M": "date", "i": "number", "f": "number"}
    return kinds.get(values.dtype.kind, "category")


@dataclass(frozen=True)
class Span:
    """A number's range without its outliers, and the wider one beyond which a value is novel."""

    minimum: float
    maximum: float
    low: float
    high: float


@dataclass(frozen=True)
class Profile:
    kind: Kind
    n_rows: int
    edges: list[float]  # between the bins of a number, date or boolean
    top_levels: list[str]
    shares: list[float]  # of rows in each bin or top level, then in other levels, then missing
    typical: str  # the median or the mode, as a cell
    span: Span | None = None
    levels: list[str] | None = None  # all of a category's, unless new ones are to be expected
    last_day: float | None = None  # of a date, since 1970

    @property
    def has_missing(self) -> bool:
        return self.shares[-1] > 0

    @cached_property
    def _known_levels(self) -> Spellings:
        return Spellings(self.levels or [])

    def unseen_rows(self, values: pd.Series) -> list[int]:
        """Return the positions of the levels that were not there when the profile was made."""
        if self.levels is None:
            return []
        positions = self._known_levels.positions(values, 0, unknown=-1)
        rows: list[int] = np.flatnonzero(positions < 0).tolist()
        return rows

    def far_days(self, values: pd.Series, is_clock: bool) -> list[tuple[int, float]]:
        """Return the positions and days of dates too far off for time to have just moved on."""
        if self.last_day is None:
            return []
        days, span = as_floats(values), self.last_day - self.edges[0]
        # A forecast has not been tested further ahead than its history is long.
        back, ahead = 2 * (span + _DAYS_OF_USE), span + _DAYS_OF_USE * (not is_clock)
        rows = np.flatnonzero((days < self.edges[0] - back) | (days > self.last_day + ahead))
        return list(zip(rows.tolist(), days[rows].tolist(), strict=True))

    def examples(self) -> list[str]:
        """Return some values, as cells."""
        return self.top_levels or [_as_cell(edge, self.kind) for edge in self.edges]

    def histogram(self, values: pd.Series) -> Array:
        """Return how many of the values fall under each of `shares`."""
        return np.bincount(self.bins(values), minlength=len(self.edges) + len(self.top_levels) + 2)

    def bins(self, values: pd.Series) -> Array:
        size = len(self.edges) + len(self.top_levels) + 2
        if self.kind == "text":
            bins = values.isna().to_numpy().astype(int)
        elif self.kind == "category":
            bins = Spellings(self.top_levels).positions(values, blank=size - 1, unknown=size - 2)
        else:
            bins = bin_indices(as_floats(values), self.edges)
        return np.asarray(bins)

    def drift(self, histogram: Array, least: float = _MIN_DRIFT, design_effect: float = 1) -> float:
        """Return the total variation distance, or 0 where it is small or within chance."""
        from scipy.special import chdtrc, xlogy

        counts = np.array([np.array(self.shares) * self.n_rows, histogram])
        counts, n_rows = counts[:, counts.any(axis=0)], histogram.sum()
        if n_rows < _MIN_DRIFT_ROWS or self.kind == "date":  # dates move on by nature
            return 0
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        g_statistic = 2 * xlogy(counts, counts / expected).sum() / design_effect
        distance = float(np.abs(histogram / n_rows - self.shares).sum() / 2)
        is_plain = chdtrc(counts.shape[1] - 1, g_statistic) < _DRIFT_LEVEL
        return distance if distance > least and is_plain else 0


def profile(values: pd.Series, kind: Kind) -> Profile:
    values = values.reset_index(drop=True)
    present, made = values.dropna(), Profile(kind, len(values), [], [], [], "")
    if kind == "category":
        common = present.value_counts().head(200)
        top = commonest_spellings(present[present.isin(common.index[common > 1])])[:_TOP_LEVELS]
        typical = top[0] if top and 2 * len(present) > len(values) else ""
        made = replace(made, top_levels=top, typical=typical, levels=_closed_levels(values))
    elif kind != "text" and len(present):
        floats = as_floats(present)
        deciles = np.quantile(floats, np.linspace(0.1, 0.9, 9), method="lower")
        made = replace(
            made,
            edges=_edges(floats, deciles),
            typical=_as_cell(deciles[4], kind),
            span=_span(floats) if kind == "number" else None,
            last_day=float(floats.max()) if kind == "date" else None,
        )
    return replace(made, shares=(made.histogram(values) / len(values)).tolist())


def _edges(floats: Array, deciles: Array) -> list[float]:
    """A value that fills several deciles gets a bin to itself, or lower ones would hide in it."""
    edges, counts = np.unique(deciles, return_counts=True)
    below = [floats[floats < pile].max() for pile in edges[counts > 1] if pile > floats.min()]
    return list(map(float, np.union1d(edges, below)))


def _closed_levels(values: pd.Series) -> list[str] | None:
    counts = pd.Series(labels_of(values)).value_counts()
    singletons = (counts == 1).sum()
    if len(counts) <= _FEW_LEVELS or singletons <= _MAX_SINGLETON_SHARE * len(values):
        return sorted(counts.index)
    return None


def _span(values: Array) -> Span:
    # A few outliers must not make everything between them look ordinary.
    low, high = map(float, np.quantile(values, [0.001, 0.999]))
    if (width := high - low) and len(np.unique(values[:5000])) > _FEW_NUMBERS:
        values = values[(values >= low - width) & (values <= high + width)]
    minimum, maximum = float(values.min()), float(values.max())
    margin = (maximum - minimum) * (0.1 + 10 / len(values))
    low, high = minimum - margin, maximum + margin
    if minimum >= 0:
        low = max(low, minimum / (_MAX_SHORTFALL + 10 / len(values)))
    # Where the last value is about as common as any, as month 12 is, there is none beyond it.
    counts = np.unique(values, return_counts=True)[1]
    is_hard = counts[[0, -1]] >= max(MIN_ROWS_IN_GIT, _HARD_END_SHARE * counts.mean())
    return Span(minimum, maximum, minimum if is_hard[0] else low, maximum if is_hard[1] else high)


def _as_cell(value: float, kind: Kind) -> str:
    if kind == "date":
        return as_day(value)
    return as_label(bool(value) if kind == "boolean" else value)


def drifted(profiles: Mapping[str, Profile], histograms: Mapping[str, Array]) -> list[str]:
    """Return the columns that have drifted, the furthest first."""
    distances = {name: profiles[name].drift(histogram) for name, histogram in histograms.items()}
    return [name for name in sorted(distances, key=lambda n: -distances[n]) if distances[name]]
