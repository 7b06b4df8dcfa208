"""Turning the records under a header into frames of text cells, one row for each record."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairfit.errors import UserError
from fairfit.tables.cells import EMPTY_LINE, REPEATED_HEADER, UNITS_LINE, Record, in_batches, origin
from fairfit.tables.labels import column_names
from fairfit.tables.readers.header import Header, count_filled
from fairfit.wording import count


def body_frames(records: Iterator[Record], header: Header, name: str) -> Iterator[pd.DataFrame]:
    """Yield frames indexed by file, line and fault. The table ends at its last filled row."""
    width = len(header.cells)
    for batch in in_batches(_until_last_filled(records, width), width):
        yield _to_frame(batch, header, name)


def _until_last_filled(records: Iterator[Record], width: int) -> Iterator[Record]:
    blank: list[tuple[int, bool]] = []  # not the records: a sheet may end in a million of them
    for record in records:
        # In a table of one column, "" is how a row with a blank cell is written.
        if not (any(map(str.strip, record.cells)) or len(record.cells) == width == 1):
            blank.append((record.line, len(record.cells) > 1))
            continue
        if blank:
            yield from (Record(line, [""] * width * has_cells) for line, has_cells in blank)
            blank = []
        yield record


def _to_frame(records: list[Record], header: Header, name: str) -> pd.DataFrame:
    width = len(header.cells)
    _require_one_order(records, header, name)
    rows, faults = [record.cells for record in records], [""] * len(records)
    for position in [i for i, row in enumerate(rows) if len(row) != width or row == header.cells]:
        cells, faults[position] = _fitted(rows[position], header)
        rows[position] = (cells + [""] * width)[:width]
    if records[0].line == header.units_line:
        faults[0] = UNITS_LINE
    flat = pc.utf8_trim_whitespace(pa.array(rows, pa.list_(pa.large_string())).flatten())
    columns = {
        column: pd.array(flat.take(np.arange(position, len(flat), width)), dtype="str")
        for position, column in enumerate(column_names(header.cells))
    }
    return pd.DataFrame(columns, origin(name, [record.line for record in records], faults))


def _require_one_order(records: list[Record], header: Header, name: str) -> None:
    names = set(header.cells)
    for line, cells in (each for each in records if each.cells and each.cells[0] in names):
        if cells != header.cells and set(cells) == names and len(names) > 1:
            raise UserError(
                f"{name}, line {line}: the header comes again, in another order. Put the two tables"
                " in two files of one folder."
            )


def _fitted(cells: list[str], header: Header) -> tuple[list[str], str]:
    """Return the cells that can be trusted, and the row's fault, if it has one."""
    width = len(header.cells)
    if not cells:
        return [], EMPTY_LINE
    if cells[:width] == header.cells:
        return [], REPEATED_HEADER
    if len(cells) in header.widths and not count_filled(cells[width:]):
        return cells, ""
    # A lone cell is kept, since it may show the row to be a note.
    kept = cells if count_filled(cells) == 1 else []
    return kept, f"has {count(len(cells), 'cell')} where the header has {width}"
