"""Writing tables: Parquet for programs, and CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fairfit.files import replacing
from fairfit.tables.numbers import PLAIN

PARQUET_SUFFIXES = (".parquet", ".pq")


def save_table(table: pd.DataFrame, path: str | Path) -> None:
    save_batches([table], path)


def save_batches(batches: Iterable[pd.DataFrame], path: str | Path) -> None:
    """Write Parquet or CSV, by the suffix. The file appears only when it is complete."""
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if Path(path).suffix.lower() in PARQUET_SUFFIXES:
            _write_parquet(batches, stream)
        else:
            write_csv(batches, stream)


def _write_parquet(batches: Iterable[pd.DataFrame], stream: IO[bytes]) -> None:
    tables = (
        pa.Table.from_pandas(batch, preserve_index=batch.index.names != [None]) for batch in batches
    )
    first = next(tables)
    with pq.ParquetWriter(stream, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table.cast(first.schema))


def write_csv(batches: Iterable[pd.DataFrame], stream: IO[bytes]) -> None:
    """Write the batches as one CSV, with formulas escaped."""
    for number, batch in enumerate(batches):
        header = (
            _escape_formulas(pd.Series(batch.columns, dtype="str")).tolist()
            if number == 0
            else False
        )
        safe = pd.DataFrame({name: _escape_formulas(column) for name, column in batch.items()})
        safe.to_csv(stream, index=False, header=header, lineterminator="\n")


def _escape_formulas(column: pd.Series) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if column.dtype.kind != "O":
        return column
    text = column.astype("str")
    formula = text.str.match(r"\s*[-=+@].|[\t\r]", na=False) & ~text.str.match(PLAIN, na=False)
    return text.mask(formula, "'" + text)
