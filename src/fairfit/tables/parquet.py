"""A Parquet file as frames of cells, which keep their types."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from fairfit import limits
from fairfit.tables.cells import batch_rows, from_frame, origin

_BUFFER_BYTES = 65_536


def parquet_frames(path: Path, name: str) -> Iterator[pd.DataFrame]:
    # Left to itself, pyarrow reads ahead and keeps all that it has read.
    with pq.ParquetFile(path, pre_buffer=False, buffer_size=_BUFFER_BYTES) as file:
        fields = [field for field in file.schema_arrow.names if not field.startswith("__index_")]
        limits.refuse_past(limits.COLUMNS, len(fields), f"{name}: columns")
        rows = file.metadata.num_rows
        size = sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
        # A run of equal values takes no room in the file, so a cell counts as a byte at least.
        limits.refuse_expansion(path.stat().st_size, max(size, rows * len(fields)), name)
        line = 1
        for batch in file.iter_batches(
            batch_rows(len(fields), size / max(rows, 1)), columns=fields
        ):
            frame = batch.replace_schema_metadata().to_pandas(integer_object_nulls=True)
            lines = list(range(line, line + len(frame)))
            yield from_frame(frame).set_axis(origin(name, lines, [""] * len(frame)))
            line += len(frame)
