"""Dividing the training rows into folds, by the rule that set the test rows apart."""

import warnings

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Split
from fairfit.errors import UserError
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import SplitIndices, time_cutoff, time_split
from fairfit.tables.profiles import as_floats

_FIRST_PAST_SHARE = 0.4  # of the rows, which the earliest fold learns from


def make_folds(
    table: pd.DataFrame, groups: Array, plan: Plan, split: Split, n_folds: int, seed: int
) -> list[SplitIndices]:
    if split.method == "time" and table[split.time].nunique() > 1:
        folds = _expanding_windows(as_floats(table[split.time]), groups, split, n_folds)
    else:
        strata = plan.y(table) if plan.task.is_classifier else None
        folds = _shuffled_folds(groups, strata, n_folds, seed)
    folds = [fold for fold in folds if len(fold.train) > 1 and len(fold.test)]
    if not folds:
        raise UserError(
            "The training rows have too few distinct keys, groups or times to cross-validate."
        )
    return folds


def _expanding_windows(
    times: Array, groups: Array, split: Split, n_folds: int
) -> list[SplitIndices]:
    """Return folds that each learn from all that came before them, the latest first."""
    shares = np.linspace(_FIRST_PAST_SHARE, 1, n_folds + 1)[:-1]
    cutoffs, folds = sorted({time_cutoff(times, share) for share in shares}), []
    for cutoff, end in zip(cutoffs, [*cutoffs[1:], np.inf], strict=True):
        rows = np.flatnonzero(times < end)
        past, future = time_split(times[rows], groups[rows], cutoff, split)
        folds.append(SplitIndices(rows[past], rows[future]))
    return folds[::-1]


def _shuffled_folds(
    groups: Array, strata: Array | None, n_folds: int, seed: int
) -> list[SplitIndices]:
    from sklearn.model_selection import KFold, StratifiedKFold

    _, first, codes = np.unique(groups, return_index=True, return_inverse=True)
    labels = np.zeros(len(first), int) if strata is None else strata[first]
    n_folds = min(n_folds, len(first))
    stratify = strata is not None and np.bincount(labels).max() >= n_folds
    splitter = (StratifiedKFold if stratify else KFold)(n_folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # of rare classes, which train reports itself
        tests = [test for _, test in splitter.split(first, labels)]
    return [SplitIndices.from_mask(np.isin(codes, test)) for test in tests]
