"""95% confidence intervals, from a bootstrap that draws whole groups."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fairfit.arrays import Array, Real
from fairfit.metrics.metric import Metric, Outcomes, Sums

_RESAMPLES = 1000
_MAX_BLOCKS = 1000  # more groups than this are pooled at random, which keeps the variance
_TAIL = 0.025
_NORMAL_QUANTILE = 1.96
_UNSEEN_WORST = 5  # times the worst block; tests/slow/test_simulations.py has the coverage

Verdict = Literal["better", "worse", "within noise"]


@dataclass(frozen=True)
class Estimate:
    value: Real
    low: Real
    high: Real


def bootstrap(groups: Array, sample_weight: Array) -> Sums:
    """Return the sums over resamples of whole groups."""
    codes, distinct = pd.factorize(groups, sort=True)
    n_blocks = min(len(distinct), _MAX_BLOCKS)
    blocks = (np.random.default_rng(0).permutation(len(distinct)) % n_blocks)[codes]
    return Sums(sample_weight, blocks, _resamples(n_blocks), len(distinct))


@lru_cache(maxsize=2)
def _resamples(n_blocks: int) -> Array:
    picks = np.random.default_rng(1).integers(0, n_blocks, (_RESAMPLES, n_blocks))
    return np.array([np.bincount(each, minlength=n_blocks) for each in picks], float)


def _one_block_heavier(n_blocks: int) -> Array:
    return np.asarray(1 + min(_UNSEEN_WORST, n_blocks / 20) * np.eye(n_blocks))


def estimates(metrics: Iterable[Metric], outcomes: Outcomes, groups: Array) -> dict[str, Estimate]:
    """Return the score and interval of each metric that is defined on these rows."""
    sums = bootstrap(groups, outcomes.sample_weight)
    return {
        metric.name: _estimate(metric, value, outcomes, sums)
        for metric in metrics
        if np.isfinite(value := metric.score(outcomes))
    }


def _estimate(metric: Metric, value: float, outcomes: Outcomes, sums: Sums) -> Estimate:
    n_blocks, resampled = sums.resamples.shape[1], metric.compute(outcomes, sums)
    if metric.response == "ranking":  # undo the bias of binning the scores
        binned = metric.compute(outcomes, replace(sums, resamples=np.ones((2, n_blocks))))[0]
        resampled += value - binned
    low, high = map(float, np.nanquantile(resampled, [_TAIL, 1 - _TAIL]))
    widening = _t_quantile(n_blocks) / _NORMAL_QUANTILE  # percentiles run narrow with few groups
    low = min(value - widening * (value - low), value)
    high = max(value + widening * (high - value), value)
    if metric.bounds == (0, 1):
        # Clopper-Pearson: what happened in none of n cases may happen in a few of the next n.
        n_cases = min(metric.n_cases(outcomes), sums.n_groups)
        seen = _TAIL ** (1 / n_cases) if n_cases else 0
        low, high = min(low, value * seen), max(high, 1 - (1 - value) * seen)
    else:
        # Where a few rows carry the error, a worse one than any of these is still to come.
        heavier = metric.compute(outcomes, replace(sums, resamples=_one_block_heavier(n_blocks)))
        low, high = np.nanmin([low, *heavier]), np.nanmax([high, *heavier])
    return Estimate(value, float(max(low, metric.bounds[0])), float(min(high, metric.bounds[1])))


def spanning(own: Estimate, other: Estimate) -> Estimate:
    return Estimate(own.value, min(own.low, other.low), max(own.high, other.high))


def widened(metric: Metric, own: Estimate, other: Estimate | None) -> Estimate:
    """Return the estimate with the other's bound on the side of bad scores, if that is worse."""
    if other is None:
        return own
    if metric.greater_is_better:
        return replace(own, low=min(own.low, other.low))
    return replace(own, high=max(own.high, other.high))


def paired_difference(metric: Metric, old: Outcomes, new: Outcomes, sums: Sums) -> Estimate:
    """Return the score of `new` minus that of `old` on the same rows, with its interval."""
    before, after = metric.score(old), metric.score(new)
    resampled_old, resampled_new = metric.compute(old, sums), metric.compute(new, sums)
    resampled = resampled_new - resampled_old
    if metric.is_root and before + after:
        # Judged on the squares: a root hides how much a few large errors weigh.
        resampled = (resampled_new**2 - resampled_old**2) / (before + after)
    resampled = resampled[np.isfinite(resampled)]
    margin = _t_quantile(sums.resamples.shape[1]) * resampled.std() if len(resampled) else np.nan
    return Estimate(after - before, after - before - margin, after - before + margin)


def verdict_on(metric: Metric, difference: Estimate) -> Verdict:
    low, high = sorted(metric.sign * bound for bound in (difference.low, difference.high))
    return "better" if high < 0 else "worse" if low > 0 else "within noise"


def _t_quantile(n: int) -> float:
    return float(stdtrit(n - 1, 1 - _TAIL) * np.sqrt(n / (n - 1))) if n > 1 else np.nan
