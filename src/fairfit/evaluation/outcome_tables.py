"""Outcomes as the tables of predictions that pass between stages."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from fairfit.arrays import Array
from fairfit.metrics.metric import Outcomes


@dataclass(frozen=True)
class HeldOut:
    """Predictions for some rows of a table, from models that did not learn from them."""

    rows: Array
    outcomes: Outcomes

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        return cls(table["row"].to_numpy(), outcomes_from_table(table))


def outcomes_to_table(outcomes: Outcomes, rows: Array) -> pd.DataFrame:
    """`rows` are the outcomes' positions in the table that they are for."""
    return (
        pd.DataFrame(outcomes.y_score)
        .add_prefix("y_score_")
        .assign(
            row=rows,
            y_true=outcomes.y_true,
            y_pred=outcomes.y_pred,
            sample_weight=outcomes.sample_weight,
        )
    )


def outcomes_from_table(table: pd.DataFrame) -> Outcomes:
    y_score = table.filter(like="y_score_").to_numpy()
    return Outcomes(
        table["y_true"].to_numpy(),
        y_score[:, 0] if y_score.shape[1] == 1 else y_score,
        table["y_pred"].to_numpy(),
        table["sample_weight"].to_numpy(),
    )
