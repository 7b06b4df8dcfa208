"""Guessing `split.key`: the columns that identify the entity a row belongs to."""

import math

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation.identifiers import content_columns, holds_whole_numbers
from fairfit.preparation.near_copies import stable_columns
from fairfit.tables.profiles import kind_of

_MIN_ID_PRESENT_SHARE = 0.9
_MAX_DUPLICATE_SHARE = 0.01  # of the rows; with more, a unique id would separate duplicates

# One grouping nested in a coarser one
_MAX_STRADDLING_SHARE = 0.02  # of the finer groups, that span several coarser ones
_MAX_COARSER_RATIO = 0.8  # coarser groups per finer group

# Rows that are equal by chance
_MIN_DISTINCT_ROWS = 20  # with fewer, any duplicates are put down to chance
_MIN_MEAN_REPEATS = 3  # rows per distinct row
_MAX_COMBINATIONS_PER_ROW = 20  # possible combinations of values per distinct row
_MAX_COMBINED_COLUMNS = 50

# Entities with one label each
_MIN_ENTITIES = 40
_MAX_ENTITY_SHARE = 0.05  # of the rows, that one entity may hold
_MIN_REPEATED_ENTITY_SHARE = 0.7  # of the rows, that belong to entities with several rows
_MIN_EXPECTED_CONFLICTS = 20  # rows whose label would differ from their group's by chance
_MAX_CONFLICT_RATIO = 0.02  # observed conflicts per expected conflict
_MAX_LABEL_AUTOCORRELATION = 0.7  # between entities with consecutive numbers


def choose_key(
    table: pd.DataFrame, target: str, ids: list[str], targets: Array
) -> tuple[list[str], bool]:
    """Return the key's columns, and whether rows with equal keys must stay together in a split.

    `ids` are the identifiers to choose from, the best first. `targets` stand for the target.
    """
    content = content_columns(table, target)
    table = table.reset_index(drop=True)
    labels = table[target].factorize(sort=True, use_na_sentinel=False)[0]
    ids = [n for n in ids if n in content and table[n].notna().mean() > _MIN_ID_PRESENT_SHARE]
    features = [name for name in content if name not in ids]
    duplicated = table.duplicated(features or None).to_numpy()
    by_chance = bool(features) and duplicated_by_chance(table[features], duplicated)

    groupings = [name for name in ids if not table[name].dropna().is_unique]
    if not by_chance:
        rows = ~duplicated & table[target].notna().to_numpy()
        entities = [n for n in features if _has_one_label_per_entity(table[n][rows], labels[rows])]
        groupings += sorted(entities, key=lambda name: -table[name].nunique())
    if groupings:
        return [coarsest_grouping(table, groupings)], True
    if not by_chance and (stable := _without_volatile(table[features], targets)):
        return stable, True
    if ids and (by_chance or duplicated.mean() <= _MAX_DUPLICATE_SHARE):
        return ids[:1], True
    return features, not by_chance


def coarsest_grouping(table: pd.DataFrame, names: list[str]) -> str:
    """Return the coarsest grouping column.

    A later column replaces an earlier one only if the earlier is nested in it, as orders are in
    customers.
    """
    chosen = names[0]
    for name in names[1:]:
        parents = table[name].groupby(table[chosen].to_numpy()).nunique()
        nested = (parents > 1).mean() <= _MAX_STRADDLING_SHARE
        if nested and table[name].nunique() < _MAX_COARSER_RATIO * len(parents):
            chosen = name
    return chosen


def duplicated_by_chance(table: pd.DataFrame, duplicated: Array) -> bool:
    """Return whether so few rows are possible that different entities would have equal ones."""
    distinct = len(table) - int(duplicated.sum())
    combinations = math.prod(
        table[name].nunique(dropna=False) for name in table.columns[:_MAX_COMBINED_COLUMNS]
    )
    return distinct < min(_MIN_DISTINCT_ROWS, len(table)) or (
        distinct < len(table) / _MIN_MEAN_REPEATS
        and combinations < _MAX_COMBINATIONS_PER_ROW * distinct
    )


def _without_volatile(table: pd.DataFrame, targets: Array) -> list[str]:
    """Return the column names without those that alone tell copies apart, if there are such."""
    if stable := stable_columns(table, targets):
        sizes = table.value_counts(stable, dropna=False)
        is_fine = len(sizes) >= _MIN_ENTITIES and sizes.max() <= _MAX_ENTITY_SHARE * len(table)
        if is_fine and not duplicated_by_chance(table[stable], table.duplicated(stable).to_numpy()):
            return stable
    return []


def _first_labels(groups: Array, labels: Array) -> Array:
    """Return the label of each group's first row."""
    first: Array = labels[np.unique(groups, return_index=True)[1]]
    return first


def _labels_agree(groups: Array, labels: Array) -> bool:
    """Return whether the rows of a group share a label, where by chance many would not."""
    gini_impurity = 1 - np.sum((np.bincount(labels) / len(labels)) ** 2)
    expected = gini_impurity * (len(groups) - groups.max() - 1)
    conflicts = (labels != _first_labels(groups, labels)[groups]).sum()
    return bool(expected >= _MIN_EXPECTED_CONFLICTS and conflicts <= _MAX_CONFLICT_RATIO * expected)


def _has_one_label_per_entity(values: pd.Series, labels: Array) -> bool:
    """Return whether the values identify entities that have several rows and one label.

    People surveyed each year are an example. If one had both training and test rows, a model
    could memorize the label.
    """
    numeric = holds_whole_numbers(values)
    if not numeric and kind_of(values) != "category":
        return False
    groups = values.factorize(sort=numeric)[0]
    groups, labels = groups[groups >= 0], labels[groups >= 0]
    sizes = np.bincount(groups)
    repeated = sizes[(sizes > 1) & (sizes <= _MAX_ENTITY_SHARE * len(values))]
    if len(sizes) < _MIN_ENTITIES or repeated.sum() < _MIN_REPEATED_ENTITY_SHARE * len(values):
        return False
    is_numbering = (
        numeric and (np.diff(groups) != 0).sum() < len(sizes) == values.max() - values.min() + 1
    )
    # If close numbers have similar labels, the column is a measurement that predicts the label.
    return _labels_agree(groups, labels) and not (
        numeric
        and not is_numbering  # such as 1 to 25 for the cases, and then the controls
        and pd.Series(_first_labels(groups, labels)).rank().autocorr() > _MAX_LABEL_AUTOCORRELATION
    )
