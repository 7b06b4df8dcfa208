"""Permutation importance: how much worse the score gets when a column is shuffled."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.metrics.metric import Metric
from fairfit.predictor.predictor import Predictor

_MEASURED_COLUMNS = 15
_ROWS = 600
_SCREENING_PREDICTIONS = 3000


def permutation_importance(
    predictor: Predictor, test: pd.DataFrame, metric: Metric
) -> dict[str, float]:
    """Return the rise in loss, the largest first. A wide table is screened on a few rows first."""
    inputs = names = predictor.plan.inputs
    if len(names) > _MEASURED_COLUMNS:
        few = _sample(test, max(_SCREENING_PREDICTIONS // len(names), 8))[names]
        own = predictor.scores(few)
        moved = [np.abs(each - own).mean() for each in _shuffled_scores(predictor, few, names)]
        names = [names[i] for i in np.argsort(moved, kind="stable")[::-1][:_MEASURED_COLUMNS]]
    rows = _sample(test, _ROWS)
    intact = predictor.outcomes(rows)
    shuffled = (
        predictor.task.outcomes(intact.y_true, y_score, intact.sample_weight, predictor.threshold)
        for y_score in _shuffled_scores(predictor, rows[inputs], names)
    )
    rises = np.nan_to_num([metric.loss(each) - metric.loss(intact) for each in shuffled])
    return dict(sorted(zip(names, rises.tolist(), strict=True), key=lambda pair: -pair[1]))


def _sample(test: pd.DataFrame, n_rows: int) -> pd.DataFrame:
    """Return about this many rows. A small table is repeated, to be shuffled several ways."""
    rows = sample_rows(len(test), n_rows)
    return test.iloc[np.tile(rows, n_rows // len(rows))].reset_index(drop=True)


def _shuffled_scores(
    predictor: Predictor, table: pd.DataFrame, names: list[str]
) -> Iterator[Array]:
    order = np.random.default_rng(0).permutation(len(table))
    return predictor.perturbed_scores(table, [{n: table[n].array.take(order)} for n in names])
