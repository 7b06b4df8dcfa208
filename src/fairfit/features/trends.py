"""A steady rise or fall over time. Trees and splines stay flat beyond the last row, so it is taken
out of the target before they are fitted, and put back into what they predict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array, quantile_bins, sample_rows
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.training_data import TrainingData

_PERIODS = 30
_MIN_PERIODS = 3
_YEAR, _MIN_YEARS = 365.25, 1.2  # of days. Changes over a whole year are free of the seasons.
_REACH = 0.5  # beyond the known periods, as a share of their span. Further on, it is flat.
_MIN_CLOCK_CORRELATION = 0.9  # Spearman's, with the time
_CLOCK_ROWS = 5000


@dataclass(frozen=True)
class Trend:
    column: int  # among the numbers
    slope: float
    first: float
    last: float

    def offsets(self, matrix: FeatureMatrix) -> Array:
        """Return each row's distance from the level of the last period, on the link's scale."""
        reach = _REACH * (self.last - self.first)
        times = matrix.numbers[:, self.column].clip(self.first - reach, self.last + reach)
        return np.asarray(self.slope * np.nan_to_num(times - self.last))


def clock_of(data: TrainingData) -> int | None:
    """Return the numeric column that tells the time, where the split is by time."""
    if data.times is None:
        return None
    rows = sample_rows(len(data), _CLOCK_ROWS)
    ranks = pd.DataFrame(data.matrix.numbers[rows]).rank()
    with np.errstate(invalid="ignore", divide="ignore"):
        found = ranks.corrwith(pd.Series(data.times[rows]).rank()).round(6)
    found = found[(found > _MIN_CLOCK_CORRELATION) & ~found.index.isin(list(data.monotone))]
    return int(found.idxmax()) if len(found) else None


def fit_trend(data: TrainingData, of_log_mean: bool) -> Trend | None:
    """Return the trend, unless it is unsteady, as a step, a season or a random walk is."""
    if (column := clock_of(data)) is None:
        return None
    times, means = _period_means(data, column)
    if of_log_mean:
        times, means = times[means > 0], np.log(means[means > 0])
    if len(times) < _MIN_PERIODS:
        return None
    span = times[-1] - times[0]
    lag = _YEAR if _MIN_YEARS < span / _YEAR < _PERIODS / 4 else span / 4
    starts = np.linspace(times[0], times[-1] - lag, _PERIODS)
    slopes = (np.interp(starts + lag, times, means) - np.interp(starts, times, means)) / lag
    low, usual, high = np.quantile(slopes, [0.2, 0.5, 0.8])
    if high - low >= abs(usual):
        return None
    latest = np.median(slopes[-_PERIODS // 5 :])  # since it may have levelled off
    return Trend(column, float(np.median([0, usual, latest])), float(times[0]), float(times[-1]))


def _period_means(data: TrainingData, column: int) -> tuple[Array, Array]:
    """Return the time and the mean target of each period."""
    times, weight = data.matrix.numbers[:, column], data.sample_weight
    rows = pd.DataFrame({"time": times, "sum": data.y * weight, "weight": weight}).dropna()
    periods = rows.groupby(quantile_bins(rows["time"].to_numpy(), _PERIODS))
    means = periods["sum"].sum() / periods["weight"].sum()
    return periods["time"].median().to_numpy(), means.to_numpy()
