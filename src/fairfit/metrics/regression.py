"""Regression metrics."""

from functools import partial

import numpy as np

from fairfit.arrays import Array, ratio
from fairfit.metrics.metric import Metric, Outcomes, Sums, weighted_mean

TWEEDIE_POWER = 1.5  # halfway between counts, at 1, and amounts that are never zero, at 2
_SMALLEST_MEAN = 1e-9


def _mae(outcomes: Outcomes, sums: Sums) -> Array:
    return sums.mean(np.abs(outcomes.y_pred - outcomes.y_true))


def _mse(outcomes: Outcomes, sums: Sums) -> Array:
    return sums.mean((outcomes.y_pred - outcomes.y_true) ** 2)


def _rmse(outcomes: Outcomes, sums: Sums) -> Array:
    return np.sqrt(_mse(outcomes, sums))


def _rmsle(outcomes: Outcomes, sums: Sums) -> Array:
    log_true = np.log1p(np.where(outcomes.y_true < 0, np.nan, outcomes.y_true))
    return np.sqrt(sums.mean((np.log1p(np.maximum(outcomes.y_pred, 0)) - log_true) ** 2))


def _r2(outcomes: Outcomes, sums: Sums) -> Array:
    centred = outcomes.y_true - outcomes.y_true.mean()
    return 1 - ratio(_mse(outcomes, sums), sums.mean(centred**2) - sums.mean(centred) ** 2)


def _deviance(power: float, outcomes: Outcomes, sums: Sums) -> Array:
    y = np.where(outcomes.y_true < 0, np.nan, outcomes.y_true)
    mean = np.maximum(outcomes.y_pred, _SMALLEST_MEAN)
    if power == 1:
        return 2 * sums.mean(y * np.log(np.where(y > 0, y, 1) / mean) - y + mean)
    a, b = 1 - power, 2 - power
    return 2 * sums.mean(y**b / (a * b) - y * mean**a / a + mean**b / b)


def _weighted_median(y: Array, sample_weight: Array) -> float:
    return float(np.quantile(y, 0.5, weights=sample_weight, method="inverted_cdf"))


def _mean_on_log_scale(y: Array, sample_weight: Array) -> float:
    return float(np.expm1(weighted_mean(np.log1p(y), sample_weight)))


MAE = Metric(
    "mae",
    "MAE",
    "regression",
    _mae,
    is_headline=True,
    boosting_objective="l1",
    best_constant=_weighted_median,
)
MSE = Metric("mse", "MSE", "regression", _mse)
RMSE = Metric("rmse", "RMSE", "regression", _rmse, is_root=True, surrogate=MSE)
RMSLE = Metric(
    "rmsle",
    "RMSLE",
    "regression",
    _rmsle,
    is_root=True,
    needs_nonnegative_target=True,
    best_constant=_mean_on_log_scale,
)
R2 = Metric(
    "r2", "R²", "regression", _r2, greater_is_better=True, bounds=(-np.inf, 1), surrogate=MSE
)
POISSON_DEVIANCE = Metric("poisson_deviance", "Poisson deviance", "zeros", partial(_deviance, 1))
TWEEDIE_DEVIANCE = Metric(
    "tweedie_deviance", "Tweedie deviance", "zeros", partial(_deviance, TWEEDIE_POWER)
)
