"""The out-of-fold outputs of all candidates."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fairfit.arrays import Array
from fairfit.config.params import Decision
from fairfit.metrics.metric import Metric
from fairfit.models.ensemble import Candidate
from fairfit.selection.fitting import FoldResult
from fairfit.tasks.task import Task


@dataclass(frozen=True)
class CVResults:
    task: Task
    y_true: list[Array]  # by fold
    sample_weight: list[Array]
    # How to choose among the candidates:
    metric: Metric
    decision: Decision
    blend: bool
    calibrate: bool
    candidates: tuple[Candidate, ...] = ()
    results: tuple[list[FoldResult], ...] = ()  # by candidate, then by fold

    @property
    def folds(self) -> list[int]:
        return list(range(len(self.y_true)))

    def with_candidate(self, candidate: Candidate, results: list[FoldResult]) -> Self:
        return replace(
            self, candidates=(*self.candidates, candidate), results=(*self.results, results)
        )

    def only(self, index: int) -> Self:
        """Return the results of one candidate on its own."""
        candidates, results = (self.candidates[index],), (self.results[index],)
        return replace(self, candidates=candidates, results=results, blend=False)

    def outputs(self, index: int, step: int, folds: list[int]) -> Array:
        """Return a candidate's outputs at a step, or at its last in a fold that stopped sooner."""
        paths = [self.results[index][fold].outputs for fold in folds]
        return np.concatenate([path[min(step, len(path) - 1)] for path in paths])

    def labels(self, folds: list[int]) -> tuple[Array, Array]:
        """Return `y_true` and `sample_weight` of these folds."""
        return (
            np.concatenate([self.y_true[fold] for fold in folds]),
            np.concatenate([self.sample_weight[fold] for fold in folds]),
        )
