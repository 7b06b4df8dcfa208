"""What can be told without labels: the columns that have moved, and the score to expect."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import ratio, sample_rows
from fairfit.evaluation.expected import expected_scores
from fairfit.metrics import METRICS
from fairfit.predictor.partial import unknown_cells
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.plan import with_derived
from fairfit.tables.profiles import Profile, as_floats

_MIN_DRIFT = 0.1  # total variation distance: a quarter of a normal's standard deviation
_MAX_SCORED_ROWS = 10_000


@dataclass(frozen=True)
class Drift:
    column: str
    distance: float  # the share of rows that would have to change, for it to be as in training
    importance: float  # its share of what the model leans on
    what: str  # has changed the most: "median", "blank", "level" or "other levels"
    level: str
    before: float  # the median, or the share of rows
    now: float


def drifts(predictor: Predictor, table: pd.DataFrame) -> list[Drift]:
    """Return the inputs that have drifted, those that the model leans on the most first."""
    rises = {name: max(rise, 0) for name, rise in predictor.performance.importance.items()}
    found = []
    for name in predictor.ranked_inputs:
        profile = predictor.profiles[name]
        if distance := profile.drift(profile.histogram(table[name]), _MIN_DRIFT):
            importance = float(ratio(rises.get(name, 0), sum(rises.values())))
            found.append(Drift(name, distance, importance, *_main_change(profile, table[name])))
    return found


def _main_change(profile: Profile, values: pd.Series) -> tuple[str, str, float, float]:
    before, now = np.array(profile.shares), profile.histogram(values) / len(values)
    changes = np.abs(now - before)
    if changes[-1] > changes.sum() / 4:
        return "blank", "", before[-1], now[-1]
    if profile.kind == "boolean":
        share = before[0] * profile.edges[0] + before[1:-1].sum()
        return "level", "True", share, float(values.sum() / len(values))
    if profile.kind == "number":
        return "median", "", float(profile.typical or "nan"), float(np.nanmedian(as_floats(values)))
    at = int(changes[:-1].argmax())
    level = profile.top_levels[at : at + 1]
    return "level" if level else "other levels", "".join(level), before[at], now[at]


def scores_to_expect(predictor: Predictor, table: pd.DataFrame) -> dict[str, float]:
    """Return the model's own expectation, corrected by how far off that was at training."""
    plan, table = predictor.plan, table.iloc[sample_rows(len(table), _MAX_SCORED_ROWS)]
    y_score = predictor.expected(table, unknown_cells(table, predictor.profiles)).y_score
    like = plan.task.outcomes(y_score, y_score, plan.sample_weight(table), predictor.threshold)
    found = expected_scores(predictor, with_derived(table, plan.derive), like)
    if record := predictor.record:
        for name in found.keys() & record.expected.keys() & record.scores.keys():
            low, high = METRICS[name].bounds
            best = high if METRICS[name].greater_is_better else low
            growth = ratio(found[name] - best, record.expected[name] - best, 1)
            found[name] = float(
                np.clip(best + growth * (record.scores[name].value - best), low, high)
            )
    return found
