"""Families that are one scikit-learn estimator, fitted exactly as its library does it."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from fairfit.arrays import Array
from fairfit.errors import UserError
from fairfit.metrics.classification import PROBABILITY_FLOOR
from fairfit.models.family import Family, Hyperparameters, Problem, Step
from fairfit.models.member import Estimator
from fairfit.tasks.task import Task


@dataclass(frozen=True)
class SklearnEstimator:
    """Any fitted estimator, kept as it is."""

    estimator: Any
    is_classifier: bool

    def predict(self, x: Any) -> Array:
        if not self.is_classifier:
            raw = self.estimator.predict(x)
        elif hasattr(self.estimator, "predict_proba"):
            raw = np.log(np.maximum(self.estimator.predict_proba(x), PROBABILITY_FLOOR))
        else:
            raw = self.estimator.decision_function(x)
        return np.reshape(raw, (len(raw), -1))


@dataclass(frozen=True)
class SklearnFamily(Family):
    # Import paths, so that only a process that fits waits for scikit-learn.
    regressor: str | None = None
    classifier: str | None = None

    def defaults(self, task: Task) -> dict[str, Any]:
        """Return the params that differ from the library's defaults."""
        return {}

    def export(self, fitted: Any, task: Task) -> Estimator:
        return SklearnEstimator(fitted, task.is_classifier)

    def import_path(self, task: Task) -> str:
        if path := self.classifier if task.is_classifier else self.regressor:
            return path
        raise UserError(f"train.model: {self.name} is not for {task.type}.")

    def estimator_class(self, task: Task) -> Any:
        path = self.import_path(task)
        module, _, name = path.rpartition(".")
        try:
            found = getattr(import_module(module), name)
        except (ImportError, AttributeError, ValueError, TypeError) as error:
            raise UserError(f"train.model: cannot import {path}: {error}.") from None
        if not (inspect.isclass(found) and hasattr(found, "fit") and hasattr(found, "get_params")):
            raise UserError(f"train.model: {path} is not a scikit-learn estimator.")
        return found

    def build(self, task: Task, params: Hyperparameters, seed: int) -> Any:
        known = self.param_names(task)
        seeded = {"random_state": seed} if "random_state" in known else {}
        # Folds already run side by side, and threads change the last bit of a forest's sums.
        given = {name: value for name, value in params.items() if name != "n_jobs"}
        return self.estimator_class(task)(**seeded | self.defaults(task) | given)

    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        estimator, weights = self.build(problem.task, params, problem.seed), problem.unequal_weights
        estimator.fit(problem.x, problem.y, **{} if weights is None else {"sample_weight": weights})
        yield problem.step(self.export(estimator, problem.task))

    def param_names(self, task: Task) -> set[str]:
        return set(inspect.signature(self.estimator_class(task)).parameters) - {"kwargs"}

    def supports_weights(self, task: Task) -> bool:
        from sklearn.utils.validation import has_fit_parameter

        return bool(has_fit_parameter(self.estimator_class(task), "sample_weight"))
