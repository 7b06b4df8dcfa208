"""Guessing `split.key`: the columns that make two rows the same case."""

import math

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.identifiers import content_columns, holds_whole_numbers
from fairfit.tables.profiles import kind_of

_LEAST_THINGS = 40


def choose_key(table: pd.DataFrame, target: str, ids: list[str]) -> tuple[list[str], bool]:
    """The columns that make two rows the same case, and whether such rows must stay together.

    `ids` are the identifiers to choose from, the best first.
    """
    table = table.reset_index(drop=True)
    content = content_columns(table, target)
    ids = [name for name in ids if name in content and table[name].notna().mean() > 0.9]
    described = [name for name in content if name not in ids]
    if repeating := [name for name in ids if not table[name].dropna().is_unique]:
        return repeating[:1], True
    if not described:
        return ids[:1], True
    copies = table.duplicated(described)
    distinct = len(table) - int(copies.sum())
    possible = math.prod(table[name].nunique(dropna=False) for name in described[:50])
    # In a small table of categories, equal rows are different cases that happen to look alike.
    by_chance = distinct < min(20, len(table)) or (
        distinct < len(table) / 3 and possible < 20 * distinct
    )
    if not by_chance and (entity := _labelled_entity(table[~copies], described, target)):
        return [entity], True
    copied = distinct < 0.99 * len(table) and not by_chance
    if ids and not copied:
        return ids[:1], True
    return described, not by_chance


def _labelled_entity(table: pd.DataFrame, names: list[str], target: str) -> str | None:
    """A column, whatever its name, for things that have several rows and one label, such as people
    who are asked each year. With a thing on both sides, a model would only recall its label."""
    table = table.dropna(subset=target)
    labels = table[target].factorize(sort=True)[0]
    found = [name for name in names if _has_a_label_each(table[name], labels)]
    return max(found, key=lambda name: table[name].nunique(), default=None)


def _has_a_label_each(values: pd.Series, labels: Array) -> bool:
    numeric = holds_whole_numbers(values)
    if not numeric and kind_of(values) != "category":
        return False
    codes = values.factorize(sort=numeric)[0]
    codes, labels = codes[codes >= 0], labels[codes >= 0]
    sizes = np.bincount(codes)
    small_and_repeated = (sizes > 1) & (sizes <= len(values) / 20)
    if len(sizes) < _LEAST_THINGS or sizes[small_and_repeated].sum() < 0.7 * len(values):
        return False
    first_labels = labels[np.unique(codes, return_index=True)[1]]
    chance_to_differ = 1 - np.sum((np.bincount(labels) / len(labels)) ** 2)
    expected = chance_to_differ * (len(codes) - len(sizes))
    if expected < 20 or (labels != first_labels[codes]).sum() > 0.02 * expected:
        return False
    # Where near numbers have like labels, the number is a measure that the label follows.
    return not (numeric and pd.Series(first_labels).rank().autocorr() > 0.7)
