"""Encoders of numeric columns."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fairfit.arrays import Array, sample_rows
from fairfit.features.encoder import Encoder
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.vectorizer import Vectorizer

_QUANTILE_ROWS = 20_000
_CENTRING_ROWS = 5000
_MAX_PIECES = 24
_MAX_SPLINE_COLUMNS = 400
_MAX_SPLINE_CELLS = 1.5e8
_OUTER_KNOT = 0.002
_PIECE_HEIGHT = 0.5


def _imputed(numbers: Array, fill: Array) -> Array:
    return np.where(np.isnan(numbers), fill, numbers)


def _quantiles(numbers: Array, shares: ArrayLike) -> Array:
    """Return each column's quantiles, and 0 if it is all missing. np.nanquantile would loop."""
    ordered = np.asfortranarray(numbers[sample_rows(len(numbers), _QUANTILE_ROWS)])
    ordered.sort(axis=0)  # NaN goes last
    places = np.outer(np.asarray(shares), np.maximum(np.isfinite(ordered).sum(axis=0) - 1, 0))
    below, above = (
        np.take_along_axis(ordered, side(places).astype(int), 0) for side in (np.floor, np.ceil)
    )
    quantiles: Array = np.nan_to_num(below + (above - below) * (places % 1))
    return quantiles


def _medians(numbers: Array) -> Array:
    medians: Array = _quantiles(numbers, [0.5])[0]
    return medians


@dataclass(frozen=True)
class Scaler(Encoder):
    """Median imputation, and standardisation if asked for."""

    fill: Array  # NaN leaves a missing value to the estimator
    centre: Array
    scale: Array

    @classmethod
    def fit(
        cls, matrix: FeatureMatrix, *, standardise: bool = False, keep_missing: bool = False
    ) -> Self:
        fill = _medians(matrix.numbers)
        centre, scale = np.zeros(len(fill)), np.ones(len(fill))
        if standardise:
            imputed = _imputed(matrix.numbers, fill)
            centre = imputed.mean(axis=0)
            scale = np.where(np.ptp(imputed, axis=0), imputed.std(axis=0), 1)
        if keep_missing:  # LightGBM reads NaN as 0 in a column where it has never met one
            fill[np.isnan(matrix.numbers).any(axis=0)] = np.nan
        return cls(fill, centre, scale)

    def transform(self, matrix: FeatureMatrix) -> Array:
        scaled = _imputed(matrix.numbers, self.fill)
        scaled -= self.centre
        scaled /= self.scale
        return scaled

    def rising_with(self) -> list[int]:
        return list(range(len(self.fill)))

    def feature_names(self, vectorizer: Vectorizer) -> list[str]:
        return vectorizer.number_names


@dataclass(frozen=True)
class MissingIndicator(Encoder):
    is_indicator = True

    columns: Array

    @classmethod
    def fit(cls, matrix: FeatureMatrix) -> Self:
        return cls(np.flatnonzero(np.isnan(matrix.numbers).any(axis=0)))

    def transform(self, matrix: FeatureMatrix) -> Array:
        missing: Array = np.isnan(matrix.numbers[:, self.columns])
        return missing

    def feature_names(self, vectorizer: Vectorizer) -> list[str]:
        return [f"{vectorizer.number_names[column]} is blank" for column in self.columns]


@dataclass(frozen=True)
class Splines(Encoder):
    """Linear I-splines. Each rises between two knots and is flat outside, so none extrapolates."""

    fill: Array
    columns: Array
    start: Array
    width: Array
    height: Array
    centre: Array

    @classmethod
    def fit(cls, matrix: FeatureMatrix) -> Self:
        n_rows, n_columns = matrix.numbers.shape
        budget = min(_MAX_SPLINE_COLUMNS, _MAX_SPLINE_CELLS / n_rows) / max(n_columns, 1)
        n_pieces = int(np.clip(min(n_rows**0.5 / 10, budget), 1, _MAX_PIECES))
        shares = np.linspace(_OUTER_KNOT, 1 - _OUTER_KNOT, n_pieces + 1)
        bases: list[tuple[float, ...]] = []
        for column, quantiles in enumerate(_quantiles(matrix.numbers, shares).T):
            knots = np.unique(quantiles)
            if len(knots) > 2:  # the whole span too, so that a straight line is cheap
                bases.append((column, knots[0], knots[-1] - knots[0], False))
            pieces = zip(knots, np.diff(knots), strict=False)
            bases += [(column, start, width, True) for start, width in pieces]
        return cls._of(matrix, bases)

    @classmethod
    def lines(cls, matrix: FeatureMatrix, without: int | None) -> Self:
        """Return one for each column, which goes on for as far again beyond each of its ends."""
        ends = enumerate(_quantiles(matrix.numbers, [_OUTER_KNOT, 1 - _OUTER_KNOT]).T)
        spans = [(at, low, high - low) for at, (low, high) in ends if low < high and at != without]
        return cls._of(matrix, [(at, low - span, 3 * span, False) for at, low, span in spans])

    @classmethod
    def _of(cls, matrix: FeatureMatrix, bases: list[tuple[float, ...]]) -> Self:
        columns, starts, widths, is_piece = np.array(bases).reshape(-1, 4).T
        ones, zeros = np.ones(len(bases)), np.zeros(len(bases))
        unscaled = cls(_medians(matrix.numbers), columns.astype(int), starts, widths, ones, zeros)
        values = unscaled.transform(matrix.take(sample_rows(len(matrix), _CENTRING_ROWS)))
        height = np.where(is_piece, _PIECE_HEIGHT, 1 / np.maximum(values.std(axis=0), 0.1))
        return replace(unscaled, height=height, centre=values.mean(axis=0))

    def transform(self, matrix: FeatureMatrix) -> Array:
        along = (_imputed(matrix.numbers, self.fill)[:, self.columns] - self.start) / self.width
        values: Array = (np.clip(along, 0, 1, out=along) - self.centre) * self.height
        return values

    def rising_with(self) -> list[int]:
        return list(self.columns)

    def feature_names(self, vectorizer: Vectorizer) -> list[str]:
        return [vectorizer.number_names[column] for column in self.columns]
