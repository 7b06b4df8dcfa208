"""A numeric target."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from fairfit.arrays import Array, quantile_bins
from fairfit.config.params import TaskSettings
from fairfit.errors import UserError, some
from fairfit.metrics.metric import Metric, Outcomes, weighted_mean
from fairfit.metrics.regression import RMSE
from fairfit.tables.labels import labels_of
from fairfit.tables.profiles import as_floats, kind_of
from fairfit.tables.schema import Kind
from fairfit.tasks.bounds import plain_bounds
from fairfit.tasks.task import Link, RowMetric, Task

_STRATA = 5
_LOG_HEADROOM = 3  # a prediction may be about 20 times the largest target, and no more
_DIGITS = 12  # beyond these, the result depends on how many rows are multiplied at once


@dataclass(frozen=True)
class RegressionLink:
    log_offset: float | None  # the target is fitted as log(target + offset)
    log_ceiling: float
    floor: float | None

    def forward(self, y: Array) -> Array:
        return y if self.log_offset is None else np.log(y + self.log_offset)

    def inverse(self, raw: Array) -> Array:
        y: Array = raw[:, 0]
        if self.log_offset is not None:
            y = np.exp(np.minimum(y, self.log_ceiling)) - self.log_offset
        return y if self.floor is None else np.maximum(y, self.floor)

    def labels(self, classes: list[str]) -> list[str]:
        return [""]


class Regression(Task):
    name = "regression"
    type = "regression"
    is_classifier = False
    default_metric = RMSE

    @classmethod
    def is_suggested_by(cls, target: pd.Series) -> bool:
        return kind_of(target) == "number"

    @classmethod
    def from_counts(cls, counts: pd.Series, settings: TaskSettings) -> Self:
        cls().require_known(pd.Series(counts.index, name=settings.target))
        return cls(bounds=settings.bounds or plain_bounds(counts))

    def encode(self, target: pd.Series) -> Array:
        return as_floats(target)

    def require_known(self, target: pd.Series) -> None:
        if kind_of(target) != "number":
            held = some(list(dict.fromkeys(labels_of(target))), 3)
            raise UserError(f"Regression needs numbers, and {target.name!r} holds {held}.")

    def strata(self, y: Array) -> Array:
        return quantile_bins(y, _STRATA)

    def allows_log(self, y: Array) -> bool:
        return bool(y.min() >= 0)

    def link(self, y: Array, minimum: float, log_target: bool, clip: bool) -> Link:
        floor = 0.0 if clip and minimum >= 0 else None
        if not log_target:
            return RegressionLink(None, 0.0, floor)
        offset = 0.0 if minimum > 0 else 1.0
        return RegressionLink(offset, float(np.log(y + offset).max() + _LOG_HEADROOM), floor)

    def target_columns(self, y: Array) -> Array:
        return y[:, None].astype(float)

    def boosting_params(self) -> dict[str, Any]:
        return {"objective": "l2"}

    def intercept(self, y: Array, sample_weight: Array) -> Array:
        return np.array([weighted_mean(y, sample_weight)])

    def activate(self, blend: Array, temperature: float = 1) -> Array:
        return blend if self.bounds == (None, None) else np.clip(blend, *self.bounds)

    def prediction_columns(self, y_score: Array, threshold: float, kind: Kind) -> dict[str, Any]:
        return {"prediction": without_noise(y_score)}

    def reported_scores(self, y_score: Array) -> dict[str, Array]:
        return {"": y_score}

    def explained_score(self, y_score: Array, y_pred: Array) -> Array:
        return y_score

    def baseline(self, y: Array, sample_weight: Array, metric: Metric, test: Outcomes) -> Outcomes:
        constant = np.full(len(test), metric.best_constant(y, sample_weight))
        return self.outcomes(test.y_true, constant, test.sample_weight)

    def errors(self, outcomes: Outcomes) -> Array:
        errors: Array = np.abs(outcomes.y_pred - outcomes.y_true)
        return errors

    def calibration_pairs(self, outcomes: Outcomes) -> tuple[Array, Array]:
        return outcomes.y_pred, outcomes.y_true

    def row_metrics(self, outcomes: Outcomes) -> Iterator[tuple[str, dict[str, RowMetric]]]:
        residuals, weight = outcomes.y_pred - outcomes.y_true, outcomes.sample_weight
        values = {
            "label_mean": outcomes.y_true,
            "label_size": np.abs(outcomes.y_true),
            "signed_error": residuals,
            "error": np.abs(residuals),
        }
        yield "", {name: RowMetric(each.astype(float), weight) for name, each in values.items()}


def without_noise(values: Array) -> Array:
    """Return the values rounded to the significant digits that are reproducible."""
    scale = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(np.abs(values).clip(1e-6))))
    rounded: Array = np.round(values * scale) / scale
    return rounded
