"""Changing only a sensitive value, and measuring how far the prediction moves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairfit.arrays import sample_rows
from fairfit.bias.estimates import Mean
from fairfit.bias.evidence import Counterfactual
from fairfit.bias.findings import Measurement
from fairfit.predictor.predictor import Predictor
from fairfit.tables.profiles import kind_of

_ROWS = 300
_LEVELS = 6


def counterfactuals(
    predictor: Predictor, table: pd.DataFrame, sensitive: list[str], tolerance: float
) -> Iterator[Measurement]:
    table, task = table.iloc[sample_rows(len(table), _ROWS)][predictor.plan.inputs], predictor.task
    for name in (name for name in sensitive if name in table):
        present = table[name].dropna()
        if kind_of(present) in ("number", "date"):
            values = present.quantile([0.1, 0.5, 0.9], interpolation="nearest").unique()
        else:
            values = present.value_counts().index[:_LEVELS]
        if len(present) < 2 or len(values) < 2:
            continue
        scores = np.stack(list(predictor.perturbed_scores(table, [{name: v} for v in values])))
        changes = np.ptp(scores, axis=0)
        if task.is_classifier:
            moved = Mean.of(changes.max(axis=1))
            flipped = np.ptp([task.decide(each, predictor.threshold) for each in scores], axis=0)
            evidence = Counterfactual(name, moved.value, "rate", (flipped > 0).mean())
        else:
            positive = scores.min() > 0
            moved = Mean.of(changes / (scores.mean() if positive else scores.std() or 1))
            evidence = Counterfactual(
                name, changes.mean(), "mean" if positive else "standard deviation", None
            )
        yield Measurement("counterfactual", name, moved.value, moved.bounds, tolerance, evidence)
