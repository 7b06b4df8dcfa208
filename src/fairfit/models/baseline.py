"""The model with no features: the mean, or the class shares."""

from collections.abc import Iterator

import numpy as np

from fairfit.models.family import Hyperparameters, Problem, Step
from fairfit.models.network import Network
from fairfit.models.scikit_learn import SklearnFamily


class Baseline(SklearnFamily):
    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        intercept = problem.task.intercept(problem.y, problem.sample_weight)
        yield problem.step(Network([np.zeros((problem.x.shape[1], len(intercept)))], [intercept]))


BASELINE = Baseline(
    "baseline",
    "one_hot",
    keeps_sign=True,
    regressor="sklearn.dummy.DummyRegressor",
    classifier="sklearn.dummy.DummyClassifier",
)
