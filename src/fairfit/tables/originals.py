"""The cells behind a frame from `read_table`.

`read_table` has no schema, so it may take the code 250.10 for a number, or 16MAR39 for 2039. A
model knows better, and reads those cells again by its own schema, as `fairfit predict` would.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Reading
from fairfit.tables.cells import Cells, with_columns
from fairfit.tables.conventions import Conventions
from fairfit.tables.labels import name_key
from fairfit.tables.parsing import parse_cells
from fairfit.tables.schema import Column

_KEY = "fairfit"


@dataclass(frozen=True)
class Original:
    cells: Cells
    reading: Reading
    columns: Mapping[str, Column]  # as they were guessed
    table: pd.DataFrame  # as it was returned


class _Attribute(str):
    """pandas copies `attrs` deeply at every step and saves them as JSON. To it, this is a word."""

    original: Original

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def attach(frame: pd.DataFrame, original: Original) -> None:
    frame.attrs[_KEY] = attribute = _Attribute("read_table")
    attribute.original = original


def original_of(frame: pd.DataFrame) -> Original | None:
    attribute = frame.attrs.get(_KEY) if isinstance(frame, pd.DataFrame) else None
    return attribute.original if isinstance(attribute, _Attribute) else None


def reread(frame: pd.DataFrame, columns: Mapping[str, Column]) -> pd.DataFrame:
    """Return the frame with each value that is still as it was read, read by `columns` instead."""
    if not (original := original_of(frame)) or not frame.columns.is_unique:
        return frame
    by_key = {name_key(name): column for name, column in columns.items()}
    wanted = {n: by_key[key] for n in original.columns if (key := name_key(n)) in by_key}
    differing = {
        name: column
        for name, column in wanted.items()
        if name in frame
        and original.columns[name].kind not in ("category", "text")
        and (
            column.parsing != original.columns[name].parsing
            or original.columns[name].unparsed == "blank"
        )
    }
    if not differing:
        return frame
    formats = Conventions(original.reading).formats(original.cells, wanted)
    table, bad = parse_cells(original.cells, differing, formats)
    changed = {}
    for name in differing:
        values = table[name].reset_index(drop=True)
        if failed := {cell.row: cell.value for cell in bad if cell.column == name}:
            values = values.astype(object)
            values.iloc[list(failed)] = list(failed.values())  # to fail again, and be named
        rows = _rows_read(frame[name], original.table[name])
        changed[name] = values.array.take(rows)
        if (rows < 0).any():
            own, read = frame[name].to_numpy(object), np.asarray(changed[name], object)
            changed[name] = np.where(rows < 0, own, read)
    return with_columns(frame, changed)


def _rows_read(values: pd.Series, as_read: pd.Series) -> Array:
    """Return the row that each value was read from: its own, one like it, or -1 if it is new."""
    codes = pd.factorize(pd.concat([as_read, values], ignore_index=True))[0]
    read_codes, codes = codes[: len(as_read)], codes[len(as_read) :]
    distinct, first = np.unique(read_codes, return_index=True)
    alike = np.full(len(as_read) + len(values) + 1, -1)
    alike[distinct[distinct >= 0]] = first[distinct >= 0]
    own = (
        as_read.index.get_indexer(values.index)
        if values.index.nlevels == 1
        else -np.ones_like(codes)
    )
    return np.asarray(np.where((own >= 0) & (read_codes[own] == codes), own, alike[codes]))
