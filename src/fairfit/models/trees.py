"""Decision trees and forests, kept as plain arrays: scikit-learn's saved trees do not open in its
next version."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fairfit.arrays import Array
from fairfit.features.vectorizer import Vectorizer
from fairfit.metrics.classification import PROBABILITY_FLOOR
from fairfit.models.explanations import Explanation, TreeNode, TreeSplit
from fairfit.models.family import Hyperparameters, Problem, Step
from fairfit.models.member import Member
from fairfit.models.scikit_learn import SklearnFamily
from fairfit.tasks.task import Task

LEAF = -1
_BATCH_CELLS = 500_000
_SHOWN_DEPTH = 3
_SMOOTHING = 0.03
_INDICATOR_THRESHOLD = 0.5


def require_valid_tree(
    children: Array, parents: Array, n_nodes: int, features: Array, n_features: int
) -> None:
    """Refuse a tree in which a walk may not end, or may read outside the arrays."""
    bad_children = (children <= parents) | (children >= n_nodes)
    if bad_children.any() or ((features < 0) | (features >= n_features)).any():
        raise ValueError("a tree points outside itself")


@dataclass(frozen=True)
class Trees:
    """One tree or a forest, with all nodes in one sequence."""

    n_features: int
    roots: Array
    children: Array  # for a value at or below the threshold, and for one above it
    features: Array
    thresholds: Array
    values: Array  # one column for regression, else the share of each class
    n_rows: Array

    def __post_init__(self) -> None:
        splits = np.flatnonzero(self.children[:, 0] != LEAF)
        children, features = self.children[splits].T, self.features[splits]
        require_valid_tree(children, splits, len(self.children), features, self.n_features)

    @classmethod
    def from_sklearn(cls, fitted: Any) -> Self:
        trees = [each.tree_ for each in getattr(fitted, "estimators_", [fitted])]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])

        def joined(name: str) -> Array:
            return np.concatenate([getattr(tree, name) for tree in trees])

        children = np.column_stack([joined("children_left"), joined("children_right")])
        children = np.where(children == LEAF, LEAF, children + np.repeat(roots, sizes)[:, None])
        return cls(
            fitted.n_features_in_,
            roots,
            children.astype(np.int32),
            joined("feature").astype(np.int32),
            joined("threshold"),
            joined("value")[:, 0],
            joined("n_node_samples").astype(np.int32),
        )

    def predict(self, x: Any) -> Array:
        n_outputs = self.values.shape[1]
        size = max(_BATCH_CELLS // (len(self.roots) * n_outputs), 1)
        x = x.astype(np.float32)  # as the thresholds were learnt
        means = np.concatenate(
            [self._mean_leaf(x[start : start + size]) for start in range(0, len(x), size)]
        )
        return np.log(np.maximum(means, PROBABILITY_FLOOR)) if n_outputs > 1 else means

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


class Forest(SklearnFamily):
    def export(self, fitted: Any, task: Task) -> Trees:
        return Trees.from_sklearn(fitted)


class BlendedForest(Forest):
    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        """Who knew the rows of each tree could solve its leaves for the targets, so the seed of
        the bootstrap is one that the model file lacks."""
        secret = zlib.crc32(problem.y.astype(np.float32).tobytes(), problem.seed)
        return super().fit(replace(problem, seed=secret), params)

    def export(self, fitted: Any, task: Task) -> Trees:
        """No class is impossible to it, or one surprise would cost it its place in a blend."""
        trees = Trees.from_sklearn(fitted)
        if not task.is_classifier:
            return trees
        shares = trees.values[trees.roots].mean(axis=0)
        return replace(trees, values=trees.values + _SMOOTHING * (shares - trees.values))


class Tree(Forest):
    def explain(self, member: Member, vectorizer: Vectorizer, task: Task) -> Explanation | None:
        tree, labels = member.estimator, member.link.labels(task.classes)
        assert isinstance(tree, Trees)
        features = [
            (name, encoder.is_indicator)
            for encoder in member.encoders
            for name in encoder.feature_names(vectorizer)
        ]

        def node(index: int, depth: int) -> TreeNode:
            (below, above), values, split = tree.children[index], tree.values[index], None
            if depth and below != LEAF:
                name, is_indicator = features[tree.features[index]]
                threshold = tree.thresholds[index]
                shown = None if is_indicator and threshold == _INDICATOR_THRESHOLD else threshold
                split = TreeSplit(name, shown, node(above, depth - 1), node(below, depth - 1))
            value = values.max() if task.is_classifier else member.link.inverse(values[None])[0]
            return TreeNode(int(tree.n_rows[index]), labels[values.argmax()], value, split)

        return Explanation(tree=node(0, _SHOWN_DEPTH))


def _estimators(stem: str) -> dict[str, Any]:
    return {"regressor": f"{stem}Regressor", "classifier": f"{stem}Classifier"}


TREE = Tree("tree", "one_hot", **_estimators("sklearn.tree.DecisionTree"))
FOREST = Forest("forest", "one_hot", **_estimators("sklearn.ensemble.RandomForest"))
EXTRA_TREES = Forest("extra_trees", "one_hot", **_estimators("sklearn.ensemble.ExtraTrees"))
BLENDED_FOREST = BlendedForest(
    "blended_forest", "imputed", early_stopping=True, **_estimators("sklearn.ensemble.ExtraTrees")
)
