"""The rows that the model gets most wrong, and those whose label is more likely at fault."""

from dataclasses import dataclass

import numpy as np

from fairfit.arrays import Array, quantile_bins
from fairfit.metrics.metric import Outcomes
from fairfit.tasks.task import Task

_SHOWN = 10
_MAX_PROBABILITY = 0.02  # of its own label, for a row to be doubted
_MIN_OTHER_PROBABILITY = 0.9
_SPREADS = 8  # of the errors among rows with a like prediction
_BINS = 10
_MIN_BIN_ROWS = 50


@dataclass(frozen=True)
class Mistakes:
    worst: Array  # positions, the worst first
    doubted: Array
    n_doubted: int
    n_expected: float | None  # of right labels that would be doubted by chance


def mistakes(outcomes: Outcomes, task: Task) -> Mistakes:
    """The outcomes must be of models that never saw these rows."""
    n_expected = None
    if task.is_classifier:
        y_score = outcomes.y_score
        is_doubted = (y_score < _MAX_PROBABILITY) & (y_score.max(axis=1) > _MIN_OTHER_PROBABILITY)[
            :, None
        ]
        own = np.arange(len(outcomes)), outcomes.y_true
        errors = (1 - y_score[own]) * task.errors(outcomes)
        doubts, n_expected = errors * is_doubted[own], float((y_score * is_doubted).sum())
    else:
        errors = task.errors(outcomes)
        doubts = _in_tails(outcomes) if task.tweedie_power else _in_spreads(outcomes)
        doubts *= doubts > _SPREADS
    return Mistakes(_largest(errors), _largest(doubts), int((doubts > 0).sum()), n_expected)


def _in_tails(outcomes: Outcomes) -> Array:
    """Return each count or cost over its prediction, in units of a high such ratio."""
    ratios = outcomes.y_true / (outcomes.y_pred + outcomes.y_true.mean())
    return np.asarray(ratios / np.quantile(ratios[ratios > 0], 0.98))


def _in_spreads(outcomes: Outcomes) -> Array:
    """Return each error in robust standard deviations. A lost digit shows only on a log scale."""
    y_true, y_pred = outcomes.y_true, outcomes.y_pred
    is_positive = min(y_true.min(), y_pred.min()) > 0
    errors = np.abs(np.log(y_true / y_pred) if is_positive else y_true - y_pred)
    bins = quantile_bins(y_pred, int(np.clip(len(errors) // _MIN_BIN_ROWS, 1, _BINS)))
    spreads = {each: np.quantile(errors[bins == each], 0.9) / 1.645 for each in np.unique(bins)}
    return np.asarray(errors / np.array([spreads[each] or np.inf for each in bins]))


def _largest(values: Array) -> Array:
    order = np.argsort(-values, kind="stable")[:_SHOWN]
    return order[values[order] > 0]
