"""The scores that a model expects on rows without labels, if they follow the relation it learnt."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fairfit.arrays import sample_rows
from fairfit.metrics.metric import Outcomes, all_scores, weighted_mean
from fairfit.metrics.regression import MAE, RMSE
from fairfit.predictor.predictor import Predictor

_MAX_ROWS = 20_000
_MAX_CELLS = 5_000_000


def expected_scores(predictor: Predictor, table: pd.DataFrame, like: Outcomes) -> dict[str, float]:
    """`like` holds the predictions and the weights. Its labels are not read."""
    n_classes = len(predictor.plan.classes)
    rows = sample_rows(len(table), min(_MAX_ROWS, max(_MAX_CELLS // max(n_classes, 1) ** 2, 1)))
    like = like.take(rows)
    if not (intervals := predictor.intervals):
        # Each row once for each class, weighted by the probability of that class.
        each = like.take(np.arange(len(rows)).repeat(n_classes))
        labels = np.tile(np.arange(n_classes), len(rows))
        weights = each.sample_weight * like.y_score.ravel()
        return all_scores(predictor.metrics, Outcomes(labels, each.y_score, each.y_pred, weights))
    deviations = intervals.radius(like.y_pred, table.iloc[rows]) / ndtri((1 + intervals.level) / 2)
    return {
        RMSE.name: weighted_mean(deviations**2, like.sample_weight) ** 0.5,
        MAE.name: weighted_mean(deviations, like.sample_weight) * (2 / np.pi) ** 0.5,
    }
