"""The fitted pieces of an encoder. Each turns a matrix into some columns for an estimator."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from scipy import sparse

from fairfit.arrays import Array
from fairfit.models.layout import Layout, Matrix
from fairfit.models.stored import StoredArray

_BATCH_ROWS = 4096


def _filled(numbers: Array, fill: Array) -> Array:
    return np.where(np.isnan(numbers), fill, numbers)


@dataclass(frozen=True)
class Numbers:
    fill: StoredArray  # NaN leaves a blank for the estimator to deal with
    centre: StoredArray
    scale: StoredArray
    kind: Literal["numbers"] = "numbers"

    def apply(self, matrix: Matrix) -> Array:
        scaled = _filled(matrix.numbers, self.fill)
        scaled -= self.centre
        scaled /= self.scale
        return scaled

    def names(self, layout: Layout) -> list[str]:
        return layout.number_names


@dataclass(frozen=True)
class Blanks:
    columns: StoredArray
    kind: Literal["blanks"] = "blanks"

    def apply(self, matrix: Matrix) -> Array:
        blank: Array = np.isnan(matrix.numbers[:, self.columns])
        return blank

    def names(self, layout: Layout) -> list[str]:
        return [f"{layout.number_names[column]} is blank" for column in self.columns]


@dataclass(frozen=True)
class Ramps:
    """Each rises over one stretch of a number and is flat outside it, so none extrapolates."""

    fill: StoredArray
    columns: StoredArray
    start: StoredArray
    width: StoredArray
    height: StoredArray
    centre: StoredArray
    kind: Literal["ramps"] = "ramps"

    def apply(self, matrix: Matrix) -> Array:
        along = (_filled(matrix.numbers, self.fill)[:, self.columns] - self.start) / self.width
        ramps: Array = (np.clip(along, 0, 1, out=along) - self.centre) * self.height
        return ramps

    def names(self, layout: Layout) -> list[str]:
        return [layout.number_names[column] for column in self.columns]


@dataclass(frozen=True)
class OneHot:
    columns: StoredArray
    codes: StoredArray
    kind: Literal["one_hot"] = "one_hot"

    def apply(self, matrix: Matrix) -> Array:
        hot: Array = matrix.codes[:, self.columns] == self.codes
        return hot

    def names(self, layout: Layout) -> list[str]:
        levels = list(layout.levels.items())
        pairs = zip(self.columns, self.codes, strict=True)
        return [
            f"{levels[column][0]} is {levels[column][1][code] or 'blank'}" for column, code in pairs
        ]


@dataclass(frozen=True)
class Lookup:
    """Some numbers for each level of a category, such as its mean target."""

    column: int
    table: StoredArray
    meaning: Literal["mean target", "frequency", "level"]
    kind: Literal["lookup"] = "lookup"

    def apply(self, matrix: Matrix) -> Array:
        found: Array = self.table[matrix.codes[:, self.column]]
        return found

    def names(self, layout: Layout) -> list[str]:
        return [f"{list(layout.levels)[self.column]} ({self.meaning})"] * self.table.shape[1]


@dataclass(frozen=True)
class Words:
    """Log counts of some terms, weighted, and scaled to one length for every text."""

    columns: StoredArray
    weights: StoredArray
    length: float
    kind: Literal["words"] = "words"

    def apply(self, matrix: Matrix) -> sparse.csr_array:
        counts = matrix.counts[:, self.columns]
        counts.data = (1 + np.log(counts.data)) * self.weights[counts.indices]
        if self.length:
            norms = np.sqrt(counts.multiply(counts).sum(axis=1))
            counts.data *= np.repeat(self.length / np.maximum(norms, 1e-12), np.diff(counts.indptr))
        return counts

    def names(self, layout: Layout) -> list[str]:
        terms = [
            f'{name} has "{term}"'
            for name, vocabulary in layout.vocabularies.items()
            for term in vocabulary.terms + vocabulary.pieces
        ]
        return [terms[column] for column in self.columns]


Block = Annotated[Numbers | Blanks | Ramps | OneHot | Lookup | Words, Field(discriminator="kind")]


def encode(
    blocks: list[Block],
    matrix: Matrix,
    dtype: type = float,
    given: Mapping[int, Array] | None = None,
) -> Any:
    """The blocks' columns side by side. `given` holds columns to use in place of some blocks'."""
    given = given or {}

    def batch(start: int) -> Any:
        rows = slice(start, start + _BATCH_ROWS)
        some = matrix.take(rows) if len(matrix) > _BATCH_ROWS else matrix
        return _joined(
            [given[i][rows] if i in given else block.apply(some) for i, block in enumerate(blocks)],
            dtype,
        )

    first, starts = batch(0), range(_BATCH_ROWS, len(matrix), _BATCH_ROWS)
    if sparse.issparse(first):
        return sparse.vstack([first, *map(batch, starts)], "csr")
    # Filled in place, since this is the largest array of a run.
    whole: Array = np.empty((len(matrix), first.shape[1]), dtype)
    whole[:_BATCH_ROWS] = first
    for start in starts:
        whole[start : start + _BATCH_ROWS] = batch(start)
    return whole


def _joined(parts: list[Any], dtype: type) -> Any:
    """Sparse where there are many words, and never with no column at all."""
    parts = [part for part in parts if part.shape[1]] or [np.zeros((parts[0].shape[0], 1))]
    if sum(part.shape[1] for part in parts if sparse.issparse(part)) > 1000:
        return sparse.hstack([sparse.csr_array(part, dtype=dtype) for part in parts], "csr")
    dense = [part.toarray() if sparse.issparse(part) else part for part in parts]
    return np.concatenate(dense, axis=1, dtype=dtype)
