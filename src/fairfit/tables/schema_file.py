"""Writing schema.yaml, and redrafting it around the user's edits and comments."""

import io
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from fairfit.config.params import Ingest
from fairfit.tables.cells import as_text
from fairfit.tables.ingestion import read_cells
from fairfit.tables.kinds import guess_column
from fairfit.tables.notes import ColumnAdded, ColumnRemoved, KindChanged, Note, UnitChanged
from fairfit.tables.reading import type_cells
from fairfit.tables.schema import FORMAT, Column, parse_schema, rescaled
from fairfit.tables.seen import with_seen

_MAX_UNPARSED = 4  # cells for each that parses. With more, redrafting guesses the column again.
_DRAFTED = ("format", "unit", "seen")  # are renewed, where any other key keeps the user's value
_TEMPLATE = f"""\
# The contract that every version of the data must meet. Edit it, and keep it in git.
#   kind     number, boolean, date, category or text
#   format   day-first or month-first; for numbers the decimal mark, point or comma.
#            It holds for a file that does not prove its own.
#   unit     what a number is counted in, such as $ or sqft. 35% is 0.35.
#   unparsed blank, to keep the row of a cell that cannot be read
#   missing  more values that mean "no value", such as [-200]
#   order    a category's levels from low to high
# Rules that you add set aside the rows that break them:
#   min: 0    max: 120    allowed: [a, b]    required: true    unique: true
# `seen` is drafted and rejects no row. It is how a changed unit or a blank column is noticed.
# After an intended change in the data, `fairfit redraft` renews it and keeps your edits.
format: {FORMAT}
columns:
"""


def schema_text(columns: Mapping[str, Column], earlier: str = _TEMPLATE) -> str:
    """Return the schema as YAML, keeping the user's edits and comments in `earlier`."""
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    document = yaml.load(earlier)
    document["format"] = FORMAT
    entries = document["columns"] = document["columns"] or CommentedMap()
    keys = {str(key): key for key in entries}
    for name in keys.keys() - columns.keys():
        del entries[keys[name]]
    for name, column in columns.items():
        entry = entries.setdefault(keys.get(name, _quote_if_needed(name)), CommentedMap())
        if entry.get("kind") != column.kind:
            entry.clear()
        settings = column.model_dump(exclude_defaults=True)
        for key in set(_DRAFTED) - settings.keys():
            entry.pop(key, None)
        for key, value in settings.items():
            if key in _DRAFTED or key not in entry:
                entry[key] = _flow_style(value)
    text = io.StringIO()
    yaml.dump(document, text)
    return text.getvalue()


def _flow_style(value: Any) -> Any:
    flow: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        flow = CommentedMap({key: _flow_style(item) for key, item in value.items()})
    elif isinstance(value, list | tuple):
        flow = CommentedSeq(map(_flow_style, value))
    else:
        return _quote_if_needed(value) if isinstance(value, str) else value
    flow.fa.set_flow_style()
    return flow


def _quote_if_needed(text: str) -> str:
    """Quote text such as a bare ?, on which the writer (YAML 1.2) and reader (1.1) differ."""
    return text if re.fullmatch(r"[\w ./()&+-]*", text) else DoubleQuotedScalarString(text)


def redraft(earlier: str, reading: Ingest) -> tuple[str, list[Note], pd.DataFrame]:
    """Return the schema's text updated for the current data, what changed, and the typed table."""
    old = parse_schema(earlier).columns
    cells = read_cells(reading.source, reading, [], old)
    present = {name: column for name, column in old.items() if name in cells.frame}
    typed = type_cells(cells, reading, present)
    unparsed = Counter(cell.column for cell in typed.bad)
    kept = {
        name: column
        for name, column in present.items()
        if column.seen.blank < 1 and unparsed[name] <= _MAX_UNPARSED * typed.table[name].count()
    }
    typed = typed if kept == present else type_cells(cells, reading, kept)
    drafted = {
        name: with_seen(
            _without_needless_settings(column, typed.cells.frame[name]), typed.table[name]
        )
        for name, column in typed.columns.items()
    }
    changes: list[Note] = [ColumnRemoved(name) for name in old if name not in present]
    changes += [ColumnAdded(name, drafted[name].kind) for name in drafted if name not in old]
    changes += [
        KindChanged(name, old[name].kind, drafted[name].kind)
        for name in present
        if old[name].kind != drafted[name].kind
    ]
    changes += [UnitChanged(name) for name in rescaled(old, drafted)]
    changes += typed.unparsed_notes(typed.bad)
    return schema_text(drafted, earlier), changes, typed.table


def _without_needless_settings(column: Column, cells: pd.Series) -> Column:
    """A schema of format 1 gives these to every column. They stay where they change a value."""
    if column.percent == "points" and not as_text(cells).str.contains("%", regex=False).any():
        return column.model_copy(update={"percent": "fraction"})
    if column.utc and not guess_column(cells).utc:
        return column.model_copy(update={"utc": False})
    return column
