"""Novelty detection: the ways in which a row is unlike the training rows."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fairfit.predictor.pairs import CorrelatedPairs
from fairfit.tables.parsing import BadCell
from fairfit.tables.profiles import Columns, Profile, Span, as_floats


class OutOfRange(NamedTuple):
    row: int
    column: str
    value: float
    span: Span


class UnseenLevel(NamedTuple):
    row: int
    column: str
    level: str


class UnusualPair(NamedTuple):
    row: int
    column: str
    values: dict[str, float]


class UnexpectedMissing(NamedTuple):
    row: int
    column: str


class NegativePrediction(NamedTuple):
    row: int
    column: str


RowWarning = (
    BadCell | OutOfRange | UnseenLevel | UnusualPair | UnexpectedMissing | NegativePrediction
)


def novelties(
    table: Columns, profiles: Mapping[str, Profile], pairs: CorrelatedPairs
) -> Iterator[RowWarning]:
    spans = {name: each.span for name, each in profiles.items() if each.span}
    numbers, outside = {name: as_floats(table[name]) for name in spans}, set()
    for name, span in spans.items():
        values = numbers[name]
        for row in ((values < span.low) | (values > span.high)).nonzero()[0].tolist():
            outside.add(row)
            yield OutOfRange(row, name, values[row], span)
    for name, profile in profiles.items():
        for row in profile.unseen_rows(table[name]):
            yield UnseenLevel(row, name, table[name].iloc[row])
    for row, names in pairs.outliers(numbers):
        if row not in outside:
            yield UnusualPair(row, names[0], {name: numbers[name][row] for name in names})
    for name in (name for name, profile in profiles.items() if not profile.has_missing):
        for row in table[name].array.isna().nonzero()[0].tolist():
            yield UnexpectedMissing(row, name)
