"""Conformal prediction intervals, wider where the model tends to be further off."""

from dataclasses import dataclass, replace

import numpy as np

from fairfit.arrays import Array, sample_rows
from fairfit.models.encoding import Examples
from fairfit.models.ensemble import Candidate, Member
from fairfit.models.fitting import Course, fit_member
from fairfit.models.layout import Layout, Matrix
from fairfit.models.workers import Workers
from fairfit.preparation.units import lottery
from fairfit.tables.profiles import Columns

_PARTS = 3
_BAND_ROWS = 150
_SPREAD_MODEL = {
    "rounds": 60,
    "learning_rate": 0.07,
    "num_leaves": 8,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.7,
}


@dataclass(frozen=True)
class Ranges:
    level: float
    layout: Layout  # its own: the final model keeps the ranges that cross-validation calibrated
    spread: list[Member]  # each predicts the log of the error's size
    edges: list[float]  # between bands of the prediction, each calibrated apart
    factors: list[float]
    floor: float | None

    def around(self, predictions: Array, table: Columns) -> tuple[Array, Array]:
        seen = _with_predictions(self.layout.matrix(table), predictions)
        sizes = np.exp(np.mean([member.predict(seen) for member in self.spread], axis=0))
        reach = sizes * np.array(self.factors)[np.searchsorted(self.edges, predictions)]
        floor = -np.inf if self.floor is None else np.minimum(self.floor, predictions)
        return np.maximum(predictions - reach, floor), predictions + reach


def _with_predictions(matrix: Matrix, predictions: Array) -> Matrix:
    return replace(matrix, numbers=np.column_stack([matrix.numbers, predictions]))


def fit_ranges(course: Course, rows: Array, predictions: Array, level: float) -> Ranges:
    """`predictions` are out of fold, for `rows`."""
    some = sample_rows(len(rows), 50_000)
    held, predictions = course.examples.take(rows[some]), predictions[some]
    errors = np.abs(held.y - predictions)
    log_sizes = np.log(errors + 0.2 * errors.mean() + 1e-12)
    examples = Examples(
        _with_predictions(held.matrix, predictions), log_sizes, held.weights, held.units, 0
    )

    # The spread is learnt apart from the rows that calibrate it, or intervals would be too narrow.
    part = (lottery(held.units, course.seed + 2) * _PARTS).astype(int)
    parts = [each for each in np.unique(part) if (part != each).any()] or [-1]
    with Workers(replace(course, examples=examples)) as workers:
        spread = list(workers.run(_fit_spread, [(np.flatnonzero(part != each),) for each in parts]))
    expected = np.zeros(len(errors))
    for each, member in zip(parts, spread, strict=True):
        apart = np.flatnonzero((part == each) | (each < 0))
        expected[apart] = member.predict(examples.matrix.take(apart))
    surprises = errors / np.exp(expected)

    edges = np.quantile(predictions, [1 / 3, 2 / 3])
    if np.bincount(np.searchsorted(edges, predictions), minlength=3).min() < _BAND_ROWS:
        edges = edges[:0]
    bands = np.searchsorted(edges, predictions)
    factors = [_conformal(surprises[bands == band], level) for band in range(len(edges) + 1)]
    floor = 0.0 if course.examples.y.min() >= 0 else None
    layout = replace(course.layout, combinations=[])  # the spread's encoding uses none
    return Ranges(level, layout, spread, edges.tolist(), factors, floor)


def _fit_spread(course: Course, rows: Array) -> Member:
    candidate = Candidate("spread", "boost", "levels", _SPREAD_MODEL, step=100)
    member = fit_member(replace(course, examples=course.examples.take(rows)), candidate)
    return replace(member, output=replace(member.output, floor=None))


def _conformal(surprises: Array, level: float) -> float:
    rank = int(np.ceil((len(surprises) + 1) * level))
    return float(np.sort(surprises)[min(rank, len(surprises)) - 1])
