"""The scores that a model expects on rows without labels, if they follow the relation it learnt."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from fairfit.arrays import Array, sample_rows
from fairfit.metrics.metric import Outcomes, all_scores, weighted_mean
from fairfit.metrics.regression import MAE, RMSE
from fairfit.predictor.predictor import Predictor

_MAX_CELLS = 2_000_000


def expected_scores(
    predictor: Predictor, like: Outcomes, ends: Sequence[Array]
) -> dict[str, float]:
    """`like` holds the predictions and weights, and `ends` any intervals. No label is read."""
    if predictor.intervals:
        radius = np.maximum(ends[1] - like.y_pred, like.y_pred - ends[0])
        deviations = radius / ndtri((1 + predictor.intervals.level) / 2)
        return {
            RMSE.name: weighted_mean(deviations**2, like.sample_weight) ** 0.5,
            MAE.name: weighted_mean(deviations, like.sample_weight) * (2 / np.pi) ** 0.5,
        }
    # Each row once for each class, weighted by the probability of that class.
    n_classes = len(predictor.plan.classes)
    like = like.take(sample_rows(len(like), _MAX_CELLS // n_classes**2))
    each = like.take(np.arange(len(like)).repeat(n_classes))
    labels = np.tile(np.arange(n_classes), len(like))
    weights = each.sample_weight * like.y_score.ravel()
    return all_scores(predictor.metrics, Outcomes(labels, each.y_score, each.y_pred, weights))
