"""The rows that encoders and estimators are fitted on."""

from dataclasses import dataclass, replace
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

    def standardised_targets(self) -> Array:
        columns = self.task.target_columns(self.y)
        return ratio(columns - columns.mean(axis=0), columns.std(axis=0), 0)
