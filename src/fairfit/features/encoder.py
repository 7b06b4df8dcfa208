"""Fitted encoders, and their columns side by side."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from fairfit.arrays import Array
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.vectorizer import Vectorizer

_BATCH_ROWS = 4096
_MAX_DENSE_TERMS = 1000


class Encoder(ABC):
    is_indicator: ClassVar[bool] = False  # its columns say whether something holds
    is_categorical: ClassVar[bool] = False  # its column holds codes, not quantities

    @abstractmethod
    def transform(self, matrix: FeatureMatrix) -> Any:
        """Return this encoder's columns, dense or sparse."""

    def rising_with(self) -> list[int]:
        """Return the numeric column that each of its columns rises with, if they do."""
        return []

    @abstractmethod
    def feature_names(self, vectorizer: Vectorizer) -> list[str]: ...


def encode(
    encoders: Sequence[Encoder],
    matrix: FeatureMatrix,
    dtype: type = float,
    cross_fitted: Mapping[int, Array] | None = None,
) -> Any:
    """Return `x`. `cross_fitted` has the columns to use in place of some encoders', by position."""
    given = cross_fitted or {}

    def encoded(rows: slice, batch: FeatureMatrix) -> Any:
        parts = [
            given[position][rows] if position in given else encoder.transform(batch)
            for position, encoder in enumerate(encoders)
        ]
        return _hstack(parts, dtype)

    batches = ((rows, encoded(rows, batch)) for rows, batch in matrix.batches(_BATCH_ROWS))
    rows, first = next(batches)
    if sparse.issparse(first):
        return sparse.vstack([first, *(batch for _, batch in batches)], "csr")
    # Filled in place, since this is the largest array of a run.
    x: Array = np.empty((len(matrix), first.shape[1]), dtype)
    x[rows] = first
    for rows, batch in batches:
        x[rows] = batch
    return x


def _hstack(parts: list[Any], dtype: type) -> Any:
    """Return the parts joined: sparse where there are many terms, and with one column at least."""
    parts = [part for part in parts if part.shape[1]] or [np.zeros((parts[0].shape[0], 1))]
    if sum(part.shape[1] for part in parts if sparse.issparse(part)) > _MAX_DENSE_TERMS:
        return sparse.hstack([sparse.csr_array(part, dtype=dtype) for part in parts], "csr")
    dense = [part.toarray() if sparse.issparse(part) else part for part in parts]
    return np.concatenate(dense, axis=1, dtype=dtype)
