"""What the training rows looked like, to warn of a row that is unlike them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.models.stored import StoredArray
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Kind
from fairfit.wording import cell

_TIED = 0.4  # the correlation from which two columns say something about each other
_MOST_PAIRS = 100
_MOST_COLUMNS = 200
_ODD_ROWS = 0.003  # the share of training rows that may themselves count as unusual
_NORMAL_SCORES = np.linspace(-3.3, 3.3, 67)


@dataclass(frozen=True)
class Span:
    least: float
    most: float
    low: float  # with some room, beyond which a value is out of range
    high: float


@dataclass(frozen=True)
class Pairs:
    """Pairs of numbers that go together, and how far a row may stray from that."""

    names: list[str]
    values: list[StoredArray]  # for each column, some of its quantiles
    scores: list[StoredArray]  # and their normal scores
    first: StoredArray
    second: StoredArray
    correlations: StoredArray
    bounds: StoredArray

    def normal_scores(self, numbers: Mapping[str, Array]) -> Array:
        known = zip(self.names, self.values, self.scores, strict=True)
        return np.array(
            [np.interp(numbers[name], values, scores) for name, values, scores in known]
        ).T

    def strain(self, numbers: Mapping[str, Array]) -> Array:
        """For each row and pair, the distance across the line along which the two vary."""
        scores = self.normal_scores(numbers)
        across = scores[:, self.first] - np.sign(self.correlations) * scores[:, self.second]
        strain: Array = np.nan_to_num(np.abs(across)) / np.sqrt(2 * (1 - np.abs(self.correlations)))
        return strain


@dataclass(frozen=True)
class Familiarity:
    spans: dict[str, Span]
    levels: dict[str, list[str]]
    never_blank: list[str]
    pairs: Pairs

    @cached_property
    def _spellings(self) -> dict[str, Spellings]:
        return {name: Spellings(levels) for name, levels in self.levels.items()}

    def blanks(self, table: pd.DataFrame) -> Iterator[tuple[int, str]]:
        """Row and column of each blank cell in a column that was never blank in training."""
        rows, columns = np.nonzero(table.isna().to_numpy())
        found = zip(rows.tolist(), table.columns[columns], strict=True)
        return ((row, name) for row, name in found if name in self.never_blank)

    def warnings(self, table: pd.DataFrame) -> Iterator[tuple[int, str, str]]:
        """Row, column and sentence, for each thing that is new to the model."""
        numbers = {name: as_floats(table[name]) for name in self.spans}
        outside = np.zeros(len(table), bool)
        for name, span in self.spans.items():
            for row in np.flatnonzero(
                (numbers[name] < span.low) | (numbers[name] > span.high)
            ).tolist():
                outside[row] = True
                usual = f"{cell(span.least)} to {cell(span.most)}"
                yield (
                    row,
                    name,
                    f"{name} is {cell(numbers[name][row])}, outside the known range ({usual})",
                )
        for name, spellings in self._spellings.items():
            values = table[name]
            for row in np.flatnonzero(
                spellings.positions(values, blank=0, unknown=-1) < 0
            ).tolist():
                yield row, name, f"{name} is {values.iloc[row]!r}, which the model has never seen"
        if len(self.pairs.first):
            excess = self.pairs.strain(numbers) / self.pairs.bounds
            for row in np.flatnonzero((excess.max(axis=1) > 1) & ~outside).tolist():
                pair = excess[row].argmax()
                names = [
                    self.pairs.names[side[pair]] for side in (self.pairs.first, self.pairs.second)
                ]
                together = " with ".join(f"{name} {cell(numbers[name][row])}" for name in names)
                yield row, names[0], f"{together} is an unusual combination"


def learn_familiarity(table: pd.DataFrame, kinds: Mapping[str, Kind]) -> Familiarity:
    numbers = {
        n: as_floats(table[n]) for n in kinds if kinds[n] == "number" and table[n].notna().any()
    }
    levels = {}
    for name in (name for name in kinds if kinds[name] == "category"):
        sizes = pd.Series(labels_of(table[name])).value_counts()
        # Where new levels turn up all the time, one more is nothing to warn of.
        if len(sizes) <= 30 or (sizes == 1).sum() <= 0.02 * len(table):
            levels[name] = sorted(sizes.index)
    some = sample_rows(len(table), 50_000)
    return Familiarity(
        {name: _span(values[~np.isnan(values)]) for name, values in numbers.items()},
        levels,
        [name for name in kinds if not table[name].hasnans],
        _pairs({name: values[some] for name, values in list(numbers.items())[:_MOST_COLUMNS]}),
    )


def _span(values: Array) -> Span:
    """A few wild values in the training data must not make everything between them familiar."""
    inner = np.quantile(values, [0.001, 0.999])
    reach = inner[1] - inner[0]
    if reach and len(np.unique(values[:5000])) > 12:
        values = values[(values >= inner[0] - reach) & (values <= inner[1] + reach)]
    least, most = float(values.min()), float(values.max())
    room = (most - least) * (0.1 + 10 / len(values))
    return Span(
        least, most, least - room if least < 0 else max(least - room, least / 2), most + room
    )


def _pairs(numbers: Mapping[str, Array]) -> Pairs:
    shares = [NormalDist().cdf(score) for score in _NORMAL_SCORES]
    names, values, scores = [], [], []
    for name, column in numbers.items():
        present = np.sort(column[~np.isnan(column)])
        if len(present) < 200 or len(np.unique(present)) < 4:
            continue
        knots = np.unique(np.quantile(present, shares, method="nearest"))
        ranks = (np.searchsorted(present, knots) + np.searchsorted(present, knots, "right")) / 2
        names.append(name)
        values.append(knots)
        scores.append(np.array([NormalDist().inv_cdf(rank / len(present)) for rank in ranks]))
    none = np.zeros(0, int)
    pairs = Pairs(names, values, scores, none, none, none, none)
    if len(names) < 2:
        return pairs
    correlations = pd.DataFrame(pairs.normal_scores(numbers)[:10_000]).corr().fillna(0).to_numpy()
    first, second = np.nonzero(np.triu(np.abs(correlations) >= _TIED, 1))
    strongest = np.argsort(-np.abs(correlations[first, second]), kind="stable")[:_MOST_PAIRS]
    first, second = first[strongest], second[strongest]
    pairs = Pairs(
        names, values, scores, first, second, correlations[first, second].clip(-0.99, 0.99), none
    )
    if not len(first):
        return pairs
    # Each pair is judged against its own tail, and all are scaled so that few rows stand out.
    strain = pairs.strain(numbers)
    tails = np.maximum(np.quantile(strain, 0.995, axis=0), 2.8)
    bounds = tails * max(
        np.quantile((strain / tails).max(axis=1), 1 - _ODD_ROWS, method="higher"), 1.2
    )
    return Pairs(names, values, scores, first, second, pairs.correlations, bounds)
