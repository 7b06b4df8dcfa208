"""Conformal prediction intervals, wider where the model tends to be further off."""

from dataclasses import dataclass, replace

import numpy as np

from fairfit.arrays import Array, bin_indices, quantile_edges, sample_rows
from fairfit.features.training_data import TrainingData
from fairfit.features.vectorizer import Vectorizer
from fairfit.models.boosting import BOOSTING
from fairfit.models.ensemble import Candidate
from fairfit.models.member import Member
from fairfit.preparation.splitting import hashed_folds
from fairfit.selection.fitting import fit_member
from fairfit.selection.workers import Workers
from fairfit.tables.profiles import Columns
from fairfit.tasks.regression import Regression

_MAX_ROWS = 50_000
_FOLDS = 3
_BINS = 3
_MIN_BIN_ROWS = 150
_ERROR_MODEL = Candidate(
    "error size",
    BOOSTING.name,
    BOOSTING.encoding,
    {
        "num_iterations": 60,
        "learning_rate": 0.07,
        "num_leaves": 8,
        "min_data_in_leaf": 30,
        "feature_fraction": 0.7,
    },
)


@dataclass(frozen=True)
class PredictionIntervals:
    level: float
    vectorizer: Vectorizer  # its own: the final model keeps the intervals of cross-validation
    error_models: list[Member]  # each predicts the log of the absolute error
    edges: list[float]  # between bins of the prediction, each calibrated apart
    quantiles: list[float]  # of the nonconformity scores in each bin
    floor: float | None
    ceiling: float | None

    def around(self, y_pred: Array, table: Columns) -> tuple[Array, Array]:
        """Return the lower and upper bounds."""
        matrix = self.vectorizer.transform(table).with_number(y_pred)
        expected = np.exp(np.mean([each.predict(matrix) for each in self.error_models], axis=0))
        radius = expected * np.array(self.quantiles)[np.searchsorted(self.edges, y_pred)]
        floor = -np.inf if self.floor is None else np.minimum(self.floor, y_pred)
        ceiling = np.inf if self.ceiling is None else self.ceiling
        return np.maximum(y_pred - radius, floor), np.minimum(y_pred + radius, ceiling)


def fit_intervals(
    data: TrainingData, rows: Array, y_pred: Array, level: float
) -> PredictionIntervals:
    """Return intervals calibrated on `y_pred`, the out-of-fold predictions for `rows`."""
    sample = sample_rows(len(rows), _MAX_ROWS)
    held_out, y_pred = data.take(rows[sample]), y_pred[sample]
    errors = np.abs(held_out.y - y_pred)
    error_models, expected = _cross_fit_error_models(
        replace(
            held_out,
            matrix=held_out.matrix.with_number(y_pred),
            y=np.log(errors + 0.2 * errors[held_out.sample_weight > 0].mean() + 1e-12),
            task=Regression(),
            monotone={},
        )
    )
    nonconformity = errors / np.exp(expected)

    edges = quantile_edges(y_pred, _BINS)
    if np.bincount(bin_indices(y_pred, edges), minlength=_BINS).min() < _MIN_BIN_ROWS:
        edges = edges[:0]
    bins = bin_indices(y_pred, edges)
    low, high = data.task.bounds
    return PredictionIntervals(
        level,
        replace(data.vectorizer, combinations=[], text_model=None),  # which go unused
        error_models,
        edges.tolist(),
        [conformal_quantile(nonconformity[bins == each], level) for each in range(len(edges) + 1)],
        floor=0.0 if low is None and data.y.min() >= 0 else low,
        ceiling=high,
    )


def _cross_fit_error_models(data: TrainingData) -> tuple[list[Member], Array]:
    """Return the models, and their predictions for the rows that each did not learn from.

    Calibrated on their own training rows, they would give intervals that are too narrow.
    """
    folds = hashed_folds(data.groups, _FOLDS, data.seed + 2)
    with Workers(data, automatic=True) as workers:
        models = list(workers.run(_fit_error_model, [(fold.train,) for fold in folds]))
    expected = np.zeros(len(data))
    for fold, model in zip(folds, models, strict=True):
        expected[fold.test] = model.predict(data.matrix.take(fold.test))
    return models, expected


def _fit_error_model(data: TrainingData, rows: Array) -> Member:
    return fit_member(data.take(rows), _ERROR_MODEL)


def conformal_quantile(nonconformity: Array, level: float) -> float:
    """Return the score that a new one stays within with probability `level`, or the largest."""
    rank = int(np.ceil((len(nonconformity) + 1) * level))
    return float(np.sort(nonconformity)[min(rank, len(nonconformity)) - 1])
