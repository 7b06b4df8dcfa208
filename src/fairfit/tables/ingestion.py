"""A whole source, or a DataFrame, as cells."""

import re
from collections.abc import Collection, Iterator

import pandas as pd

from fairfit.config.params import Reading
from fairfit.errors import UserError, some, user_errors
from fairfit.tables.cells import Cells, as_text, with_names
from fairfit.tables.notes import Note
from fairfit.tables.readers.files import source_batches
from fairfit.tables.readers.parquet import as_parquet_frame


def read_cells(
    source: str, reading: Reading, notes: list[Note], known: Collection[str] = ()
) -> Cells:
    """Return the cells of the whole source. What is worth knowing of it is added to `notes`."""
    batches = [batch for batch in stream_cells(source, reading, notes, known) if len(batch.frame)]
    if not (frames := [batch.frame for batch in batches]):
        raise UserError(f"{source} has a header but no rows.")
    if len({tuple(frame.dtypes.sort_index()) for frame in frames}) > 1:
        frames = [frame.apply(as_text) for frame in frames]
    dialects = {name: each for batch in batches for name, each in batch.dialects.items()}
    return Cells(_drop_empty_unnamed(pd.concat(frames)), dialects)


def frame_cells(frame: pd.DataFrame, name: str = "DataFrame") -> Cells:
    """Return the cells that `read_cells` gives for the frame saved as Parquet without its index."""
    if frame.empty:
        raise UserError(f"{name} has no {'rows' if len(frame.columns) else 'columns'}.")
    with user_errors(UnicodeError, f"{name} holds text that is not valid Unicode"):
        return Cells(_drop_empty_unnamed(as_parquet_frame(frame, name)))


def stream_cells(
    source: str, reading: Reading, notes: list[Note], known: Collection[str] = ()
) -> Iterator[Cells]:
    """Yield the source's cells in batches. The `known` column names help to find the header."""
    first: tuple[str, list[str]] | None = None
    for name, batch in source_batches(source, reading, notes, known):
        frame = with_names(batch.frame, first[1] if first else known)
        first = first or (name, list(frame))
        if odd := set(frame).symmetric_difference(first[1]):
            raise UserError(
                f"{first[0]} and {name} must have the same columns, "
                f"but only one has {some(sorted(odd))}."
            )
        yield batch.with_frame(frame)


def _drop_empty_unnamed(frame: pd.DataFrame) -> pd.DataFrame:
    empty = [name for name in frame if re.fullmatch(r"column_\d+", name) and _is_empty(frame[name])]
    return frame.drop(columns=empty)


def _is_empty(column: pd.Series) -> bool:
    return bool((column.isna() | (column == "")).all())
