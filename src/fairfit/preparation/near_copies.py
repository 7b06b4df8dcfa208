"""Rows that are one case again, with some columns changed or with all of them slightly so."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.config.params import Params
from fairfit.preparation.identifiers import named_as_id
from fairfit.preparation.measurements import Points, points_of

_MIN_PAIRS = 20
_MIN_PAIR_SHARE = 0.02  # of the rows
_MAX_TARGET_LEFT = 0.1  # unexplained by the other row of a pair

# Rows with the same values in most columns
_ANCHORS = 4  # the columns with the most values, in which copies are looked for
_MIN_ANCHOR_VALUES = 20  # where all columns have fewer, like rows are to be expected
_MAX_COLUMNS = 60
_SLAB_ROWS = 20_000
_EVIDENCE_MARGIN = 2  # in nats, beyond what the best of a row's partners has by chance
_STABLE_SHARE = 0.9  # of the pairs, that are equal in a column

# Rows with nearly the same numbers
_MIN_MEASURED_COLUMNS = 3
_NEIGHBOURS = 12
_NEAR = 0.1  # of the distance to the furthest of those
_CONTRAST = 3  # times as much is left unexplained by that furthest one
_BATCH_ROWS = 50_000


def stable_columns(
    table: pd.DataFrame, targets: Array, max_left: float = _MAX_TARGET_LEFT
) -> list[str]:
    """Return the columns in which copies are equal, where others, such as a time stamp or a count
    of views, hide them. The list is empty if there are no such copies."""
    names = list(table.columns[:_MAX_COLUMNS])
    head = table[names].head(_SLAB_ROWS).nunique().sort_values(ascending=False, kind="stable")
    if len(names) < 2 or head.max() < _MIN_ANCHOR_VALUES:
        return []
    for anchor in head.index[:_ANCHORS]:
        # A sample would part the pairs. Rows that are sorted by the anchor keep them.
        keys = table[anchor].factorize(use_na_sentinel=False)[0]
        rows = np.argsort(keys, kind="stable")[:_SLAB_ROWS]
        slab = table[names].iloc[rows]
        codes = np.array([each.factorize(use_na_sentinel=False)[0] for _, each in slab.items()])
        chances = np.array([np.bincount(each)[each] / len(rows) for each in codes])
        order = np.lexsort([*codes[np.argsort(-chances.mean(axis=1))], keys[rows]])
        first, second = order[:-1], order[1:]
        equal = codes[:, first] == codes[:, second]
        evidence = -(equal * np.log(chances[:, first])).sum(axis=0)
        pairs = (evidence > np.log(len(rows)) + _EVIDENCE_MARGIN) & ~equal.all(axis=0)
        own, others = targets[rows[first[pairs]]], targets[rows[second[pairs]]]
        if _are_many(pairs) and _left(own, others, targets) <= max_left:
            stable = equal[:, pairs].mean(axis=1) >= _STABLE_SHARE
            return [name for name, is_stable in zip(names, stable, strict=True) if is_stable]
    return []


def _are_many(pairs: Array) -> bool:
    return bool(pairs.sum() >= max(_MIN_PAIRS, _MIN_PAIR_SHARE * len(pairs)))


def _left(own: Array, others: Array, targets: Array) -> float:
    """Return the squared difference within pairs, over that of rows paired by chance."""
    by_chance = ((own - targets.mean(axis=0)) ** 2).mean() + targets.var(axis=0).mean()
    return float(ratio(((own - others) ** 2).mean(), by_chance, 1))


def measured_part(table: pd.DataFrame, content: list[str], params: Params) -> pd.DataFrame:
    """Return the columns that describe a case, and are not about the row."""
    task = params.task
    roles = (task.id, task.weight, params.split.group)
    return table[[name for name in content if name not in roles and not named_as_id(name)]]


def has_jittered_copies(table: pd.DataFrame, targets: Array) -> bool:
    """Return whether many rows have a neighbour far nearer than the rest, with the same target."""
    if (points := points_of(table, _MIN_MEASURED_COLUMNS)) is None:
        return False
    if len(rows := _distinct(points)) <= _NEIGHBOURS:
        return False
    tried = rows[:: 1 + len(rows) // 500]
    [(_, neighbours, distances)] = points.neighbours(rows, tried, _NEIGHBOURS, len(tried))
    if not _are_many(near := distances[:, 1] < _NEAR * distances[:, -1]):
        return False
    nearest, furthest = (
        _left(targets[tried[near]], targets[neighbours[near, rank]], targets) for rank in (1, -1)
    )
    return nearest <= _MAX_TARGET_LEFT and _CONTRAST * nearest < furthest


def _distinct(points: Points) -> Array:
    return np.flatnonzero(points.is_complete & ~pd.DataFrame(points.values).duplicated().to_numpy())


def originals(table: pd.DataFrame) -> Array:
    """Return, for each row, the first of its near-copies."""
    links = [(np.arange(len(table)), np.arange(len(table)))]
    if (points := points_of(table, _MIN_MEASURED_COLUMNS)) and len(rows := _distinct(points)):
        same = pd.util.hash_pandas_object(pd.DataFrame(points.values), index=False).to_numpy()
        complete = np.flatnonzero(points.is_complete)
        links.append((complete, firsts(same)[complete]))
        for batch, neighbours, distances in points.neighbours(rows, rows, _NEIGHBOURS, _BATCH_ROWS):
            own, rank = np.nonzero(distances < _NEAR * distances[:, -1:])
            links.append((batch[own], neighbours[own, rank]))
    return first_linked(np.concatenate(links, axis=1), len(table))


def first_linked(ends: Array, n_rows: int) -> Array:
    """Return, for each row, the first that a chain of these pairs of rows leads to."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (n_rows, n_rows))
    return firsts(connected_components(graph, directed=False)[1])


def firsts(labels: Array) -> Array:
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.asarray(first[inverse])
