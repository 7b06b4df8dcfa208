"""From the records under a header to frames of text cells, with every other line accounted for."""

import math
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairfit.tables.cells import Record, in_batches, origin
from fairfit.tables.header import Header, filled
from fairfit.tables.labels import column_names
from fairfit.tables.notes import BlankLines, FooterLines, Note, RepeatedHeaders
from fairfit.tables.numbers import is_number, parse_number, proven_mark
from fairfit.wording import count

_FOOT_LINES = 40
_SUMMARY = re.compile(
    r"\W*((grand|sub)\W?)?(totals?|totale?|totaal|sum|summe|gesamt|average|mean)\b.{0,20}", re.I
)


def body_frames(
    records: Iterator[Record], header: Header, name: str, notes: list[Note]
) -> Iterator[pd.DataFrame]:
    """Frames indexed by file, line and fault. A row of the wrong width has a fault and no cells."""
    width = len(header.cells)
    blank = repeated = 0
    for batch in _without_foot(in_batches(records, width), header, name, notes):
        # In a table of one column, "" is how a row with a blank cell is written.
        rows = [
            each
            for each in batch
            if any(map(str.strip, each.cells)) or len(each.cells) == width == 1
        ]
        kept = [record for record in rows if record.cells != header.cells]
        blank, repeated = blank + len(batch) - len(rows), repeated + len(rows) - len(kept)
        yield _frame(kept, header, name)
    if blank:
        notes.append(BlankLines(name, blank))
    if repeated:
        notes.append(RepeatedHeaders(name, repeated))


def _without_foot(
    batches: Iterator[list[Record]], header: Header, name: str, notes: list[Note]
) -> Iterator[list[Record]]:
    """The last rows of each batch wait for the next, so that a foot is never cut in two."""
    batch, whole = next(batches, []), True
    for following in batches:
        if ready := batch[: -2 * _FOOT_LINES]:
            yield ready
            whole = False
        batch = batch[len(ready) :] + following
    if foot := _foot(batch, header, whole):
        notes.append(FooterLines(name, sorted(foot)))
    yield [record for record in batch if record.line not in foot]


def _frame(records: list[Record], header: Header, name: str) -> pd.DataFrame:
    width = len(header.cells)
    rows, faults = [record.cells for record in records], [""] * len(records)
    for position in [i for i, cells in enumerate(rows) if len(cells) != width]:
        cells = rows[position]
        if len(cells) not in header.widths or filled(cells[width:]):
            faults[position] = f"has {count(len(cells), 'cell')} where the header has {width}"
            cells = []
        rows[position] = (cells + [""] * width)[:width]
    flat = pc.utf8_trim_whitespace(pa.array(rows, pa.list_(pa.large_string())).flatten())
    columns = {
        column: pd.array(flat.take(np.arange(position, len(flat), width)), dtype="str")
        for position, column in enumerate(column_names(header.cells))
    }
    return pd.DataFrame(columns, origin(name, [record.line for record in records], faults))


def _foot(batch: list[Record], header: Header, whole: bool) -> set[int]:
    """The lines of totals and notes at the end. `whole` says that the batch is the whole table."""
    rows = [i for i, record in enumerate(batch) if filled(record.cells)]
    foot: set[int] = set()
    while len(rows) > 1 and len(foot) < _FOOT_LINES:
        last = rows.pop()
        above = [batch[i].cells for i in rows]
        # Set off: a blank line above, in a table whose rows are not usually spaced.
        block = [i for i in rows[-_FOOT_LINES:] if i + 1 < last and not filled(batch[i + 1].cells)]
        set_off = 0 < len(block) <= 3 and all(
            2 * filled(batch[i].cells) <= max(len(header.cells), 2) for i in rows if i > block[-1]
        )
        cells = batch[last].cells
        if not (_is_note(cells, above, header, set_off) or _is_total(cells, above, whole)):
            break
        foot.add(batch[last].line)
    return foot


def _is_note(cells: list[str], above: list[list[str]], header: Header, set_off: bool) -> bool:
    width = len(header.cells)
    position, text = next((i, cell) for i, cell in enumerate(cells) if cell.strip())
    if width == 1 or is_number(text) or filled(cells) > max(width // 2, 1 + (len(cells) < width)):
        return False
    column = [row[position] for row in above[:200] if position < len(row) and filled(row) > 1]
    if not column or text in column:
        return False
    words = len(text.split())
    among_numbers = sum(map(is_number, column)) > 0.9 * len(column)
    longer = words > max(len(cell.split()) for cell in column)
    marked = bool(re.match(r"[*#†(©]|\w+( \w+)?:( |$)", text)) and len(column[0].split()) < 4
    alone = filled(cells) == 1 or len(cells) < width
    return set_off or (alone and (marked or longer or (among_numbers and words > 1)))


def _is_total(cells: list[str], above: list[list[str]], whole: bool) -> bool:
    label = next(cell.strip() for cell in cells if cell.strip())
    named = bool(_SUMMARY.fullmatch(label)) and not any(label in row for row in above[-1000:])
    numeric = [j for j, cell in enumerate(cells) if is_number(cell)][:30]
    if named and (filled(cells) < len(cells) or not whole):
        return bool(numeric)
    if not whole or len(above) < 3:
        return False
    matches = 0
    for position in numeric[: None if named else 3]:
        column = [row[position] for row in above if position < len(row)]
        mark = proven_mark([cells[position], *column[:200]]) or "point"
        found = parse_number(cells[position], mark)
        if not named and any(parse_number(cell, mark) >= found for cell in column):
            continue
        values = np.array([parse_number(cell, mark) for cell in column])
        total, present = float(np.nansum(values)), max(int(np.isfinite(values).sum()), 1)
        matches += math.isclose(found, total, rel_tol=1e-4) and (named or present > 4)
        matches += named and math.isclose(found, total / present, rel_tol=1e-2)
    return matches >= (1 if named or filled(cells) == 1 else 2)
