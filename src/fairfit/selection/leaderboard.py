"""How each candidate did, and whether it was too simple or too flexible."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from fairfit.arrays import Array, Real
from fairfit.metrics.intervals import bootstrap, paired_difference, verdict_on
from fairfit.selection.blending import Blend, cross_fit
from fairfit.selection.cv_results import CVResults

_RESAMPLES = 200

Diagnosis = Literal["underfit", "about right", "overfit"]


@dataclass(frozen=True)
class LeaderboardRow:
    name: str
    family: str
    grid_point: dict[str, Any]
    weight: float  # in the blend
    cv: Real
    train: Real  # NaN in a blend
    diagnosis: Diagnosis | None = None


def leaderboard(cv: CVResults, blend: Blend, groups: Array) -> list[LeaderboardRow]:
    """Return a row for each candidate, in the order in which they were asked for."""
    metric = cv.metric
    outcomes = [cross_fit(cv.only(index)) for index in range(len(cv.candidates))]
    rows = [
        LeaderboardRow(
            candidate.name,
            candidate.family,
            candidate.grid_point,
            candidate.weight,
            metric.score(own),
            float(np.mean([fold.training_score for fold in folds])),
        )
        for candidate, own, folds in zip(blend.candidates, outcomes, cv.results, strict=True)
    ]
    if cv.blend or len(rows) == 1:
        return rows

    best = int(np.argmax([row.weight for row in rows]))
    sums = bootstrap(groups, outcomes[best].sample_weight)
    sums = replace(sums, resamples=sums.resamples[:_RESAMPLES])

    def diagnosis(index: int) -> Diagnosis:
        difference = paired_difference(metric, outcomes[best], outcomes[index], sums)
        if verdict_on(metric, difference) != "worse":
            return "about right"
        return "underfit" if metric.sign * (rows[index].train - rows[best].train) > 0 else "overfit"

    return [replace(row, diagnosis=diagnosis(index)) for index, row in enumerate(rows)]
