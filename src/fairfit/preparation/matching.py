"""Finding the same rows in two versions of a table whose columns have changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.preparation.grouping import LINKED
from fairfit.preparation.hashing import combine, made_distinct, row_hashes
from fairfit.preparation.identifiers import is_counter
from fairfit.tables.profiles import as_floats, kind_of

_NEARLY_ALL = 0.98
_MOST = 0.9
_MIN_PAIRS = 20
_SAMPLED_PAIRS = 2000
_SINGLE_COLUMNS, _HALVES, _CONFIRMING_COLUMNS = 8, 24, 30  # that are tried
_MIN_CONFIRMING_SHARE = 2 / 3
_RECODED_SHARE = 0.2  # of the known rows
_MAX_DECIMALS = 8

Pairs = tuple[Array, Array]  # positions in the old table, and those of the same rows in the new


@dataclass(frozen=True)
class Match:
    rows: Array  # each new row's position in the old table, or -1
    renamed: dict[str, str]  # the new name, by the old one
    recoded: list[str]  # columns that many known rows have another value in


@dataclass(frozen=True)
class _Column:
    """A column of each table."""

    old: pd.Series
    new: pd.Series

    @cached_property
    def hashes(self) -> tuple[Array, Array]:
        both = [self.old, self.new]
        if self._are_numbers:  # one may have been saved with fewer decimals
            decimals = min(map(_decimals, both))
            both = [each.round(decimals) for each in both]
        old, new = (row_hashes(each.to_frame(""), [""]) for each in both)
        return old, new

    @property
    def _are_numbers(self) -> bool:
        return kind_of(self.old) == kind_of(self.new) == "number"

    def agreement(self, pairs: Pairs) -> float:
        """Return the share of pairs that are equal, or that among rarer values if less."""
        old, new = (each[rows] for each, rows in zip(self.hashes, pairs, strict=True))
        is_rarer = old != pd.Series(old).mode()[0]
        return float(
            min((old == new).mean(), (old == new)[is_rarer].mean() if is_rarer.any() else 1)
        )

    def follows(self, pairs: Pairs) -> bool:
        """Return whether the old values give the new ones, as they do after a recoding."""
        old, new = (each[rows] for each, rows in zip(self.hashes, pairs, strict=True))
        if len(np.unique(old)) <= len(old) / 4:
            usual = pd.Series(new).groupby(old).transform("first").to_numpy()
            return bool((usual != new).mean() <= (1 - _MOST) * (new != np.roll(new, 1)).mean())
        if not self._are_numbers:
            return self.agreement(pairs) > _MOST
        numbers = {"old": as_floats(self.old)[pairs[0]], "new": as_floats(self.new)[pairs[1]]}
        return bool(abs(pd.DataFrame(numbers).corr("spearman").iloc[0, 1]) > _NEARLY_ALL)


def _decimals(values: pd.Series) -> int:
    floats = as_floats(values.dropna().head(1000))
    return next(
        (n for n in range(_MAX_DECIMALS) if (floats.round(n) == floats).all()), _MAX_DECIMALS
    )


def match_tables(old: pd.DataFrame, new: pd.DataFrame, target: str) -> Match:
    names = [name for name in old if name != LINKED and not is_counter(old[name])]
    shared = {name: _Column(old[name], new[name]) for name in names if name in new}
    sizes = len(old), len(new)
    pairs = _unique_pairs(list(shared.values()), sizes)
    if (_equal_rows(list(shared.values()), sizes) >= 0).sum() < _NEARLY_ALL * min(sizes):
        # In a panel, the next period's rows look like recoded ones, but for their targets.
        more = [
            each
            for each in _confirmed_pairs(shared, sizes)
            if _includes(each, pairs)
            and (target not in shared or shared[target].follows(_sampled(each)))
        ]
        pairs = max([pairs, *more], key=lambda each: len(each[0]))
    elif len(pairs[0]) < _MIN_PAIRS:  # the rows are alike in these columns, so go by their order
        found = _equal_rows(list(shared.values()), sizes)
        pairs = found[found >= 0], np.flatnonzero(found >= 0)
    sample, renamed = _sampled(pairs), dict[str, str]()
    is_known = len(sample[0]) >= _MIN_PAIRS
    for name in (name for name in names if name not in new and old[name].nunique() > 1):
        for other in (other for other in new if other not in (*old, *renamed.values())):
            column = _Column(old[name], new[other])
            if _has_same_values(column) or (is_known and column.agreement(sample) > _MOST):
                renamed[name], shared[name] = other, column
                break
    agreements = {n: each.agreement(sample) if is_known else 1 for n, each in shared.items()}
    rows = _equal_rows([shared[n] for n in shared if agreements[n] > _NEARLY_ALL], sizes)
    is_lost = (rows[pairs[1]] < 0) & ~np.isin(pairs[0], rows)  # by a few edits in those columns
    rows[pairs[1][is_lost]] = pairs[0][is_lost]
    return Match(rows, renamed, [n for n in shared if agreements[n] < 1 - _RECODED_SHARE])


def _includes(pairs: Pairs, exact: Pairs) -> bool:
    """Return whether the pairs agree with the exact ones, of which some may be chance."""
    _, own, other = np.intersect1d(pairs[1], exact[1], return_indices=True)
    return bool((pairs[0][own] != exact[0][other]).sum() <= len(pairs[0]) / 4)


def _has_same_values(column: _Column) -> bool:
    """Two columns that share many values, and most of them, are one."""
    old, new = map(np.unique, column.hashes)
    least = min(len(old), len(new))
    is_fine = least >= max(2 * _MIN_PAIRS, len(column.old) / 4)
    return is_fine and len(np.intersect1d(old, new)) > _MOST * least


def _row_hashes(columns: list[_Column], sizes: tuple[int, int]) -> list[Array]:
    both = [np.zeros(size, np.uint64) for size in sizes]
    for column in columns:
        both = list(map(combine, both, column.hashes, strict=True))
    return both


def _equal_rows(columns: list[_Column], sizes: tuple[int, int]) -> Array:
    old, new = map(made_distinct, _row_hashes(columns, sizes))
    return np.asarray(pd.Index(old).get_indexer(new)) if columns else np.full(sizes[1], -1)


def _unique_pairs(columns: list[_Column], sizes: tuple[int, int]) -> Pairs:
    """Return the rows that are equal in these columns, and to no other row."""
    old, new = (pd.Series(each).drop_duplicates(keep=False) for each in _row_hashes(columns, sizes))
    found = pd.Index(old).get_indexer(new)
    return old.index.to_numpy()[found[found >= 0]], new.index.to_numpy()[found >= 0]


def _sampled(pairs: Pairs) -> Pairs:
    rows = sample_rows(len(pairs[0]), _SAMPLED_PAIRS)
    return pairs[0][rows], pairs[1][rows]


def _confirmed_pairs(shared: dict[str, _Column], sizes: tuple[int, int]) -> Iterator[Pairs]:
    """Yield pairs by position or by some of the columns, where the other columns bear them out."""
    random = np.random.default_rng(0)
    names = sorted(shared, key=lambda name: -shared[name].old.nunique())
    names = [name for name in names if shared[name].old.nunique() > 1]
    halves = {
        frozenset(random.permutation(names)[: (len(names) + 1) // 2].tolist())
        for _ in range(_HALVES)
    }
    for used in [[], *([name] for name in names[:_SINGLE_COLUMNS]), *sorted(map(sorted, halves))]:
        in_order = np.arange(min(sizes))
        pairs = _unique_pairs([shared[n] for n in used], sizes) if used else (in_order, in_order)
        others = [shared[name] for name in names if name not in used][:_CONFIRMING_COLUMNS]
        if len(pairs[0]) >= _MIN_PAIRS and others:
            follow = [each.follows(_sampled(pairs)) for each in others]
            # The finest of them must be one that follows, or it is this that tells the rows apart.
            if follow[0] and np.mean(follow) >= _MIN_CONFIRMING_SHARE:
                yield pairs
