"""How each candidate did, and whether it was too simple or too flexible."""

from dataclasses import replace

import numpy as np

from fairfit.arrays import Array
from fairfit.files import Json
from fairfit.metrics.intervals import difference, resampling, verdict_on
from fairfit.metrics.scores import METRICS, score
from fairfit.models.blending import Choice, Contest, cross_fitted


def leaderboard(contest: Contest, choice: Choice, units: Array) -> list[Json]:
    """A row for each candidate, in the order in which they were asked for."""
    metric, sign = contest.metric, METRICS[contest.metric].sign
    outcomes = [cross_fitted(contest.only(position)) for position in range(len(contest.candidates))]
    rows: list[Json] = [
        {
            "name": each.name,
            "model": each.learner,
            "cv": score(metric, outcome),
            "share": each.share,
        }
        | {"log_target": each.log_target}
        for each, outcome in zip(choice.candidates, outcomes, strict=True)
    ]
    if contest.blend:
        return rows
    training = [
        float(np.mean([trial.training_score for trial in trials])) for trials in contest.trials
    ]
    best = int(np.argmax([each.share for each in choice.candidates]))
    sums = resampling(units, outcomes[best].weights)
    sums = replace(sums, draws=sums.draws[:200])
    for row, outcome, fitted in zip(rows, outcomes, training, strict=True):
        row["train"] = fitted
        if len(rows) > 1:
            # Worse than the best: because it fits its own rows less well, or too well?
            worse = verdict_on(metric, difference(metric, outcomes[best], outcome, sums)) == "worse"
            fault = "underfit" if sign * fitted > sign * training[best] else "overfit"
            row["reading"] = fault if worse else "about right"
    return rows
