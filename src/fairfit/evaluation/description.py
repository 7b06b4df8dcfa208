"""The training data in outline: each column, and how the target goes with it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array, quantile_bins
from fairfit.preparation.plan import Plan
from fairfit.preparation.sensitive import BLANK
from fairfit.tables.labels import labels_of
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Kind

_WORD_COUNT_TEXTS = 5000
_SHOWN_VALUES = 10
_BINS = 8


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    missing_share: float
    median_words: float | None = None
    quantiles: list[float] = field(default_factory=list)  # the minimum, median and maximum
    level_shares: dict[str, float] = field(default_factory=dict)


class BinMean(NamedTuple):
    low: float
    high: float
    mean: float


def column_summaries(table: pd.DataFrame, plan: Plan) -> list[ColumnSummary]:
    kinds = {plan.target: plan.columns[plan.target].kind} | plan.features
    return [_summary(table[name], name, kind) for name, kind in kinds.items()]


def _summary(values: pd.Series, name: str, kind: Kind) -> ColumnSummary:
    summary, present = ColumnSummary(name, kind, values.isna().mean()), values.dropna()
    if present.empty:
        return summary
    if kind == "text":
        words = present.head(_WORD_COUNT_TEXTS).str.split().str.len()
        return replace(summary, median_words=words.median())
    if kind in ("number", "date"):
        return replace(summary, quantiles=np.quantile(as_floats(present), [0, 0.5, 1]).tolist())
    return replace(summary, level_shares=present.value_counts(normalize=True).to_dict())


def mean_by_level(y: Array, values: pd.Series) -> dict[str, float]:
    """Return the mean of `y` in each of the commonest levels, the lowest mean first."""
    levels = pd.Series(y).groupby(labels_of(values, BLANK)).agg(["mean", "size"])
    return dict(levels.nlargest(_SHOWN_VALUES, "size")["mean"].sort_values().items())


def mean_by_bin(y: Array, values: pd.Series) -> list[BinMean]:
    """Return the mean of `y` along a number or a date."""
    rows = pd.DataFrame({"x": as_floats(values), "y": y}).dropna()
    x = rows["x"].to_numpy()
    bins = rows.groupby(x if len(np.unique(x)) <= _SHOWN_VALUES else quantile_bins(x, _BINS))
    return list(map(BinMean, bins["x"].min(), bins["x"].max(), bins["y"].mean()))
