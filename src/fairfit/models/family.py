"""What a model family must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fairfit.arrays import Array
from fairfit.features.vectorizer import Vectorizer
from fairfit.models.explanations import Explanation
from fairfit.models.member import Estimator, Member
from fairfit.tasks.task import Task

Hyperparameters = Mapping[str, Any]


class Step(NamedTuple):
    estimator: Estimator
    validation_output: Array


@dataclass(frozen=True)
class Problem:
    """The encoded rows of one fit."""

    x: Any
    y: Array
    sample_weight: Array
    task: Task  # with only the classes that `y` has
    categorical: list[int]
    x_validation: Any
    seed: int
    growth: float  # training rows, over those of the folds on which the path was judged
    monotone: dict[int, int] = field(default_factory=dict)  # directions, by column of x

    @property
    def unequal_weights(self) -> Array | None:
        return self.sample_weight if np.ptp(self.sample_weight) else None

    @property
    def directions(self) -> list[int]:
        return [self.monotone.get(column, 0) for column in range(self.x.shape[1])]

    def step(self, estimator: Estimator) -> Step:
        return Step(estimator, estimator.predict(self.x_validation))


@dataclass(frozen=True)
class Family(ABC):
    name: str
    encoding: str = "scaled"  # one of `ENCODINGS`
    early_stopping: bool = False  # it is for `auto`, which stops its path on validation rows
    keeps_sign: bool = False  # no negative predictions where no target is negative
    may_hold_rows: bool = False
    has_log_link: bool = False  # for counts and costs, it gives the log of the mean
    can_be_monotone: bool = False
    max_rows: int | None = None  # of more, it learns from a sample

    @abstractmethod
    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        """Yield ever more flexible estimators, so that one loop can stop rounds, epochs and
        penalties alike. A family without early stopping yields one."""

    def param_names(self, task: Task) -> set[str]:
        """Return the names that `train.params` and `train.search` may have."""
        return set()

    def supports_weights(self, task: Task) -> bool:
        return True

    def needs_calibration(self, task: Task, params: Hyperparameters) -> bool:
        """Return whether it gives margins, as an SVM does, in place of log odds."""
        return False

    def explain(self, member: Member, vectorizer: Vectorizer, task: Task) -> Explanation | None:
        return None


def checkpoints(first: int, last: int, factor: float) -> list[int]:
    """Return the iterations at which to validate, which grow further and further apart."""
    points = [min(first, last)]
    while (latest := points[-1]) < last:
        points.append(min(max(round(latest * factor), latest + first // 2, latest + 1), last))
    return points
