"""A Parquet file or a DataFrame as frames of cells, which keep their types."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fairfit import limits
from fairfit.tables.cells import batch_rows, from_frame, origin, with_columns
from fairfit.tables.labels import column_names

_BUFFER_BYTES = 65_536
_SAVED_INDEX = "__index_"  # how pandas starts the column name of an unnamed index
_STRINGS = (pa.string(), pa.large_string())
# Arrow would coerce these object columns: among dates, for example, a datetime loses its time.
_MIXED_OBJECTS = ("date", "mixed", "mixed-integer")


def parquet_frames(path: Path, name: str) -> Iterator[pd.DataFrame]:
    """Yield the file's cells in batches, with row numbers from 1 as their lines."""
    # By default, pyarrow reads ahead and keeps all that it has read.
    # In nanoseconds, the int96 times of Spark and Hive would overflow after the year 2262.
    with pq.ParquetFile(
        path, pre_buffer=False, buffer_size=_BUFFER_BYTES, coerce_int96_timestamp_unit="us"
    ) as file:
        fields = _flat(file.schema_arrow.empty_table()).column_names
        limits.refuse_past(limits.COLUMNS, len(fields), f"{name}: columns")
        rows = file.metadata.num_rows
        size = sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
        # A run of equal values takes no room in the file, so a cell counts as a byte at least.
        limits.refuse_expansion(path.stat().st_size, max(size, rows * len(fields)), name)
        ranges, done = _named_ranges(file.schema_arrow, rows), 0
        for batch in file.iter_batches(batch_rows(len(fields), size / max(rows, 1))):
            frame = _to_pandas(_flat(pa.Table.from_batches([batch])))
            index = {key: values[done : done + len(batch)] for key, values in ranges.items()}
            yield numbered_cells(with_columns(frame, index), name, done + 1)
            done += len(batch)


def _flat(table: pa.Table) -> pa.Table:
    """Return the table with a column for each field of a struct, and without saved row numbers."""
    table = table.replace_schema_metadata()
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    kept = [
        position
        for position, field in enumerate(table.schema)
        if not (field.name.startswith(_SAVED_INDEX) and _is_numeric(field.type))
    ]
    names = ["index" if name.startswith(_SAVED_INDEX) else name for name in table.column_names]
    return table.select(kept).rename_columns(column_names([names[position] for position in kept]))


def _is_numeric(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def _named_ranges(schema: pa.Schema, rows: int) -> dict[str, range]:
    """Return any named index of evenly spaced integers, which pandas saves only as metadata."""
    try:
        indexes: list[Any] = (schema.pandas_metadata or {}).get("index_columns", [])
        ranges = {
            str(index["name"]): range(index["start"], index["stop"], index["step"])
            for index in indexes
            if isinstance(index, dict) and index["name"] not in (None, *schema.names)
        }
    except ValueError, LookupError, TypeError:  # the table is whole without its metadata
        return {}
    return {name: values for name, values in ranges.items() if len(values) == rows}


def as_parquet_frame(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """Return the frame as `parquet_frames` would read it back, without writing a file."""
    frame = frame.loc[:, [not str(column).startswith(_SAVED_INDEX) for column in frame.columns]]
    fields = [
        field for _, column in frame.reset_index(drop=True).items() for field in _fields(column)
    ]
    limits.refuse_past(limits.COLUMNS, len(fields), f"{name}: columns")
    converted = pd.DataFrame(dict(enumerate(map(_round_trip, fields))))
    return numbered_cells(converted.set_axis([each.name for each in fields], axis=1), name, 1)


def _fields(column: pd.Series) -> list[pd.Series]:
    """Return a column for each key of a column of dicts, as `_flat` does; else just the column."""
    is_struct = isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_struct(
        column.dtype.pyarrow_dtype
    )
    if not (is_struct or column.dtype == object):
        return [column]
    if not all(isinstance(value, dict) for value in column.dropna()):
        return [column]
    records = [value if isinstance(value, dict) else {} for value in column]
    keys = dict.fromkeys(key for record in records for key in record)
    limits.refuse_past(limits.COLUMNS, len(keys), f"{column.name}: columns")
    inner = (
        pd.Series(
            [record.get(key) for record in records], dtype=object, name=f"{column.name}.{key}"
        )
        for key in keys
    )
    return [field for each in inner for field in _fields(each)] or [column]


def _round_trip(column: pd.Series) -> pd.Series:
    """Return the column with the dtype that Parquet gives it; unchanged if Parquet has none."""
    if column.dtype == object and pd.api.types.infer_dtype(column.dropna()) in _MIXED_OBJECTS:
        return column
    try:
        values = pa.array(column, from_pandas=True)
        if pa.types.is_dictionary(values.type) and values.type.value_type not in _STRINGS:
            values = values.cast(values.type.value_type)  # only strings stay categorical
        if pa.types.is_timestamp(values.type) and values.type.unit == "s":
            values = values.cast(pa.timestamp("ms", values.type.tz))  # Parquet's coarsest unit
        return _to_pandas(values)
    except pa.ArrowException, TypeError, OverflowError:
        return column


def _to_pandas(data: pa.Array | pa.Table) -> pd.Series | pd.DataFrame:
    return data.to_pandas(integer_object_nulls=True)


def numbered_cells(frame: pd.DataFrame, name: str, first_line: int) -> pd.DataFrame:
    lines = list(range(first_line, first_line + len(frame)))
    return from_frame(frame).set_axis(origin(name, lines, [""] * len(frame)))
