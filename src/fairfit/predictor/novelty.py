"""Novelty detection: the ways in which a row is unlike the training rows."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.predictor.pairs import CorrelatedPairs
from fairfit.predictor.partial import patterns
from fairfit.tables.cells import Cells
from fairfit.tables.labels import Spellings
from fairfit.tables.parsing import BadCell
from fairfit.tables.profiles import Columns, Profile, Span, as_floats
from fairfit.tables.rows import Role, row_roles
from fairfit.tables.schema import Column
from fairfit.tables.totals import find_totals, label_columns, labelled_as_total


class OddRow(NamedTuple):
    """A row that does not seem to hold a case."""

    row: int
    role: Role
    fault: str  # of a malformed row, with its line
    column: str = ""


class OutOfRange(NamedTuple):
    row: int
    column: str
    value: float
    span: Span


class FarDate(NamedTuple):
    row: int
    column: str
    day: float


class UnseenLevel(NamedTuple):
    row: int
    column: str
    level: str


class UnusualPair(NamedTuple):
    row: int
    column: str
    values: dict[str, float]


class UnknownInputs(NamedTuple):
    row: int
    names: list[str]  # the most important first
    is_allowed_for: bool  # or else they are taken as typical
    column: None = None


class NegativePrediction(NamedTuple):
    row: int
    column: str


RowWarning = (
    OddRow
    | BadCell
    | OutOfRange
    | FarDate
    | UnseenLevel
    | UnusualPair
    | UnknownInputs
    | NegativePrediction
)


def odd_rows(
    cells: Cells,
    inputs: pd.DataFrame,
    columns: Mapping[str, Column],
    levels: Mapping[str, list[str]],
) -> Iterator[OddRow]:
    """A label such as Total is enough here, unless the model knows it as a level."""
    roles, is_total = row_roles(cells), find_totals(cells, inputs, columns)
    for name in label_columns(cells.frame, columns):
        if (labelled := labelled_as_total(labels := cells.frame[name])).any():
            is_total |= labelled & (Spellings(levels.get(name, [])).positions(labels, 0, -1) < 0)
    roles[is_total & (roles == Role.DATA)] = Role.TOTAL
    for row in np.flatnonzero(roles).tolist():
        role, fault = Role(roles[row]), ""
        if role == Role.MALFORMED:
            fault = "line {1} {2}".format(*cells.frame.index[row])
        yield OddRow(row, role, fault)


def novelties(
    table: Columns, profiles: Mapping[str, Profile], pairs: CorrelatedPairs, clock: str | None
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
        for row, day in profile.far_days(table[name], name == clock):
            yield FarDate(row, name, day)
    for row, names in pairs.outliers(numbers):
        if row not in outside:
            yield UnusualPair(row, names[0], {name: numbers[name][row] for name in names})


def unknown_inputs(
    unknown: Array, names: list[str], ranked: list[str], is_allowed_for: bool
) -> Iterator[UnknownInputs]:
    if not len(partly := np.flatnonzero(unknown.any(axis=1))):
        return
    for rows, known in patterns(unknown[partly], 1):
        own = {name for name, is_known in zip(names, known, strict=True) if not is_known}
        lacking = [name for name in ranked if name in own]
        yield from (UnknownInputs(row, lacking, is_allowed_for) for row in partly[rows].tolist())
