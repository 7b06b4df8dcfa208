"""What can be told without labels: the columns that have moved, and the score to expect."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from fairfit.arrays import Array, ratio, sample_rows
from fairfit.evaluation.expected import expected_scores
from fairfit.metrics import METRICS
from fairfit.predictor.partial import unknown_cells
from fairfit.predictor.predictor import Predictor
from fairfit.tables.profiles import Profile, as_floats
from fairfit.wording import cell

_MIN_DRIFT = 0.1  # total variation distance: a quarter of a normal's standard deviation
_MIN_UNSEEN = 10  # cases with a new level
_BEYOND = "beyond the known range"
_MIN_IMPORTANCE = 0.02
_MAX_CORRECTION = 3
_MAX_SCORED_ROWS = 10_000


@dataclass(frozen=True)
class Drift:
    column: str
    distance: float  # the share of rows that would have to change, for it to be as in training
    importance: float  # its share of what the model leans on
    what: str  # has changed the most, such as blank, level or new levels
    value: str  # the level, or the number that rows are above
    before: float  # the share of such rows
    now: float

    @property
    def is_beyond_model(self) -> bool:
        """Whether the model leans on values of which it knows nothing, its own errors included."""
        return self.what == _BEYOND and not self.importance < _MIN_IMPORTANCE


def drifts(predictor: Predictor, table: pd.DataFrame, groups: Array) -> list[Drift]:
    """Return the inputs that have drifted, those that the model leans on the most first."""
    rises = {name: max(rise, 0) for name, rise in predictor.performance.importance.items()}
    found, codes = [], pd.factorize(groups)[0]
    for name in predictor.ranked_inputs:
        profile, values = predictor.profiles[name], table[name]
        bins = profile.bins(values)
        histogram = np.bincount(bins, minlength=len(profile.shares))
        effect = _design_effect(bins, codes)
        distance = profile.drift(histogram, _MIN_DRIFT, effect)
        importance = float(ratio(rises.get(name, 0), sum(rises.values())))
        novel, what = profile.unseen_rows(values), "new levels"
        if span := profile.span:
            floats, what = as_floats(values), _BEYOND
            novel = np.flatnonzero((floats < span.low) | (floats > span.high)).tolist()
        share = len(novel) / len(values)
        if share > max(distance / 2, _MIN_DRIFT) and len(set(codes[novel])) >= _MIN_UNSEEN:
            found.append(Drift(name, max(share, distance), importance, what, "", 0, share))
        elif distance:
            found.append(Drift(name, distance, importance, *_main_change(profile, values)))
        elif surge := _surge(profile, values, bins, effect):
            found.append(Drift(name, surge[2] - surge[1], importance, "rare level", *surge))
    return found


def _surge(
    profile: Profile, values: pd.Series, bins: Array, effect: float
) -> tuple[str, float, float] | None:
    """Return a level that was too rare to have a bin and is now common, with both shares."""
    n_top = len(profile.top_levels)
    if not n_top or not len(counts := values[bins == n_top].value_counts()):
        return None
    most, share = profile.shares[n_top - 1], counts.iloc[0] / len(values)
    is_plain = share > most + _MIN_DRIFT and counts.iloc[0] / effect >= 2 * _MIN_UNSEEN
    return (str(counts.index[0]), most, share) if is_plain else None


def _design_effect(bins: Array, groups: Array) -> float:
    """Return by how much the rows of a group, being alike, add to the variance of the shares."""
    counts = sparse.coo_array((np.ones(len(bins)), (groups, bins))).tocsr()
    shares, sizes = counts.sum(axis=0) / len(bins), counts.sum(axis=1)
    scatter = (
        (counts.data**2).sum() - 2 * sizes @ (counts @ shares) + sizes @ sizes * shares @ shares
    )
    return max(float(ratio(scatter, len(bins) * (1 - shares @ shares), sizes.mean())), 1)


def _main_change(profile: Profile, values: pd.Series) -> tuple[str, str, float, float]:
    before, now = np.array(profile.shares), profile.histogram(values) / len(values)
    changes = np.abs(now - before)
    if changes[-1] > changes.sum() / 4:
        return "blank", "", before[-1], now[-1]
    if profile.kind == "boolean":
        share = before[0] * profile.edges[0] + before[1:-1].sum()
        return "level", "True", share, float(values.sum() / len(values))
    if profile.kind == "number":
        above = [each[:-1].sum() - np.cumsum(each[:-2]) for each in (before, now)]
        at = int(np.abs(above[1] - above[0]).argmax())
        return "above", cell(profile.edges[at]), above[0][at], above[1][at]
    at = int(changes[:-1].argmax())
    level = profile.top_levels[at : at + 1]
    return "level" if level else "other levels", "".join(level), before[at], now[at]


def scores_to_expect(predictor: Predictor, table: pd.DataFrame) -> dict[str, float]:
    """Return the model's own expectation, corrected by how far off that was at training."""
    plan, table = predictor.plan, table.iloc[sample_rows(len(table), _MAX_SCORED_ROWS)]
    unknown = unknown_cells(table, predictor.profiles)
    for column, (name, profile) in enumerate(predictor.profiles.items()):
        unknown[profile.unseen_rows(table[name]), column] = True  # a new level could be like any
    y_score, ends = predictor.expected(table, unknown, with_intervals=True)
    like = plan.task.outcomes(y_score, y_score, plan.sample_weight(table), predictor.threshold)
    found = expected_scores(predictor, like, ends)
    if record := predictor.record:
        for name in found.keys() & record.expected.keys() & record.scores.keys():
            low, high = METRICS[name].bounds
            # The correction fades to nothing where a model knows nothing, or makes no errors.
            fixed = record.baseline.get(name, 0) if plan.task.is_classifier else 0
            factor = ratio(record.scores[name].value - fixed, record.expected[name] - fixed, 1)
            factor = factor.clip(0, _MAX_CORRECTION)
            found[name] = float(np.clip(fixed + factor * (found[name] - fixed), low, high))
    return found
