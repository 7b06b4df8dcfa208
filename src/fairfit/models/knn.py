"""Nearest neighbours."""

from typing import Any

from fairfit.models.scikit_learn import SklearnFamily
from fairfit.tasks.task import Task


class Neighbours(SklearnFamily):
    """Always by brute force, since a search tree cannot be checked on loading."""

    def defaults(self, task: Task) -> dict[str, Any]:
        return {"algorithm": "brute"}

    def param_names(self, task: Task) -> set[str]:
        return super().param_names(task) - {"algorithm"}


KNN = Neighbours(
    "knn",
    may_hold_rows=True,
    regressor="sklearn.neighbors.KNeighborsRegressor",
    classifier="sklearn.neighbors.KNeighborsClassifier",
)
