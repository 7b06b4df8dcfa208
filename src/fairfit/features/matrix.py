"""A typed table as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from fairfit.arrays import Array


@dataclass(frozen=True)
class FeatureMatrix:
    numbers: Array
    codes: Array  # each category's level; the code after its last level is for any other
    counts: sparse.csr_array  # of the n-grams in the text columns
    exposure: Array | None = None  # what a model predicts is for one unit of it
    embeddings: Array | None = None  # of the text columns

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Array | slice) -> Self:
        return replace(self, **{n: a[rows] for n, a in vars(self).items() if a is not None})

    def with_number(self, values: Array) -> Self:
        """Return the matrix with one more numeric column, for a model of something else."""
        return type(self)(np.column_stack([self.numbers, values]), self.codes, self.counts)

    def totals(self, rates: Array) -> Array:
        return rates if self.exposure is None else rates * self.exposure

    def batches(self, size: int) -> Iterator[tuple[slice, Self]]:
        """Yield the rows of each batch, and the batch. There is one at least."""
        for start in range(0, max(len(self), 1), size):
            rows = slice(start, start + size)
            yield rows, self.take(rows) if len(self) > size else self
