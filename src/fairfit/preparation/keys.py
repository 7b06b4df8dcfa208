"""Guessing `split.key`: the columns that make two rows the same case."""

import math

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.identifiers import content_columns, holds_whole_numbers
from fairfit.preparation.units import row_hashes
from fairfit.tables.profiles import kind_of

_LEAST_THINGS = 40


def choose_key(table: pd.DataFrame, target: str, ids: list[str]) -> tuple[list[str], bool]:
    """The columns that make two rows the same case, and whether such rows must stay together.

    `ids` are the identifiers to choose from, the best first.
    """
    content = content_columns(table, target)
    table = table.reset_index(drop=True)
    labels = table[target].factorize(sort=True, use_na_sentinel=False)[0]
    ids = [name for name in ids if name in content and table[name].notna().mean() > 0.9]
    described = _without_stamps(table[[name for name in content if name not in ids]], labels)
    copies = table.duplicated(described or None).to_numpy()
    by_chance = bool(described) and _alike_by_chance(table[described], copies)

    things = [name for name in ids if not table[name].dropna().is_unique]
    if not by_chance:
        own = ~copies & table[target].notna().to_numpy()
        labelled = [name for name in described if _has_a_label_each(table[name][own], labels[own])]
        things += sorted(labelled, key=lambda name: -table[name].nunique())
    if things:
        return [widest(table, things)], True
    if ids and (by_chance or copies.mean() <= 0.01):
        return ids[:1], True
    return described, not by_chance


def widest(table: pd.DataFrame, names: list[str]) -> str:
    """The first of these columns, or one whose things hold its things, as customers hold orders."""
    chosen = names[0]
    for name in names[1:]:
        within = table[name].groupby(table[chosen].to_numpy()).nunique()
        if (within > 1).mean() <= 0.02 and table[name].nunique() < 0.8 * len(within):
            chosen = name
    return chosen


def _alike_by_chance(table: pd.DataFrame, copies: Array) -> bool:
    """In a small table of categories, equal rows are different cases that happen to look alike."""
    distinct = len(table) - int(copies.sum())
    possible = math.prod(table[name].nunique(dropna=False) for name in table.columns[:50])
    return distinct < min(20, len(table)) or (
        distinct < len(table) / 3 and possible < 20 * distinct
    )


def _without_stamps(table: pd.DataFrame, labels: Array) -> list[str]:
    """The names, less any time stamp that is all that tells the copies of a row apart."""
    stamps = [
        n for n in table if kind_of(table[n]) == "date" and table[n].nunique() > 0.95 * len(table)
    ]
    rest = [name for name in table if name not in stamps]
    if not (stamps and rest):
        return list(table)
    codes = pd.factorize(row_hashes(table, rest))[0]
    by_chance = _alike_by_chance(table[rest], pd.Series(codes).duplicated().to_numpy())
    return rest if not by_chance and _labels_agree(codes, labels) else list(table)


def _first_labels(codes: Array, labels: Array) -> Array:
    first: Array = labels[np.unique(codes, return_index=True)[1]]
    return first


def _labels_agree(codes: Array, labels: Array) -> bool:
    """Whether rows with one code have one label, where by chance many would not."""
    chance_to_differ = 1 - np.sum((np.bincount(labels) / len(labels)) ** 2)
    expected = chance_to_differ * (len(codes) - codes.max() - 1)
    differ = (labels != _first_labels(codes, labels)[codes]).sum()
    return bool(expected >= 20 and differ <= 0.02 * expected)


def _has_a_label_each(values: pd.Series, labels: Array) -> bool:
    """Whether a column, whatever its name, is for things with several rows and one label, such as
    people who are asked each year. With a thing on both sides, a model would recall its label."""
    numeric = holds_whole_numbers(values)
    if not numeric and kind_of(values) != "category":
        return False
    codes = values.factorize(sort=numeric)[0]
    codes, labels = codes[codes >= 0], labels[codes >= 0]
    sizes = np.bincount(codes)
    small_and_repeated = (sizes > 1) & (sizes <= len(values) / 20)
    if len(sizes) < _LEAST_THINGS or sizes[small_and_repeated].sum() < 0.7 * len(values):
        return False
    # Where near numbers have like labels, the number is a measure that the label follows.
    return _labels_agree(codes, labels) and not (
        numeric and pd.Series(_first_labels(codes, labels)).rank().autocorr() > 0.7
    )
