"""The rows that encoders and estimators are fitted on."""

from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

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
    times: Array | None = None  # where `auto` has a split by time

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Array) -> Self:
        return replace(
            self,
            matrix=self.matrix.take(rows),
            y=self.y[rows],
            sample_weight=self.sample_weight[rows],
            groups=self.groups[rows],
            times=None if self.times is None else self.times[rows],
        )

    def per_exposure(self) -> Self:
        return self if self.matrix.exposure is None else self.over(self.matrix.exposure)

    def over(self, exposure: Array) -> Self:
        """Return the rates, weighted by exposure, which is the same fit as with an offset."""
        weight = self.sample_weight * exposure
        return replace(self, y=self.y / exposure, sample_weight=weight / weight.mean())

    def by_recency(self, half_life: float | None) -> Self:
        """Return the rows with a weight that halves over each such share of them, back in time."""
        if half_life is None or self.times is None:
            return self
        ages = 1 - pd.Series(self.times).rank(pct=True, na_option="top").to_numpy()
        weight = self.sample_weight * 0.5 ** (ages / half_life)
        return replace(self, sample_weight=weight / weight.mean())

    def standardised_targets(self) -> Array:
        columns = self.task.target_columns(self.y)
        return ratio(columns - columns.mean(axis=0), columns.std(axis=0), 0)
