"""The model with no features: the mean, or the class shares."""

from collections.abc import Iterator

import numpy as np

from fairfit.models.family import Family, Hyperparameters, Problem, Step
from fairfit.models.network import Network


class Baseline(Family):
    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        intercept = problem.task.intercept(problem.y, problem.sample_weight)
        yield problem.step(Network([np.zeros((problem.x.shape[1], len(intercept)))], [intercept]))


BASELINE = Baseline("baseline", "one_hot", keeps_sign=True)
