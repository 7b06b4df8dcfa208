"""Dividing rows into a training set and a test set."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Split
from fairfit.errors import UserError, nearest
from fairfit.preparation.grouping import row_groups
from fairfit.preparation.hashing import uniform_hash
from fairfit.preparation.plan import Plan
from fairfit.tables.profiles import as_floats

_SEEDS_TRIED = 50
_TEST_SIZE_SLACK = 0.08


class SplitIndices(NamedTuple):
    """Row positions. A row that would link the two sets is in neither."""

    train: Array
    test: Array

    def to_table(self) -> pd.DataFrame:
        rows = np.concatenate(self)
        return pd.DataFrame({"row": rows, "test": np.arange(len(rows)) >= len(self.train)})

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        rows, is_test = table["row"].to_numpy(), table["test"].to_numpy()
        return cls(rows[~is_test], rows[is_test])

    @classmethod
    def from_mask(cls, is_test: Array) -> Self:
        return cls(np.flatnonzero(~is_test), np.flatnonzero(is_test))


@dataclass(frozen=True)
class SplitResult:
    train_rows: int
    test_rows: int
    overlap_rows: int  # in neither set


def split_rows(table: pd.DataFrame, plan: Plan, split: Split) -> tuple[SplitIndices, SplitResult]:
    groups, y = row_groups(table, plan, split), plan.y(table)
    if split.method == "stable":
        indices = hash_split(groups, split)
    elif split.method == "time":
        times = as_floats(table[split.time])
        indices = time_split(times, groups, time_cutoff(times, 1 - split.test_size), split)
    elif split.method == "given":
        indices = _given_split(table, groups, split)
    else:
        strata = plan.task.strata(y) if split.method == "stratified" else None
        indices = _random_split(groups, strata, split)
    n_train, n_test = map(len, indices)
    if len(np.unique(groups[indices.train])) < 2 or not n_test:
        raise UserError(
            f"The split gives {n_train} training and {n_test} test rows, from"
            f" {len(np.unique(groups))} distinct keys or groups. Add rows, or change"
            " split.test_size, split.seed, split.key or split.group."
        )
    if len(np.unique(y[indices.train])) < 2:
        raise UserError(
            f"{plan.target!r} is the same in all training rows. Use split.method: stratified."
        )
    return indices, SplitResult(n_train, n_test, len(table) - n_train - n_test)


def hashed_folds(groups: Array, n_folds: int, seed: int) -> list[SplitIndices]:
    """Return folds of whole groups. Where all rows share a fold, it learns from itself."""
    folds = (uniform_hash(groups, seed) * n_folds).astype(int)
    splits = [SplitIndices.from_mask(folds == each) for each in np.unique(folds)]
    return splits if len(splits) > 1 else [SplitIndices(splits[0].test, splits[0].test)]


def hash_split(groups: Array, split: Split) -> SplitIndices:
    return SplitIndices.from_mask(uniform_hash(groups, split.seed) < split.test_size)


def balanced_seed(groups: Array, split: Split) -> int:
    """Return the first seed whose test set has about the right size. No label is looked at.

    With few groups, a hash can leave the test set empty.
    """
    seeds = range(split.seed, split.seed + _SEEDS_TRIED)

    def miss(seed: int) -> float:
        return abs(float((uniform_hash(groups, seed) < split.test_size).mean()) - split.test_size)

    near = (seed for seed in seeds if miss(seed) <= _TEST_SIZE_SLACK)
    return next(near, None) or min(seeds, key=miss)


def _random_split(groups: Array, strata: Array | None, split: Split) -> SplitIndices:
    """Return scikit-learn's train_test_split of whole groups."""
    from sklearn.model_selection import train_test_split

    codes = pd.factorize(groups)[0]
    drawn = np.arange(codes.max() + 1)
    singletons, labels = drawn[:0], None
    if strata is not None:
        labels = strata[np.unique(codes, return_index=True)[1]]
        single = np.bincount(labels)[labels] == 1  # cannot be in both sets, so it is learnt from
        singletons, drawn, labels = drawn[single], drawn[~single], labels[~single]
    try:
        train, test = train_test_split(
            drawn, test_size=split.test_size, random_state=split.seed, stratify=labels
        )
    except ValueError as error:
        raise UserError(
            f"The rows cannot be split by the method {split.method!r}: {error}"
        ) from None
    rank = np.argsort(np.concatenate([train, singletons, test]))[codes]
    rows = np.argsort(rank, kind="stable")
    is_test = rank[rows] >= len(train) + len(singletons)
    return SplitIndices(rows[~is_test], rows[is_test])


def _given_split(table: pd.DataFrame, groups: Array, split: Split) -> SplitIndices:
    files = table.index.get_level_values("_file")
    is_test = np.asarray(files == split.test_file)
    if not is_test.any():
        known = nearest(str(split.test_file), files.unique())
        raise UserError(f"split.test_file: ingest.source has no file {split.test_file!r}. {known}")
    # The test file is the user's and stays whole, so it is the training set that gives way.
    return SplitIndices(np.flatnonzero(~np.isin(groups, groups[is_test])), np.flatnonzero(is_test))


def time_cutoff(times: Array, past_share: float) -> float:
    """Return the time at which the future starts. Rows of one time are never parted."""
    distinct, counts = np.unique(times, return_counts=True)
    before = (np.cumsum(counts) - counts)[1:] / len(times)
    return float(distinct[1 + np.abs(before - past_share).argmin()] if len(before) else distinct[0])


def time_split(times: Array, groups: Array, cutoff: float, split: Split) -> SplitIndices:
    """Return the past and the future. A group with rows in both keeps one side, by its hash."""
    future = times >= cutoff
    straddles = np.isin(groups, np.intersect1d(groups[future], groups[~future]))
    is_test = uniform_hash(groups, split.seed + int(abs(cutoff)) % 2**31) < split.test_size
    order = np.argsort(times, kind="stable")
    kept = (~straddles | (future == is_test))[order]
    return SplitIndices(order[kept & ~future[order]], order[kept & future[order]])
