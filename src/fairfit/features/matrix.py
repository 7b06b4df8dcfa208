"""A typed table as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from scipy import sparse

from fairfit.arrays import Array


@dataclass(frozen=True)
class FeatureMatrix:
    numbers: Array
    codes: Array  # each category's level; the code after its last level is for any other
    counts: sparse.csr_array  # of the n-grams in the text columns

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Array | slice) -> Self:
        return type(self)(self.numbers[rows], self.codes[rows], self.counts[rows])

    def batches(self, size: int) -> Iterator[tuple[slice, Self]]:
        """Yield the rows of each batch, and the batch. There is one at least."""
        for start in range(0, max(len(self), 1), size):
            rows = slice(start, start + size)
            yield rows, self.take(rows) if len(self) > size else self
