"""Sentences for the notes from reading, validating and redrafting a table."""

from fairfit.errors import some
from fairfit.tables.notes import (
    ColumnAdded,
    ColumnRemoved,
    Decoded,
    ExtraColumns,
    KindChanged,
    MalformedRows,
    MixedUnits,
    NewLevels,
    NonDataRows,
    Note,
    OutOfRange,
    TitleLines,
    UnitChanged,
    UnparsedCells,
    UnversionedUrl,
)
from fairfit.tables.results import IngestResult, ValidateResult
from fairfit.wording import count

_NON_DATA = {"blank": "blank row", "header": "repeated header", "note": "note", "total": "total"}


def describe_note(note: Note) -> str:
    """Return the note as text for the user."""
    match note:
        case TitleLines(file, total):
            return f"{file}: left out {count(total, 'line')} of titles."
        case Decoded(file, encoding, words):
            such_as = f", as in {some(list(map(repr, words)))}" if words else ""
            return f"{file} is read as {encoding}{such_as}. If that is wrong, set `encoding`."
        case UnversionedUrl():
            return (
                "The server sends no ETag, so DVC may not notice when this table changes. To fetch"
                " it again, run: dvc repro --force"
            )
        case NonDataRows(file, role, lines, total):
            where = _listed(list(map(str, lines)), total)
            return f"{file}: left out {count(total, _NON_DATA[role])} (line {where})."
        case MixedUnits(column, units):
            return (
                f"{column!r} mixes the units {some(units)}, so it is a category. To use it as a"
                " number, convert it to one of them."
            )
        case MalformedRows(rows, total):
            examples = [f"{row.file} line {row.line} {row.reason}" for row in rows]
            return f"Rows left out: {_listed(examples, total)}."
        case UnparsedCells(column, cells, total):
            examples = [f"{c.file} line {c.line}: {c.value[:40]!r} {c.reason}" for c in cells]
            unread = f"{count(total, 'cell')} that cannot be read"
            return f"{column!r} has {unread}, taken as blank: {_listed(examples, total)}."
        case NewLevels(column, levels, total):
            return f"{column!r} has new values: {_listed(list(map(repr, levels)), total)}."
        case OutOfRange(column, outside, seen, now):
            return (
                f"{column!r} runs from {' to '.join(now)}: "
                f"{count(outside)} outside its usual {' to '.join(seen)}."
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


def describe_ingest(ingested: IngestResult) -> str:
    size = f"Read {ingested.n_rows:,} rows of {ingested.n_columns:,} columns."
    return "\n".join([size, *map(describe_note, ingested.notes)])


def describe_validation(validated: ValidateResult) -> str:
    size = f"Accepted {validated.n_rows - validated.n_rejected:,} of {count(validated.n_rows)}."
    return "\n".join([size, *map(describe_note, validated.notes[:20])])


def describe_rejections(validated: ValidateResult, listed_in: str | None) -> str:
    where = f", all listed in {listed_in}" if listed_in else ""
    lines = [f"{count(validated.n_rejected)} of {validated.n_rows:,} set aside{where}:"]
    for each in validated.commonest_rejections:
        what = f"{each.column} {each.value[:40]!r}" if each.column else "the row"
        lines.append(
            f"  {each.file} line {each.line}: {what} {each.reason} ({each.n_rows:,} like it)"
        )
    return "\n".join(lines)


def _listed(examples: list[str], total: int) -> str:
    shown, more = ", ".join(examples), total - len(examples)
    return f"{shown} and {more:,} more" if more else shown
