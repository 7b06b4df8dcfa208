"""Encoders of categorical columns."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from fairfit.arrays import Array
from fairfit.features.encoder import Encoder
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.training_data import TrainingData
from fairfit.features.vectorizer import Vectorizer
from fairfit.preparation.hashing import uniform_hash

_TOP_LEVELS = 30  # that are one-hot encoded in a column of high cardinality
_SMOOTHING = 10  # a level's mean is pulled to the overall mean as by this many rows
_INNER_FOLDS = 5


def level_counts(data: TrainingData, column: int) -> Array:
    """Return how many rows have each known level."""
    n_codes = data.vectorizer.n_codes[column]
    return np.bincount(data.matrix.codes[:, column], minlength=n_codes)[:-1]


@dataclass(frozen=True)
class OneHotEncoder(Encoder):
    is_indicator = True

    columns: Array
    codes: Array

    @classmethod
    def fit(cls, data: TrainingData, high_cardinality: Collection[int], min_count: int) -> Self:
        pairs = []
        for column in range(len(data.vectorizer.levels)):
            counts = level_counts(data, column)
            most = _TOP_LEVELS if column in high_cardinality else None
            commonest = np.argsort(-counts, kind="stable")[:most]
            pairs += [(column, code) for code in sorted(commonest) if counts[code] >= min_count]
        return cls(*np.array(pairs, int).reshape(-1, 2).T)

    def transform(self, matrix: FeatureMatrix) -> Array:
        indicators: Array = matrix.codes[:, self.columns] == self.codes
        return indicators

    def feature_names(self, vectorizer: Vectorizer) -> list[str]:
        names, levels = list(vectorizer.levels), list(vectorizer.levels.values())
        return [
            f"{names[column]} is {levels[column][code] or 'blank'}"
            for column, code in zip(self.columns, self.codes, strict=True)
        ]


@dataclass(frozen=True)
class LevelEncoder(Encoder):
    """Replaces each level of one column with a row of numbers."""

    suffix: ClassVar[str]

    column: int
    table: Array

    def transform(self, matrix: FeatureMatrix) -> Array:
        values: Array = self.table[matrix.codes[:, self.column]]
        return values

    def feature_names(self, vectorizer: Vectorizer) -> list[str]:
        return [f"{list(vectorizer.levels)[self.column]} ({self.suffix})"] * self.table.shape[1]


class OrdinalEncoder(LevelEncoder):
    """Numbers the levels that occur in training. Any other is missing."""

    is_categorical = True
    suffix = "level"

    @classmethod
    def fit(cls, data: TrainingData, column: int) -> Self:
        seen = np.append(level_counts(data, column) > 0, False)
        return cls(column, np.where(seen, np.cumsum(seen) - 1, np.nan)[:, None])


class FrequencyEncoder(LevelEncoder):
    suffix = "frequency"

    @classmethod
    def fit(cls, data: TrainingData, column: int) -> Self:
        return cls(column, (np.append(level_counts(data, column), 0) / len(data))[:, None])


class TargetEncoder(LevelEncoder):
    suffix = "mean target"


class CrossFitted(NamedTuple):
    """An encoder, and the columns to use in its place for the rows that it was fitted on."""

    encoder: Encoder
    training_columns: Array


def fit_target_encoders(
    data: TrainingData, columns: list[int], smoothing: float = _SMOOTHING
) -> Iterator[CrossFitted]:
    """Yield an encoder for each column. A training row's value owes nothing to its own group."""
    folds = (uniform_hash(data.groups, data.seed + 1) * _INNER_FOLDS).astype(int)
    summed = [data.sample_weight, *(data.standardised_targets() * data.sample_weight[:, None]).T]

    def smoothed_means(sums: Array) -> Array:
        means: Array = sums[..., 1:] / (sums[..., :1] + smoothing)
        return means

    for column in columns:
        n_codes, codes = data.vectorizer.n_codes[column], data.matrix.codes[:, column]
        cells = folds * n_codes + codes
        by_fold = np.stack(
            [np.bincount(cells, values, _INNER_FOLDS * n_codes) for values in summed], axis=1
        ).reshape(_INNER_FOLDS, n_codes, -1)
        total = by_fold.sum(axis=0)
        out_of_fold = smoothed_means(total - by_fold).astype(np.float32)[folds, codes]
        yield CrossFitted(TargetEncoder(column, smoothed_means(total)), out_of_fold)
