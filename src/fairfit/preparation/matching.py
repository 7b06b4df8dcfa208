"""Finding the same rows in two versions of a table whose columns have changed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.grouping import LINKED
from fairfit.preparation.hashing import combine, made_distinct, row_hashes
from fairfit.preparation.identifiers import is_counter
from fairfit.tables.profiles import kind_of

_MOST = 0.9
_NEARLY_ALL = 0.99
_MANY_VALUES = 50  # two columns that share so many are one
_MIN_GAIN = 0.02  # of the rows, that leaving a column out must match
_MIN_TELLING_ROWS = 20
_FEW_LEVELS = 30
_RECODED_SHARE = 0.2


@dataclass(frozen=True)
class Match:
    rows: Array  # each new row's position in the old table, or -1
    renamed: dict[str, str]  # the new name, by the old one
    recoded: list[str]  # columns that many known rows have another value in


def match_tables(old: pd.DataFrame, new: pd.DataFrame) -> Match:
    before, after = (
        {n: row_hashes(table, [n]) for n in table if n != LINKED and not is_counter(table[n])}
        for table in (old, new)
    )

    pairs = [
        (name, other)
        for name in sorted(before.keys() - new.keys())
        for other in sorted(after.keys() - old.keys())
        if kind_of(old[name]) == kind_of(new[other]) and old[name].nunique() > 1
    ]
    names = {name: name for name in before if name in after}
    rows, is_telling = _matched(before, after, names)
    is_telling = is_telling if is_telling.sum() >= _MIN_TELLING_ROWS else rows >= 0
    renamed: dict[str, str] = {}
    for name, other in pairs:
        is_equal = before[name][rows[is_telling]] == after[other][is_telling]
        is_usual = before[name][rows[is_telling]] == pd.Series(before[name]).mode()[0]
        agrees = (~is_usual).any() and min(is_equal.mean(), is_equal[~is_usual].mean()) > _MOST
        is_fine = min(old[name].nunique(), new[other].nunique()) >= max(_MANY_VALUES, len(old) / 4)
        is_free = name not in renamed and other not in renamed.values()
        if is_free and (agrees or (is_fine and _overlap(before[name], after[other]) > _MOST)):
            renamed[name] = other
    rows = _matched(before, after, names | renamed)[0] if renamed else rows
    n_edited = {n: (before[n][rows] != after[n])[rows >= 0].sum() for n in names}
    least = max(_MIN_TELLING_ROWS, _RECODED_SHARE * (rows >= 0).sum())
    return Match(rows, renamed, [name for name in names if n_edited[name] > least])


def _overlap(one: Array, other: Array) -> float:
    """Return the share of distinct values that both have, of the one that has fewer."""
    one, other = np.unique(one), np.unique(other)
    return len(np.intersect1d(one, other)) / min(len(one), len(other))


def _matched(
    before: dict[str, Array], after: dict[str, Array], names: dict[str, str]
) -> tuple[Array, Array]:
    """Return the positions, and which of them are beyond doubt. Edited columns are left out."""
    # Each column's hashes are added, so that one can be taken out again.
    parts = {
        (name, other): (combine(before[name], salt), combine(after[other], salt))
        for salt, (name, other) in enumerate(names.items())
    }
    n_old, n_new = (len(next(iter(each.values()))) for each in (before, after))
    old = sum((each[0] for each in parts.values()), np.zeros(n_old, np.uint64))
    new = sum((each[1] for each in parts.values()), np.zeros(n_new, np.uint64))

    def is_needless(part: Array) -> bool:
        """Without a column that tells rows apart, rows would be equal by chance."""
        return len(pd.unique(old - part)) > _NEARLY_ALL * len(pd.unique(old))

    def n_found(part: tuple[Array | int, Array | int] = (0, 0)) -> int:
        return int(pd.Series(old - part[0]).isin(new - part[1]).sum())

    for (name, other), part in list(parts.items()) if n_found() < _MOST * n_old else ():
        is_respelt = _overlap(before[name], after[other]) < 1 / 2
        if is_respelt and (len(pd.unique(part[0])) <= _FEW_LEVELS or is_needless(part[0])):
            old, new = old - part[0], new - parts.pop((name, other))[1]
    while (found := n_found()) < (1 - _MIN_GAIN) * n_old and parts:
        best = max(parts, key=lambda pair: n_found(parts[pair]) * is_needless(parts[pair][0]))
        part = parts.pop(best)
        if n_found(part) < found + _MIN_GAIN * n_old or not is_needless(part[0]):
            break
        old, new = old - part[0], new - part[1]
    rows = pd.Index(made_distinct(old)).get_indexer(made_distinct(new))
    return rows, (rows >= 0) & ~pd.Series(old).duplicated(keep=False).to_numpy()[rows]
