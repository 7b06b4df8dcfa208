"""Outcomes as the tables of predictions that pass between stages."""

from dataclasses import replace

import pandas as pd

from fairfit.arrays import Array
from fairfit.metrics.scores import Outcomes


def outcomes_table(outcomes: Outcomes, rows: Array) -> pd.DataFrame:
    """Outcomes as a table to save. `rows` are positions in the table that they are for."""
    scores = pd.DataFrame(outcomes.scores).add_prefix("score_")
    return scores.assign(
        row=rows, truth=outcomes.truth, answer=outcomes.answers, weight=outcomes.weights
    )


def table_outcomes(table: pd.DataFrame) -> Outcomes:
    scores = table.filter(like="score_").to_numpy()
    outcomes = Outcomes(
        table["truth"].to_numpy(), scores, table["answer"].to_numpy(), table["weight"].to_numpy()
    )
    return replace(outcomes, scores=scores[:, 0]) if scores.shape[1] == 1 else outcomes
