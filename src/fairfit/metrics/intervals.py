"""How sure a score is: a bootstrap that draws whole units."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import betaincinv, stdtrit

from fairfit.arrays import Array
from fairfit.metrics.scores import METRICS, Outcomes, Sums, all_scores, score

DRAWS = 1000
_MOST_BLOCKS = 1000  # more units than this are pooled at random, which keeps the variance


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def resampling(units: Array, weights: Array) -> Sums:
    codes, distinct = pd.factorize(units, sort=True)
    width = min(len(distinct), _MOST_BLOCKS)
    blocks = (np.random.default_rng(0).permutation(len(distinct)) % width)[codes]
    return Sums(weights, blocks, _draws(width))


@lru_cache(maxsize=2)
def _draws(width: int) -> Array:
    picks = np.random.default_rng(1).integers(0, width, (DRAWS, width))
    return np.array([np.bincount(each, minlength=width) for each in picks], float)


def estimates(outcomes: Outcomes, units: Array) -> dict[str, Estimate]:
    """Every metric with its 95% interval."""
    sums = resampling(units, outcomes.weights)
    blocks = sums.draws.shape[1]
    found = {}
    for name, value in all_scores(outcomes).items():
        compute = METRICS[name].compute
        drawn = compute(outcomes, sums)
        if name in ("roc_auc", "average_precision"):  # undo the binning of scores
            drawn += value - compute(outcomes, replace(sums, draws=np.ones((2, blocks))))[0]
        low, high = np.nanquantile(drawn, [0.025, 0.975])
        widen = _t_quantile(blocks) / 1.96  # percentiles run narrow where units are few
        low, high = (
            min(value - widen * (value - low), value),
            max(value + widen * (high - value), value),
        )
        if METRICS[name].sign < 0 and value == low == 1 and outcomes.classes:
            # No error among n units still allows a few in the next n.
            low = betaincinv(len(np.unique(units)), 1, 0.025)
        floor, ceiling = (-np.inf if name == "r2" else 0), (1 if METRICS[name].sign < 0 else np.inf)
        found[name] = Estimate(value, float(max(low, floor)), float(min(high, ceiling)))
    return found


def difference(metric: str, old: Outcomes, new: Outcomes, sums: Sums) -> Estimate:
    """`new` less `old` on the same rows, with a paired 95% interval."""
    compute = METRICS[metric].compute
    before, after = score(metric, old), score(metric, new)
    value, drawn = after - before, compute(new, sums) - compute(old, sums)
    if metric in ("rmse", "rmsle") and before + after:
        # Judged on the squares: a root hides how much a few large errors weigh.
        drawn = (compute(new, sums) ** 2 - compute(old, sums) ** 2) / (before + after)
    drawn = drawn[np.isfinite(drawn)]
    margin = _t_quantile(sums.draws.shape[1]) * drawn.std() if len(drawn) else np.nan
    return Estimate(value, value - margin, value + margin)


def verdict_on(metric: str, change: Estimate) -> str:
    low, high = sorted(METRICS[metric].sign * bound for bound in (change.low, change.high))
    return "better" if high < 0 else "worse" if low > 0 else "within noise"


def _t_quantile(units: int) -> float:
    return float(stdtrit(units - 1, 0.975) * np.sqrt(units / (units - 1))) if units > 1 else np.nan
