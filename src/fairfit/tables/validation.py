"""Validating a table against its schema: a broken column raises, and bad rows are rejected."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairfit.config.params import Reading
from fairfit.errors import UserError, some
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.tables.cells import Cells, with_names
from fairfit.tables.kinds import guess_column
from fairfit.tables.labels import as_label
from fairfit.tables.notes import MAX_EXAMPLES, ExtraColumns, NewLevels, Note, OutOfRange
from fairfit.tables.parsing import BadCell, parse_values
from fairfit.tables.reading import TypedTable, type_cells
from fairfit.tables.schema import Column, Schema
from fairfit.wording import cell, count

if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema

_REDRAFT = "If the change is intended, run `fairfit redraft`."
_MAX_ERRORS_SHOWN = 5
_TOLERATED_CELLS = 2  # this few unparsed cells never fail a whole column
_MAX_BLANKED = 9  # unparsed cells for each that parses, where the schema takes them as blank
_ALL_BLANK_P_VALUE = 1e-9  # for a wholly blank column, given its earlier share of blanks
_MIN_UNIT_ROWS = 10  # non-zero values needed to judge a change of unit
_FAULT_COLUMNS = ["file", "line", "column", "value", "reason"]


@dataclass(frozen=True)
class Validated:
    table: pd.DataFrame  # the accepted rows
    n_rejected: int
    rejected: pd.DataFrame  # one line for each fault of a rejected row
    blanked: pd.DataFrame  # and for each cell that was taken as blank
    notes: list[Note]


def validate_cells(
    cells: Cells, schema: Schema, reading: Reading, own_checks: DataFrameSchema | None = None
) -> Validated:
    """Parse the cells by the schema, and reject the rows that break it or `own_checks`."""
    names, columns = with_names(cells.frame, schema.columns).columns, schema.columns
    if absent := [repr(name) for name in columns if name not in names]:
        raise UserError(f"The data lacks {some(absent)}, which schema.yaml lists. {_REDRAFT}")
    typed = type_cells(cells, reading, columns, only_known=True)
    table, unparsed = typed.table.reset_index(drop=True), Counter(each.column for each in typed.bad)
    errors = [
        f"Column {name!r} {fault}."
        for name, column in columns.items()
        if (fault := _column_error(table[name], column, unparsed[name]))
    ]
    if errors:
        raise UserError(" ".join([*errors[:_MAX_ERRORS_SHOWN], _REDRAFT]))

    blanked = [each for each in typed.bad if columns[each.column].unparsed == "blank"]
    bad = [each for each in typed.bad if columns[each.column].unparsed == "reject"]
    if own_checks or any(column.has_rules for column in columns.values()):
        from fairfit.tables.rules import broken_rules  # late: pandera sets environment variables

        known = {(each.row, each.column) for each in bad}
        broken = broken_rules(table, columns, own_checks)
        bad += [each for each in broken if (each.row, each.column) not in known]
    is_accepted = ~np.isin(np.arange(len(table)), [each.row for each in bad])

    notes: list[Note] = [*typed.notes, *typed.unparsed_notes(blanked)]
    notes += filter(None, (_novelty(n, table[n][is_accepted], columns[n]) for n in columns))
    if extra := [name for name in names if name not in columns]:
        notes.append(ExtraColumns(extra))
    malformed = [(row.file, row.line, "", "", row.reason) for row in typed.malformed]
    return Validated(
        typed.table[is_accepted],
        len(malformed) + int((~is_accepted).sum()),
        _faults(typed, bad, malformed),
        _faults(typed, blanked, []),
        notes,
    )


def _faults(
    typed: TypedTable, cells: list[BadCell], more: list[tuple[str, int, str, str, str]]
) -> pd.DataFrame:
    places = typed.table.index[[each.row for each in cells]]
    faults = [(*at[:2], c.column, c.value, c.reason) for at, c in zip(places, cells, strict=True)]
    return pd.DataFrame(sorted(faults + more, key=lambda fault: fault[:2]), columns=_FAULT_COLUMNS)


def _column_error(values: pd.Series, column: Column, unparsed: int) -> str | None:
    """Return why the column as a whole no longer fits the schema, or None."""
    present = values.dropna()
    allowed = len(present) * (_MAX_BLANKED if column.unparsed == "blank" else 1)
    if unparsed > max(allowed, _TOLERATED_CELLS):
        kind = f"{column.kind} in {column.unit}" if column.unit else column.kind
        return f"should be a {kind}, but {count(unparsed, 'cell')} of it are not"
    if present.empty and len(values) and column.seen.blank ** len(values) < _ALL_BLANK_P_VALUE:
        return "is now wholly blank"
    if column.kind == "number" and column.seen.sizes and (present != 0).sum() >= _MIN_UNIT_ROWS:
        typical, now = column.seen.sizes[1], present[present != 0].abs().median()
        if column.seen.has_another_unit(now):
            return (
                f"seems to have another unit: a typical value was {cell(typical)}, now {cell(now)}"
            )
    if column.kind == "category" and len(present) and _had_no_numbers(column, present):
        kind = guess_column(present).kind
        was = "was blank" if column.seen.blank == 1 else "held labels"
        return f"{was} and now holds {kind}s" if kind != "category" else None
    return None


def _had_no_numbers(column: Column, present: pd.Series) -> bool:
    """Return whether a category had only words, or nothing, and has none of those now."""
    if not (levels := column.seen.levels):
        return column.seen.blank == 1
    are_words = guess_column(pd.Series(levels, dtype="str")).kind == "category"
    return are_words and not any(map(str.isdecimal, levels)) and not present.isin(levels).any()


def _novelty(name: str, values: pd.Series, column: Column) -> Note | None:
    """Return a note on what the schema would have recorded, had it been there at drafting."""
    present = values.dropna()
    if column.seen.levels and column.kind == "category":
        counts, known = (
            present.value_counts(),
            {*column.seen.levels, *column.order, *column.allowed},
        )
        new = sorted(set(counts.index[counts >= MIN_ROWS_IN_GIT]) - known)
        return NewLevels(name, new[:MAX_EXAMPLES], len(new)) if new else None
    if column.seen.range and column.kind in ("number", "date") and len(present):
        low, high = parse_values(list(column.seen.range), column)
        outside = [int((present < low).sum()), int((present > high).sum())]
        if max(outside) >= MIN_ROWS_IN_GIT:
            now = as_label(present.min()), as_label(present.max())
            return OutOfRange(name, sum(outside), column.seen.range, now)
    return None
