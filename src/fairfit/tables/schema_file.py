"""Writing schema.yaml, and redrafting it around the user's edits and comments."""

import io
import re
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from fairfit.config.params import Ingest
from fairfit.tables.conventions import with_formats
from fairfit.tables.drafting import typed_table, with_seen
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import ColumnAdded, ColumnRemoved, KindChanged, Note, UnitChanged
from fairfit.tables.parsing import parse_column
from fairfit.tables.schema import FORMAT, Column, parse_schema, rescaled

_MAX_UNPARSED_SHARE = 0.5  # from here on, redrafting infers a column's kind again
_TEMPLATE = f"""\
# The contract that every version of the data must meet. Edit it, and keep it in git.
#   kind     number, boolean, date, category or text
#   format   day-first or month-first; for numbers the decimal mark, point or comma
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
    entries = document["columns"] = document["columns"] or CommentedMap()
    keys = {str(key): key for key in entries}
    for name in keys.keys() - columns.keys():
        del entries[keys[name]]
    for name, column in columns.items():
        entry = entries.setdefault(keys.get(name, _quote_if_needed(name)), CommentedMap())
        if entry.get("kind") != column.kind:
            entry.clear()
        for key, value in column.model_dump(exclude_defaults=True).items():
            if key in ("format", "seen") or key not in entry:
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


def redraft(earlier: str, reading: Ingest) -> tuple[str, list[Note]]:
    """Return the schema's text updated for the current data, and notes on what changed."""
    old = parse_schema(earlier).columns
    cells = read_cells(reading.source, reading, [], old).sound()
    present = {name: column for name, column in old.items() if name in cells.frame}
    kept = {
        name: column
        for name, column in with_formats(cells, present, reading).items()
        if parse_column(cells.frame[name], column)[1].mean() < _MAX_UNPARSED_SHARE
    }
    table, columns, _ = typed_table(cells, reading, kept)
    changes: list[Note] = [ColumnRemoved(name) for name in old if name not in present]
    changes += [ColumnAdded(name, columns[name].kind) for name in columns if name not in old]
    changes += [
        KindChanged(name, old[name].kind, columns[name].kind)
        for name in present
        if name not in kept
    ]
    drafted = {name: with_seen(column, table[name]) for name, column in columns.items()}
    changes += [UnitChanged(name) for name in rescaled(old, drafted)]
    return schema_text(drafted, earlier), changes
