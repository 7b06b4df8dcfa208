"""What a binary classifier would do at other thresholds."""

from dataclasses import dataclass, replace

import numpy as np

from fairfit.arrays import Real
from fairfit.metrics.classification import PRECISION, RECALL
from fairfit.metrics.metric import Metric, Outcomes, weighted_mean

_FLAGGED_SHARES = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])


@dataclass(frozen=True)
class AtThreshold:
    threshold: float
    is_chosen: bool
    n_flagged: int
    flagged_share: float
    precision: Real
    recall: Real
    cost: Real | None


def threshold_table(outcomes: Outcomes, chosen: float, cost: Metric | None) -> list[AtThreshold]:
    """Return the chosen threshold among round ones that flag from few rows to most."""
    probability = outcomes.y_score[:, 1]
    round_ones = {float(f"{each:.2g}") for each in np.quantile(probability, 1 - _FLAGGED_SHARES)}

    def at(threshold: float) -> AtThreshold:
        own = replace(outcomes, y_pred=(probability >= threshold).astype(int))
        return AtThreshold(
            threshold,
            threshold == chosen,
            int(own.y_pred.sum()),
            weighted_mean(own.y_pred, own.sample_weight),
            PRECISION.score(own) if own.y_pred.any() else np.nan,
            RECALL.score(own) if own.y_true.any() else np.nan,
            cost.score(own) if cost else None,
        )

    return list(map(at, sorted({*round_ones, 0.5, chosen}, reverse=True)))
