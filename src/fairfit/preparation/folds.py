"""Dividing the training rows into folds, by the rule that set the test rows apart."""

import warnings

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Split
from fairfit.errors import UserError
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import Sides, cut_time, past_and_future
from fairfit.tables.profiles import as_floats


def make_folds(
    table: pd.DataFrame, units: Array, plan: Plan, split: Split, folds: int, seed: int
) -> list[Sides]:
    if split.method == "time" and table[split.time].nunique() > 1:
        found = _folds_in_time(as_floats(table[split.time]), units, split, folds)
    else:
        found = _shuffled_folds(units, plan.truth(table) if plan.classes else None, folds, seed)
    found = [fold for fold in found if len(fold.train) > 1 and len(fold.test)]
    if not found:
        raise UserError(
            "The training rows have too few distinct keys, groups or times to cross-validate."
        )
    return found


def _folds_in_time(times: Array, units: Array, split: Split, folds: int) -> list[Sides]:
    """Each fold learns from all that came before it. The latest is first."""
    cuts = sorted({cut_time(times, share) for share in np.linspace(0.4, 1, folds + 1)[:-1]})
    found = []
    for cut, end in zip(cuts, [*cuts[1:], np.inf], strict=True):
        rows = np.flatnonzero(times < end)
        past, future = past_and_future(times[rows], units[rows], cut, split)
        found.append(Sides(rows[past], rows[future]))
    return found[::-1]


def _shuffled_folds(units: Array, classes: Array | None, folds: int, seed: int) -> list[Sides]:
    from sklearn.model_selection import KFold, StratifiedKFold

    _, first, codes = np.unique(units, return_index=True, return_inverse=True)
    labels = np.zeros(len(first), int) if classes is None else classes[first]
    folds = min(folds, len(first))
    stratify = classes is not None and np.bincount(labels).max() >= folds
    splitter = (StratifiedKFold if stratify else KFold)(folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # of rare classes, which train reports itself
        held = [np.isin(codes, test) for _, test in splitter.split(first, labels)]
    return [Sides(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]
