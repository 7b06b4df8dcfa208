"""The rows that encoders and estimators are fitted on."""

from dataclasses import dataclass, field, replace
from typing import Self

from fairfit.arrays import Array, ratio
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.vectorizer import Vectorizer
from fairfit.tasks.task import Task


@dataclass(frozen=True)
class TrainingData:
    matrix: FeatureMatrix
    y: Array
    sample_weight: Array
    groups: Array
    task: Task
    vectorizer: Vectorizer
    seed: int
    monotone: dict[int, int] = field(default_factory=dict)  # directions, by numeric column

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Array) -> Self:
        return replace(
            self,
            matrix=self.matrix.take(rows),
            y=self.y[rows],
            sample_weight=self.sample_weight[rows],
            groups=self.groups[rows],
        )

    def per_exposure(self) -> Self:
        """Return the rates, weighted by exposure, which is the same fit as with an offset."""
        if (exposure := self.matrix.exposure) is None:
            return self
        weight = self.sample_weight * exposure
        return replace(self, y=self.y / exposure, sample_weight=weight / weight.mean())

    def standardised_targets(self) -> Array:
        columns = self.task.target_columns(self.y)
        return ratio(columns - columns.mean(axis=0), columns.std(axis=0), 0)
