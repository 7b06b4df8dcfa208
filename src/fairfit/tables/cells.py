"""Cells: a table's values before they are parsed. They are text, unless their source has types."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from fairfit.arrays import Array
from fairfit.errors import UserError
from fairfit.tables import numbers
from fairfit.tables.labels import as_label, by_value, column_names, name_key

# Three faults of a line that is not a row. Any other says how a row is malformed.
EMPTY_LINE = "is empty"
REPEATED_HEADER = "repeats the header"
UNITS_LINE = "holds units"

# In such files, the text 1.234 may well mean 1234. A typed file writes its numbers with a point.
Dialect = Literal["semicolons", "typed"]

_ORIGIN = ["_file", "_line", "_fault"]
_BATCH_BYTES = 80_000_000
_CELL_BYTES = 50  # a cell's overhead, beside its text
_MIN_WIDTH = 30  # narrower tables are batched as if this wide
_SIZING_STEP = 20  # rows between estimates of a batch's size
_TYPED_KINDS = "iufbM"  # the dtype kinds of numbers, booleans and datetimes


class Record(NamedTuple):
    """One row of a file, and the line on which it starts."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Cells:
    """Unparsed rows. Those of a source are indexed by file, line and fault, which is mostly ""."""

    frame: pd.DataFrame
    dialects: Mapping[str, Dialect] = field(default_factory=dict)  # by file, where it has one

    def with_frame(self, frame: pd.DataFrame) -> Self:
        return replace(self, frame=frame)

    def files(self) -> tuple[Array, list[str]]:
        """Return each row's file as a position in a list of names, and that list."""
        return self._level("_file")

    def faults(self) -> tuple[Array, list[str]]:
        """Return each row's fault as a position in a list of faults, and that list."""
        return self._level("_fault")

    def _level(self, name: str) -> tuple[Array, list[str]]:
        index = self.frame.index
        if index.names != _ORIGIN:
            return np.zeros(len(index), np.intp), [""]
        position = _ORIGIN.index(name)
        return index.codes[position].astype(np.intp), index.levels[position].tolist()


def with_names(frame: pd.DataFrame, known: Collection[str]) -> pd.DataFrame:
    """Rename the columns that differ from a known name only in case or word separators."""
    present = set(frame.columns)
    wanted = {name_key(name): name for name in known if name not in present}
    if not wanted:
        return frame
    names = [name if name in known else wanted.pop(name_key(name), name) for name in frame.columns]
    return frame.set_axis(names, axis="columns")


def with_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """Return a copy with these columns set. `assign` fails for a column called self."""
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame


def as_text(column: pd.Series) -> pd.Series:
    """Return the column as strings. Missing values of other dtypes become empty strings."""
    if isinstance(column.dtype, pd.StringDtype):
        return column
    if column.dtype == object:
        # Not `map`, which turns integers with a missing value into floats, and rounds long ones.
        column = pd.Series([*map(_nested_as_text, column)], column.index, object)
    return pd.Series(by_value(column, as_cell, "", object), column.index, "str")


def _nested_as_text(value: Any) -> Any:
    return value if pd.api.types.is_scalar(value) else str(value)


def with_index_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with its index as columns, where that holds more than row numbers."""
    if not isinstance(frame, pd.DataFrame):
        raise UserError(
            f"A pandas DataFrame is needed, not a {type(frame).__name__}."
            " For a file, use fairfit.read_table."
        )
    index, names, levels = frame.index, [*map(str, frame.columns)], {}
    for level, name in enumerate(index.names):
        values = index.get_level_values(level)
        if name is None and not pd.api.types.is_numeric_dtype(values.dtype):
            name = column_names([*names, f"level_{level}" if index.nlevels > 1 else "index"])[-1]
        if name is not None and str(name) not in names:
            levels[str(name)] = values.array
    return with_columns(frame.set_axis(names, axis="columns"), levels) if levels else frame


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame as cells: numbers, dates and booleans as they are, the rest as text."""
    frame = frame.set_axis(column_names([str(name) for name in frame.columns]), axis="columns")
    converted = {
        name: _column_cells(frame[name])
        for name, dtype in frame.dtypes.items()
        if not _is_cell_dtype(dtype)
    }
    return with_columns(frame, converted) if converted else frame


def _is_cell_dtype(dtype: Any) -> bool:
    if isinstance(dtype, np.dtype):
        return dtype.kind in _TYPED_KINDS
    return isinstance(dtype, pd.StringDtype)


def _column_cells(column: pd.Series) -> pd.Series:
    """Convert a column of objects, or of an extension dtype, to cells."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_nested(column.dtype.pyarrow_dtype):
        column = column.astype(object)  # Arrow cannot factorize lists or structs
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    if values.dtype.kind == "f" and values.dtype.itemsize == np.float32().itemsize:
        return column.astype(np.float32)  # which is parsed so that 0.1 stays 0.1
    if column.dtype.kind in _TYPED_KINDS:
        return column
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    return as_text(column)


def release_memory() -> None:
    """Give back what Arrow has freed, which it would otherwise keep from NumPy."""
    pa.default_memory_pool().release_unused()


def batch_rows(width: int, characters: float) -> int:
    """Return the batch size for rows with this many cells and characters."""
    return max(int(_BATCH_BYTES // (_CELL_BYTES * max(width, _MIN_WIDTH) + 2 * characters)), 1)


def in_batches(records: Iterator[Record], width: int) -> Iterator[list[Record]]:
    """Yield the records in batches, smaller ones where rows are wide or hold long texts."""
    batch: list[Record] = []
    characters = 0  # estimated from the last row of each step
    while rows := list(islice(records, _SIZING_STEP)):
        batch += rows
        characters += len(rows) * sum(map(len, rows[-1].cells))
        if len(batch) >= batch_rows(width, characters / len(batch)):
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def origin(name: str, lines: list[int], faults: list[str]) -> pd.MultiIndex:
    """Return the index of a frame of cells: each row's file, line and fault."""
    return pd.MultiIndex.from_arrays([[name] * len(lines), lines, faults], names=_ORIGIN)


def as_cell(value: Any) -> str:
    """Return a value as text. The number 1.234 gains a zero, so that it is not read as 1234."""
    text = as_label(value)
    three_decimals = isinstance(value, float | Decimal) and text[-4:-3] == "."
    ambiguous = three_decimals and numbers.is_ambiguous(text)
    return text + "0" if ambiguous else text
