"""What a prediction owes to each column: how it moves when that column alone is made typical."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairfit.predictor.predictor import Predictor

_SHOWN = 3
_MAX_COLUMNS = 100
_MIN_PROBABILITY_EFFECT = 0.0005
_MIN_RELATIVE_EFFECT = 1e-9


class Reason(NamedTuple):
    column: str
    value: Any
    effect: float


class Reasons(NamedTuple):
    up: list[Reason]
    down: list[Reason]


def reasons_for(predictor: Predictor, table: pd.DataFrame) -> list[Reasons]:
    """Return, for each row of typed inputs, the columns that move its prediction the most."""
    if table.empty:
        return []
    task, typical, y_score = predictor.task, predictor.typical(1), predictor.scores(table)
    names = (predictor.performance.ranked_inputs or list(table))[:_MAX_COLUMNS]
    y_pred = task.decide(y_score, predictor.threshold)
    own = task.explained_score(y_score, y_pred)
    perturbed = predictor.perturbed_scores(table, [{n: typical[n].iloc[0]} for n in names])
    effects = np.column_stack([own - task.explained_score(each, y_pred) for each in perturbed])
    values = table[names].to_numpy(object)
    least = (
        _MIN_PROBABILITY_EFFECT if task.is_classifier else _MIN_RELATIVE_EFFECT * np.abs(own).max()
    )

    def strongest(row: int, sign: int) -> list[Reason]:
        order = np.argsort(-sign * effects[row], kind="stable")[:_SHOWN]
        shown = [column for column in order if sign * effects[row, column] > least]
        return [Reason(names[each], values[row, each], effects[row, each]) for each in shown]

    return [Reasons(strongest(row, 1), strongest(row, -1)) for row in range(len(table))]
