"""The rows that the final model must not learn from. No test would show what they did to it."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.evaluation.outcome_tables import HeldOut
from fairfit.metrics.metric import Outcomes
from fairfit.preparation.outliers import share_a_cause, stray_errors
from fairfit.preparation.plan import Plan


def stray_hashes(
    plan: Plan,
    train: pd.DataFrame,
    is_ignored: Array,
    held_out: HeldOut,
    test: pd.DataFrame,
    outcomes: Outcomes,
) -> list[int]:
    """Return those of the ignored training rows, and of the test rows that prove to be strays."""
    worst = plan.task.errors(held_out.outcomes)[~is_ignored[held_out.rows]].max()
    is_far = stray_errors(plan.task.errors(outcomes), worst)
    if not (is_stray := np.append(is_ignored, is_far)).any():
        return []
    table = pd.concat([train, test], ignore_index=True)
    is_stray[is_stray] = ~share_a_cause(table, plan, is_stray)  # as may show only on both sides
    return [int(each) for each in plan.hashes(table[is_stray])]
