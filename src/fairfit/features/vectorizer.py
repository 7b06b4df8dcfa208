"""Turning a typed table into a feature matrix.

No label is used, so this is fitted once for all folds. Which levels and words count is decided by
the encoders inside each fold.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from fairfit.arrays import Array
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.sentences import SentenceEncoder
from fairfit.features.text import Vocabulary, fit_vocabulary
from fairfit.preparation.hashing import canonical_floats, combine
from fairfit.preparation.plan import Plan
from fairfit.tables.labels import Spellings, by_value, labels_of, name_words
from fairfit.tables.profiles import Columns, as_floats
from fairfit.tables.schema import Kind

MISSING_LEVEL = ""

_MAX_MAGNITUDE = 1e18  # tree libraries hold float32, and a square must not overflow that
_ROTATIONS = np.radians([22.5, 45, 67.5, 112.5, 135, 157.5])
_MAX_DEGREES = 360
_MANY_LEVELS = 50  # among more, a level that occurs once is left out
_QUANTITY = re.compile(r"(\d+(?:\.\d+)?)(?:\D+(\d+))?")
_MIN_QUANTITY_LEVELS = 4
_MIN_QUANTITY_SHARE = 0.6
# Numbers also act as a category where many values repeat, and most rows have such a value.
_MAX_COMBINATIONS = 100
_MIN_REPEATS = 3
_MIN_REPEATED_VALUES = 30
_MIN_REPEATED_SHARE = 0.6


class _Numeric(NamedTuple):
    name: str
    values: Array
    source: str | None = None  # the column that it is, where it is not derived from one


@dataclass(frozen=True)
class Combination:
    """The values of some numeric columns, taken together as one category: a date, or a place."""

    columns: list[int]
    hashes: Array  # sorted, of the values that repeat

    def codes(self, numbers: Array) -> Array:
        hashes = _hashes(numbers[:, self.columns])
        nearest = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        return np.where(self.hashes[nearest] == hashes, nearest, len(self.hashes))


@dataclass(frozen=True)
class Exposure:
    column: str
    typical: float

    def values(self, table: Columns) -> Array:
        return np.asarray(np.nan_to_num(as_floats(table[self.column]), nan=self.typical).clip(0))


@dataclass(frozen=True)
class Vectorizer:
    kinds: dict[str, Kind]
    levels: dict[str, list[str]]
    orders: dict[str, list[str]]
    vocabularies: dict[str, Vocabulary]
    number_names: list[str]
    # Engineered features:
    quantities: list[str]  # categories whose levels hold a number, such as "2h 50m"
    coordinates: list[tuple[str, str]]
    combinations: list[Combination]
    exposure: Exposure | None = None
    text_model: SentenceEncoder | None = None

    @cached_property
    def _spellings(self) -> dict[str, Spellings]:
        return {name: Spellings(known) for name, known in (self.levels | self.orders).items()}

    @property
    def n_codes(self) -> list[int]:
        """The number of codes in each column of `FeatureMatrix.codes`."""
        sizes = [*map(len, self.levels.values()), *(len(each.hashes) for each in self.combinations)]
        return [size + 1 for size in sizes]

    def transform(self, table: Columns) -> FeatureMatrix:
        n_rows = len(table[next(iter(self.kinds))])
        numbers = _stack(
            (each.values for each in self._numeric(table)), n_rows, len(self.number_names), float
        )
        levels = (self._codes(name, table[name]) for name in self.levels)
        combined = (each.codes(numbers) for each in self.combinations)
        codes = _stack(chain(levels, combined), n_rows, len(self.n_codes), np.int32)
        texts = [each.transform(table[name]) for name, each in self.vocabularies.items()]
        counts = sparse.hstack(texts, "csr") if texts else sparse.csr_array((n_rows, 0))
        counts.sum_duplicates()  # or SciPy does it in place later, while fits share the matrix
        exposure = self.exposure.values(table) if self.exposure else None
        embeddings = None
        if encoder := self.text_model:
            texts = [
                encoder.transform(table[n], each.masked) for n, each in self.vocabularies.items()
            ]
            embeddings = np.hstack(texts)
        return FeatureMatrix(numbers, codes, counts, exposure, embeddings)

    def _codes(self, name: str, values: pd.Series) -> Array:
        levels = self.levels[name]
        # Where training had no missing value, one is imputed with the commonest level.
        missing = len(levels) - 1 if levels[-1] == MISSING_LEVEL else 0
        return self._spellings[name].positions(values, missing, unknown=len(levels))

    def _numeric(self, table: Columns) -> Iterator[_Numeric]:
        for name, kind in self.kinds.items():
            if name in self.orders:
                ranks = self._spellings[name].positions(table[name], -1, -1)
                yield _Numeric(name, np.where(ranks < 0, np.nan, ranks), name)
            elif kind == "date":
                yield from _date_parts(name, as_floats(table[name]))
            elif kind in ("number", "boolean"):
                floats = as_floats(table[name]).clip(-_MAX_MAGNITUDE, _MAX_MAGNITUDE)
                yield _Numeric(name, floats, name)
        for name in self.quantities:
            yield _Numeric(f"{name} (quantity)", by_value(table[name], _quantity, np.nan, float))
        for latitude, longitude in self.coordinates:
            north, east = as_floats(table[latitude]), as_floats(table[longitude])
            # Trees cut along axes, and coasts and streets seldom run that way.
            for angle in _ROTATIONS:
                rotated = north * np.sin(angle) + east * np.cos(angle)
                yield _Numeric(f"{latitude} and {longitude}", rotated)


def fit_vectorizer(
    table: pd.DataFrame,
    plan: Plan,
    engineered: bool,
    masked: list[str],
    plain: Collection[str] = (),
) -> Vectorizer:
    """`engineered` adds features that help accuracy and that nobody would want to read.

    None is made from the `plain` columns.
    """
    orders = {n: c.order for n, c in plan.columns.items() if c.order and n in plan.features}
    levels = {n: _levels(table[n]) for n in plan.features_of_kind("category") if n not in orders}
    numbers = [name for name in plan.features_of_kind("number") if name not in plain]
    vectorizer = Vectorizer(
        plan.features,
        levels,
        orders,
        {n: fit_vocabulary(table[n], engineered, masked) for n in plan.features_of_kind("text")},
        number_names=[],
        quantities=[name for name in levels if engineered and _holds_quantities(table[name])],
        coordinates=coordinate_pairs(table, numbers) if engineered else [],
        combinations=[],
        exposure=Exposure(own, float(table[own].median())) if (own := plan.exposure) else None,
    )
    numeric = list(vectorizer._numeric(table))
    return replace(
        vectorizer,
        number_names=[each.name for each in numeric],
        combinations=list(_combinations(numeric, vectorizer.coordinates, plain))
        if engineered
        else [],
    )


def _stack(columns: Iterable[Array], n_rows: int, n_columns: int, dtype: type) -> Array:
    """Return the columns side by side, without holding them twice."""
    return (
        np.fromiter(columns, (dtype, n_rows), n_columns).T
        if n_rows
        else np.zeros((0, n_columns), dtype)
    )


def _hashes(numbers: Array) -> Array:
    hashes = np.zeros(len(numbers), np.uint64)
    for column in canonical_floats(numbers).T:
        hashes = combine(hashes, np.ascontiguousarray(column).view(np.uint64))
    return hashes


def _quantity(level: str) -> float:
    """Return a number that orders levels such as 9:05, "2h 50m" and "$60K - $80K"."""
    match = _QUANTITY.search(str(level)[:30])
    return float(match[1]) + min(float(match[2] or 0) / 60, 0.99) if match else np.nan


def _date_parts(name: str, days: Array) -> Iterator[_Numeric]:
    day = np.floor(np.nan_to_num(days)).astype("M8[D]")
    nan_if_missing = days * 0
    parts = {
        "day of year": (day - day.astype("M8[Y]")).astype(int) + 1,
        "day of month": (day - day.astype("M8[M]")).astype(int) + 1,
        "weekday": (day.astype(int) + 3) % 7,
        "hour": np.round(days % 1 * 24, 4),
    }
    yield _Numeric(f"{name} (days)", days, name)
    for part, values in parts.items():
        yield _Numeric(f"{name} ({part})", values + nan_if_missing)


def _levels(values: pd.Series) -> list[str]:
    """Return the levels, the commonest first, and the missing one last if it occurs."""
    counts = pd.Series(labels_of(values)).value_counts().sort_index()
    if len(counts) > _MANY_LEVELS:
        counts = counts[counts > 1]
    levels = list(counts.sort_values(ascending=False, kind="stable").index)
    return levels + [MISSING_LEVEL] * (values.hasnans or not levels)


def _holds_quantities(values: pd.Series) -> bool:
    found = np.isfinite([_quantity(level) for level in values.dropna().unique()[:200]])
    return bool(len(found) >= _MIN_QUANTITY_LEVELS and found.mean() > _MIN_QUANTITY_SHARE)


def coordinate_pairs(table: pd.DataFrame, numbers: list[str]) -> list[tuple[str, str]]:
    """Return each latitude among these columns, with its longitude."""

    def named(words: set[str]) -> list[str]:
        return [
            name
            for name in numbers
            if words.intersection(name_words(name)) and abs(table[name].median()) <= _MAX_DEGREES
        ]

    latitudes, longitudes = named({"lat", "latitude"}), named({"lon", "lng", "long", "longitude"})
    return list(zip(latitudes, longitudes, strict=False))


def _combinations(
    numeric: list[_Numeric], coordinates: list[tuple[str, str]], plain: Collection[str]
) -> Iterator[Combination]:
    position = {each.source: index for index, each in enumerate(numeric) if each.source}
    pairs = [[position[name] for name in pair] for pair in coordinates]
    for columns in (pairs + [[i] for name, i in position.items() if name not in plain])[
        :_MAX_COMBINATIONS
    ]:
        values = np.column_stack([numeric[index].values for index in columns])
        hashes, counts = np.unique(_hashes(values), return_counts=True)
        repeated = counts >= _MIN_REPEATS
        common = counts[repeated].sum() >= _MIN_REPEATED_SHARE * counts.sum()
        if repeated.sum() >= _MIN_REPEATED_VALUES and common:
            yield Combination(columns, hashes[repeated])
