"""Permutation importance: how much worse the score gets when a column is shuffled."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.files import Json
from fairfit.metrics.decisions import outcomes_of
from fairfit.metrics.scores import loss
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.reasons import scores_with

_MEASURED_COLUMNS = 15
_ROWS = 600
_SCREENING_PREDICTIONS = 3000


def permutation_importance(predictor: Predictor, test: pd.DataFrame, metric: str) -> list[Json]:
    """The strongest first. In a wide table, only the columns that move predictions the most."""
    names = predictor.plan.inputs
    if len(names) > _MEASURED_COLUMNS:
        few = _rows(test, max(_SCREENING_PREDICTIONS // len(names), 8))[names]
        own = predictor.scores(few)
        moved = [np.abs(scores - own).mean() for scores in _shuffled(predictor, few, names)]
        names = [names[i] for i in np.argsort(moved, kind="stable")[::-1][:_MEASURED_COLUMNS]]

    rows = _rows(test, _ROWS)
    own_outcomes = predictor.outcomes(rows)
    rises = [
        loss(
            metric,
            outcomes_of(own_outcomes.truth, scores, own_outcomes.weights, predictor.threshold),
        )
        - loss(metric, own_outcomes)
        for scores in _shuffled(predictor, rows[predictor.plan.inputs], names)
    ]
    ranked = sorted(zip(names, np.nan_to_num(rises), strict=True), key=lambda pair: -pair[1])
    return [{"column": name, "importance": rise} for name, rise in ranked]


def _rows(test: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Exactly this many: a small table is repeated, so that each row gets several shuffles."""
    positions = sample_rows(len(test), rows)
    return test.iloc[np.tile(positions, rows // len(positions))].reset_index(drop=True)


def _shuffled(predictor: Predictor, table: pd.DataFrame, names: list[str]) -> list[Array]:
    order = np.random.default_rng(0).permutation(len(table))
    changes = [{name: table[name].array.take(order)} for name in names]
    return list(scores_with(table, changes, predictor.scores))
