"""What the training rows looked like, to warn of a row that is unlike them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.predictor.pairs import Pairs, learn_pairs
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import Columns, as_floats
from fairfit.tables.schema import Kind
from fairfit.wording import cell

_MOST_COLUMNS = 200


@dataclass(frozen=True)
class Span:
    least: float
    most: float
    low: float  # with some room, beyond which a value is out of range
    high: float


@dataclass(frozen=True)
class Familiarity:
    spans: dict[str, Span]
    levels: dict[str, list[str]]
    never_blank: list[str]
    pairs: Pairs

    @cached_property
    def _spellings(self) -> dict[str, Spellings]:
        return {name: Spellings(levels) for name, levels in self.levels.items()}

    def blanks(self, table: Columns) -> Iterator[tuple[int, str]]:
        """Row and column of each blank cell in a column that was never blank in training."""
        for name in self.never_blank:
            for row in table[name].array.isna().nonzero()[0].tolist():
                yield row, name

    def novelties(self, table: Columns) -> Iterator[tuple[int, str, str]]:
        """Row, column and sentence, for each thing that is new to the model."""
        numbers = {name: as_floats(table[name]) for name in self.spans}
        outside = set()
        for name, span in self.spans.items():
            values = numbers[name]
            for row in ((values < span.low) | (values > span.high)).nonzero()[0].tolist():
                outside.add(row)
                known = f"the known range ({cell(span.least)} to {cell(span.most)})"
                yield row, name, f"{name} is {cell(values[row])}, outside {known}"
        for name, spellings in self._spellings.items():
            labels = table[name]
            for row in np.flatnonzero(spellings.positions(labels, 0, unknown=-1) < 0).tolist():
                yield row, name, f"{name} is {labels.iloc[row]!r}, which the model has never seen"
        for row, names in self.pairs.strays(numbers):
            if row not in outside:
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
        learn_pairs({name: values[some] for name, values in list(numbers.items())[:_MOST_COLUMNS]}),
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
