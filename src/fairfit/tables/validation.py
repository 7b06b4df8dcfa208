"""Validating a table against its schema: a broken column raises, and bad rows are rejected."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.tables.cells import Cells, with_names
from fairfit.tables.conventions import with_formats
from fairfit.tables.drafting import guess_column
from fairfit.tables.labels import as_label
from fairfit.tables.notes import MAX_EXAMPLES, ExtraColumns, NewLevels, Note, OutOfRange
from fairfit.tables.parsing import BadCell, parse_cells, parse_values
from fairfit.tables.schema import Column, Schema
from fairfit.wording import cell, count

if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema

_REDRAFT = "If the change is intended, run `fairfit redraft`."
_MAX_ERRORS_SHOWN = 5
_TOLERATED_CELLS = 2  # this few unparsed cells never fail a whole column
_ALL_BLANK_P_VALUE = 1e-9  # for a wholly blank column, given its earlier share of blanks
_MIN_UNIT_ROWS = 10  # non-zero values needed to judge a change of unit


@dataclass(frozen=True)
class Validated:
    table: pd.DataFrame  # the accepted rows
    rejected: pd.DataFrame  # one line for each fault: file, line, column, value, reason
    notes: list[Note]


def validate_cells(
    cells: Cells, schema: Schema, reading: Reading, own_checks: "DataFrameSchema | None" = None
) -> Validated:
    """Parse the cells by the schema, and reject the rows that break it or `own_checks`."""
    frame = with_names(cells.frame, schema.columns)
    if absent := [repr(name) for name in schema.columns if name not in frame]:
        raise UserError(f"The data lacks {some(absent)}, which schema.yaml lists. {_REDRAFT}")
    columns = with_formats(Cells(frame, cells.semicolons), schema.columns, reading)
    table, bad = parse_cells(frame, columns)

    faults = frame.index.get_level_values("_fault")
    well_formed = table.reset_index(drop=True)[faults == ""]
    unparsed = pd.Series([each.column for each in bad]).value_counts()
    errors = [
        f"Column {name!r} {fault}."
        for name, column in columns.items()
        if (fault := _column_error(well_formed[name], column, unparsed.get(name, 0)))
    ]
    if errors:
        raise UserError(" ".join([*errors[:_MAX_ERRORS_SHOWN], _REDRAFT]))

    if own_checks or any(column.has_rules for column in columns.values()):
        from fairfit.tables.rules import broken_rules  # late: pandera sets environment variables

        known = {(each.row, each.column) for each in bad}
        broken = broken_rules(well_formed, columns, own_checks)
        bad += [each for each in broken if (each.row, each.column) not in known]
    bad += [BadCell(row, "", "", faults[row]) for row in np.flatnonzero(faults != "").tolist()]
    bad.sort(key=lambda each: each.row)

    accepted = table[~np.isin(np.arange(len(table)), [each.row for each in bad])]
    notes = [
        note for name in columns if (note := _novelty_note(name, accepted[name], columns[name]))
    ]
    if extra := [name for name in frame if name not in columns]:
        notes.append(ExtraColumns(extra))
    rejected = pd.DataFrame(
        [(*frame.index[each.row][:2], each.column, each.value, each.reason) for each in bad],
        columns=["file", "line", "column", "value", "reason"],
    )
    return Validated(accepted, rejected, notes)


def _column_error(values: pd.Series, column: Column, unparsed: int) -> str | None:
    """Return why the column as a whole no longer fits the schema, or None."""
    present = values.dropna()
    if unparsed > max(len(present), _TOLERATED_CELLS):
        return f"should be a {column.kind}, but {count(unparsed, 'cell')} of it are not"
    if present.empty and len(values) and column.seen.blank ** len(values) < _ALL_BLANK_P_VALUE:
        return "is now wholly blank"
    if column.kind == "number" and column.seen.sizes and (present != 0).sum() >= _MIN_UNIT_ROWS:
        typical, now = column.seen.sizes[1], present[present != 0].abs().median()
        if column.seen.has_another_unit(now):
            return (
                f"seems to have another unit: a typical value was {cell(typical)}, now {cell(now)}"
            )
    if column.seen.levels and column.kind == "category" and len(present):
        was = guess_column(pd.Series(column.seen.levels, dtype="str")).kind
        coded = any(level.isdecimal() for level in column.seen.levels)
        if was == "category" and not coded and not present.isin(column.seen.levels).any():
            kind = guess_column(present).kind
            return f"held labels and now holds {kind}s" if kind != "category" else None
    return None


def _novelty_note(name: str, values: pd.Series, column: Column) -> Note | None:
    """Return a note on levels or extremes that the schema has not seen, or None."""
    present = values.reset_index(drop=True).dropna()
    if column.seen.levels and column.kind == "category":
        new = sorted(set(present.unique()) - {*column.seen.levels, *column.order, *column.allowed})
        return NewLevels(name, new[:MAX_EXAMPLES], len(new)) if new else None
    if column.seen.range and column.kind in ("number", "date"):
        low, high = parse_values(list(column.seen.range), column)
        if outside := int(((present < low) | (present > high)).sum()):
            now = as_label(present.min()), as_label(present.max())
            return OutOfRange(name, outside, column.seen.range, now)
    return None
