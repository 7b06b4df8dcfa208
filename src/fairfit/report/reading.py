"""Sentences for the notes from reading, validating and redrafting a table."""

from fairfit.errors import some
from fairfit.tables.notes import (
    BlankLines,
    ColumnAdded,
    ColumnRemoved,
    ExtraColumns,
    FooterLines,
    KindChanged,
    MalformedRows,
    NewLevels,
    Note,
    OutOfRange,
    RepeatedHeaders,
    TitleLines,
    UnitChanged,
    UnparsedCells,
)
from fairfit.wording import count


def describe_note(note: Note) -> str:
    """Return the note as text for the user."""
    match note:
        case TitleLines(file, total):
            return f"{file}: left out {count(total, 'line')} of titles or units."
        case BlankLines(file, total):
            return f"{file}: left out {count(total, 'blank line')}."
        case RepeatedHeaders(file, total):
            return f"{file}: left out {count(total, 'repeated header')}."
        case FooterLines(file, lines):
            return f"{file}: left out a total or notes under the table (line {some(lines)})."
        case MalformedRows(rows, total):
            examples = [f"{row.file} line {row.line} {row.reason}" for row in rows]
            return f"Rows left out: {_listed(examples, total)}."
        case UnparsedCells(cells, total):
            examples = [f"line {c.line}, {c.column}: {c.value!r} {c.reason}" for c in cells]
            return f"Cells that cannot be read: {_listed(examples, total)}."
        case NewLevels(column, levels, total):
            return f"{column!r} has new values: {_listed(list(map(repr, levels)), total)}."
        case OutOfRange(column, outside, seen, now):
            return (
                f"{column!r} now runs from {' to '.join(now)}: "
                f"{count(outside)} outside {' to '.join(seen)}."
            )
        case ExtraColumns(columns):
            names = some(list(map(repr, columns)))
            return f"Left out {names}: not in schema.yaml. To use it, run `fairfit redraft`."
        case ColumnRemoved(column):
            return f"Removed {column!r}, with its rules."
        case ColumnAdded(column, column_kind):
            return f"Added {column!r} ({column_kind})."
        case KindChanged(column, old_kind, new_kind):
            return f"{column!r} is now a {new_kind}; its rules for a {old_kind} are gone."
        case UnitChanged(column):
            return f"{column!r} seems to have a new unit."


def _listed(examples: list[str], total: int) -> str:
    shown, more = ", ".join(examples), total - len(examples)
    return f"{shown} and {more:,} more" if more else shown
