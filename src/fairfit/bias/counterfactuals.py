"""Changing only a sensitive value, and seeing how far the prediction moves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.bias.findings import Claim
from fairfit.bias.means import Mean
from fairfit.metrics.decisions import answers_of
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.reasons import scores_with
from fairfit.tables.profiles import kind_of
from fairfit.wording import figure

_ROWS = 300
_VALUES = 6


def mean_of(values: Array) -> Mean:
    variance = float(values.var(ddof=1)) / len(values) if len(values) > 1 else np.nan
    return Mean(float(values.mean()), variance, len(values), len(values), is_rate=False)


def counterfactuals(
    predictor: Predictor, table: pd.DataFrame, sensitive: list[str], tolerance: float
) -> Iterator[Claim]:
    table = table.iloc[sample_rows(len(table), _ROWS)][predictor.plan.inputs]
    for name in (name for name in sensitive if name in table):
        present = table[name].dropna()
        if kind_of(present) in ("number", "date"):
            values = present.quantile([0.1, 0.5, 0.9], interpolation="nearest").unique()
        else:
            values = present.value_counts().index[:_VALUES]
        if len(present) < 2 or len(values) < 2:
            continue
        scores = np.stack(
            list(scores_with(table, [{name: value} for value in values], predictor.scores))
        )
        swing = np.ptp(scores, axis=0)
        if predictor.plan.classes:
            moved = mean_of(swing.max(axis=1))
            flips = np.ptp([answers_of(each, predictor.threshold) for each in scores], axis=0) > 0
            size = (
                f"{100 * moved.value:.1f} points on average, and changes {flips.mean():.1%} of"
                " answers"
            )
        else:
            positive = scores.min() > 0
            moved = mean_of(swing / (scores.mean() if positive else scores.std() or 1))
            size = (
                f"{figure(swing.mean())} on average, {moved.value:.1%} of its"
                f" {'mean' if positive else 'spread'}"
            )
        sentence = f"Changing only {name} moves the prediction by {size}."
        yield Claim("counterfactual", name, moved.value, moved.bounds, tolerance, sentence)
