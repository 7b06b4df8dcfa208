"""scikit-learn's trees as plain arrays. Its own saved trees do not open in its next version."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from fairfit.arrays import Array
from fairfit.metrics.scores import PROBABILITY_FLOOR
from fairfit.models.stored import StoredArray

LEAF = -1
_BATCH_CELLS = 500_000


def require_sound_tree(
    children: Array, parents: Array, nodes: int, features: Array, width: int
) -> None:
    """Every walk must end, inside the tree's arrays, and read only columns that there are."""
    if ((children <= parents) | (children >= nodes)).any() or (
        (features < 0) | (features >= width)
    ).any():
        raise ValueError("a tree points outside itself")


@dataclass(frozen=True)
class Trees:
    """One tree or a forest, with all nodes in one sequence."""

    width: int
    roots: StoredArray
    children: StoredArray  # for a value at or below the threshold, and for one above it
    features: StoredArray
    thresholds: StoredArray
    values: StoredArray  # an amount, or the share of each class
    rows: StoredArray
    kind: Literal["trees"] = "trees"

    def __post_init__(self) -> None:
        splits = np.flatnonzero(self.children[:, 0] != LEAF)
        require_sound_tree(
            self.children[splits].T, splits, len(self.children), self.features[splits], self.width
        )

    @classmethod
    def of(cls, fitted: Any) -> Self:
        trees = [each.tree_ for each in getattr(fitted, "estimators_", [fitted])]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])

        def all_of(name: str) -> Array:
            return np.concatenate([getattr(tree, name) for tree in trees])

        children = np.column_stack([all_of("children_left"), all_of("children_right")])
        children = np.where(children == LEAF, LEAF, children + np.repeat(roots, sizes)[:, None])
        features, rows = (all_of(name).astype(np.int32) for name in ("feature", "n_node_samples"))
        return cls(
            fitted.n_features_in_,
            roots,
            children.astype(np.int32),
            features,
            all_of("threshold"),
            all_of("value")[:, 0],
            rows,
        )

    def predict(self, x: Any, classifies: bool) -> Array:
        size = max(_BATCH_CELLS // (len(self.roots) * self.values.shape[1]), 1)
        x = x.astype(np.float32)  # as the thresholds were learnt
        means = np.concatenate(
            [self._mean_leaf(x[start : start + size]) for start in range(0, len(x), size)]
        )
        return np.log(np.maximum(means, PROBABILITY_FLOOR)) if classifies else means

    def _mean_leaf(self, x: Array) -> Array:
        """Walk every row down every tree at once."""
        nodes, row = np.repeat(self.roots, len(x)), np.tile(np.arange(len(x)), len(self.roots))
        walking = np.arange(len(nodes))
        while len(walking := walking[self.children[nodes[walking], 0] != LEAF]):
            at = nodes[walking]
            above = x[row[walking], self.features[at]] > self.thresholds[at]
            nodes[walking] = self.children[at, above.astype(int)]
        means: Array = self.values[nodes].reshape(len(self.roots), len(x), -1).mean(axis=0)
        return means
