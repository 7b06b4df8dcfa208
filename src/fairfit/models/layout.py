"""A typed table as arrays. No label is used, so this is done once for all folds: how often a
level or a word occurs, and so whether it counts, is decided by the encoders inside each fold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from fairfit.arrays import Array
from fairfit.models.stored import StoredArray
from fairfit.models.text import Vocabulary, learn_vocabulary
from fairfit.preparation.plan import Plan
from fairfit.preparation.units import mix, with_equal_bits
from fairfit.tables.labels import Spellings, by_value, labels_of, name_words
from fairfit.tables.profiles import Columns, as_floats
from fairfit.tables.schema import Kind

BLANK_LEVEL = ""
_FIGURES = re.compile(r"(\d+(?:\.\d+)?)(?:\D+(\d+))?")


@dataclass(frozen=True)
class Matrix:
    numbers: Array
    codes: Array  # a category's level; the code after its last level is for any other
    counts: sparse.csr_array  # of terms and pieces in the text columns

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Array | slice) -> Self:
        return type(self)(self.numbers[rows], self.codes[rows], self.counts[rows])

    def batches(self, size: int) -> Iterator[Self]:
        for start in range(0, max(len(self), 1), size):
            yield self.take(slice(start, start + size)) if len(self) > size else self


@dataclass(frozen=True)
class Combination:
    """The values of some numbers, taken together as one category: a date, or a place."""

    numbers: list[int]
    known: StoredArray  # sorted hashes of the values that repeat


@dataclass(frozen=True)
class Layout:
    kinds: dict[str, Kind]
    levels: dict[str, list[str]]
    orders: dict[str, list[str]]
    vocabularies: dict[str, Vocabulary]
    # What `auto` adds:
    figures: list[str]  # categories whose levels hold an amount, such as "2h 50m"
    places: list[tuple[str, str]]
    combinations: list[Combination]
    number_names: list[str]

    @cached_property
    def _spellings(self) -> dict[str, Spellings]:
        return {name: Spellings(known) for name, known in (self.levels | self.orders).items()}

    @property
    def sizes(self) -> list[int]:
        """The number of codes in each column of `Matrix.codes`."""
        known = [*map(len, self.levels.values()), *(len(each.known) for each in self.combinations)]
        return [size + 1 for size in known]

    def matrix(self, table: Columns) -> Matrix:
        rows = len(table[next(iter(self.kinds))])
        numbers = _side_by_side([values for _, values in self._numbers(table)], rows, float)
        codes = [self._codes(name, table[name]) for name in self.levels]
        for each in self.combinations:
            hashes = _hashes(numbers[:, each.numbers])
            place = np.minimum(np.searchsorted(each.known, hashes), len(each.known) - 1)
            codes.append(np.where(each.known[place] == hashes, place, len(each.known)))
        counts = [vocabulary.count(table[name]) for name, vocabulary in self.vocabularies.items()]
        words = sparse.hstack(counts, "csr") if counts else sparse.csr_array((rows, 0))
        words.sum_duplicates()  # or SciPy does it in place later, while fits share the matrix
        return Matrix(numbers, _side_by_side(codes, rows, np.int32), words)

    def _codes(self, name: str, values: pd.Series) -> Array:
        levels = self.levels[name]
        # Where training had no blank, a blank is filled with the commonest level.
        blank = len(levels) - 1 if levels[-1] == BLANK_LEVEL else 0
        return self._spellings[name].positions(values, blank, unknown=len(levels))

    def _numbers(self, table: Columns) -> Iterator[tuple[str, Array]]:
        for name, kind in self.kinds.items():
            if name in self.orders:
                ranks = self._spellings[name].positions(table[name], -1, -1)
                yield name, np.where(ranks < 0, np.nan, ranks)
            elif kind == "date":
                yield from _date_parts(name, as_floats(table[name]))
            elif kind in ("number", "boolean"):
                # Tree libraries hold float32, and a square must not overflow that.
                yield name, as_floats(table[name]).clip(-1e18, 1e18)
        for name in self.figures:
            yield f"{name} (figure)", by_value(table[name], _figure, np.nan, float)
        for latitude, longitude in self.places:
            north, east = as_floats(table[latitude]), as_floats(table[longitude])
            # Trees cut along axes, and coasts and streets seldom run that way.
            for angle in np.radians([22.5, 45, 67.5, 112.5, 135, 157.5]):
                yield f"{latitude} and {longitude}", north * np.sin(angle) + east * np.cos(angle)


def _side_by_side(columns: list[Array], rows: int, dtype: type) -> Array:
    return np.array(columns, dtype).reshape(len(columns), rows).T


def _hashes(numbers: Array) -> Array:
    hashes = np.zeros(len(numbers), np.uint64)
    for column in with_equal_bits(numbers).T:
        hashes = mix(hashes, np.ascontiguousarray(column).view(np.uint64))
    return hashes


def _figure(level: str) -> float:
    """A number that orders levels such as 9:05, "2h 50m" and "$60K - $80K"."""
    match = _FIGURES.search(str(level)[:30])
    return float(match[1]) + min(float(match[2] or 0) / 60, 0.99) if match else np.nan


def _date_parts(name: str, days: Array) -> Iterator[tuple[str, Array]]:
    day = np.floor(np.nan_to_num(days)).astype("M8[D]")
    blank = days * 0
    yield f"{name} (days)", days
    yield f"{name} (day of year)", (day - day.astype("M8[Y]")).astype(int) + 1 + blank
    yield f"{name} (day of month)", (day - day.astype("M8[M]")).astype(int) + 1 + blank
    yield f"{name} (weekday)", (day.astype(int) + 3) % 7 + blank
    yield f"{name} (hour)", np.round(days % 1 * 24, 4)


def learn_layout(table: pd.DataFrame, plan: Plan, rich: bool, masked: list[str]) -> Layout:
    """`rich` adds features that help accuracy and that nobody would want to read."""
    orders = {n: c.order for n, c in plan.columns.items() if c.order and n in plan.kinds}
    named = {
        kind: [n for n in plan.kinds if plan.kinds[n] == kind]
        for kind in ("category", "text", "number")
    }
    levels = {name: _levels(table[name]) for name in named["category"] if name not in orders}
    layout = Layout(
        plan.kinds,
        levels,
        orders,
        {name: learn_vocabulary(table[name], rich, masked) for name in named["text"]},
        figures=[name for name in levels if rich and _has_figures(table[name])],
        places=_places(table, named["number"]) if rich else [],
        combinations=[],
        number_names=[],
    )
    numbers = list(layout._numbers(table))
    names = [name for name, _ in numbers]
    singles = [
        [i] for i, name in enumerate(names) if name in plan.kinds or name.endswith(" (days)")
    ]
    wanted = [[names.index(name) for name in place] for place in layout.places] + singles
    found = (_combination(each, [numbers[i][1] for i in each]) for each in wanted[:100] if rich)
    return replace(layout, number_names=names, combinations=list(filter(None, found)))


def _levels(values: pd.Series) -> list[str]:
    """The commonest first, and blank last if it occurs."""
    sizes = pd.Series(labels_of(values)).value_counts().sort_index()
    if len(sizes) > 50:
        sizes = sizes[sizes > 1]
    levels = list(sizes.sort_values(ascending=False, kind="stable").index)
    return levels + [BLANK_LEVEL] * (values.hasnans or not levels)


def _has_figures(values: pd.Series) -> bool:
    distinct = values.dropna().unique()[:200]
    return len(distinct) > 3 and np.isfinite([_figure(level) for level in distinct]).mean() > 0.6


def _places(table: pd.DataFrame, numbers: list[str]) -> list[tuple[str, str]]:
    def called(words: set[str]) -> list[str]:
        return [
            n
            for n in numbers
            if words.intersection(name_words(n)) and abs(table[n].median()) <= 360
        ]

    pairs = zip(
        called({"lat", "latitude"}), called({"lon", "lng", "long", "longitude"}), strict=False
    )
    return list(pairs)


def _combination(numbers: list[int], columns: list[Array]) -> Combination | None:
    """Worth having where there are many values and most rows share theirs with others."""
    hashes, sizes = np.unique(_hashes(np.column_stack(columns)), return_counts=True)
    repeated = sizes >= 3
    if repeated.sum() < 30 or sizes[repeated].sum() < 0.6 * sizes.sum():
        return None
    return Combination(numbers, hashes[repeated])
