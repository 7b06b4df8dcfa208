"""Turning the records under a header into frames of text cells, without totals or footnotes."""

import math
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairfit.tables.cells import Record, in_batches, origin
from fairfit.tables.header import Header, count_filled
from fairfit.tables.labels import column_names
from fairfit.tables.notes import BlankLines, FooterLines, Note, RepeatedHeaders
from fairfit.tables.numbers import infer_decimal_mark, is_number, parse_number
from fairfit.wording import count

_FOOTNOTE_MARK = re.compile(r"[*#†(©]|\w+( \w+)?:( |$)")
_TOTAL_LABEL = re.compile(
    r"\W*((grand|sub)\W?)?(totals?|totale?|totaal|sum|summe|gesamt|average|mean)\b.{0,20}", re.I
)

_MAX_FOOTER_LINES = 40
_MAX_GAPS = 3  # with more blank lines near the end, they are just spacing
_NUMERIC_SHARE = 0.9  # of a column's cells, for it to count as numeric
_PROSE_WORDS = 4  # in a column of prose, "Note: ..." may be an ordinary cell
_MIN_ROWS_ABOVE_TOTAL = 3
_MIN_SUMMED_VALUES = 5  # fewer can add up to an unlabelled row by chance
_SUM_TOLERANCE = 1e-4
_MEAN_TOLERANCE = 1e-2
_SAMPLE_ROWS = 200
_LABEL_SEARCH_ROWS = 1000  # a label that also occurs in these last rows is data
_TOTAL_COLUMNS = 30  # how many columns to add up
_UNLABELLED_TOTAL_COLUMNS = 3


def body_frames(
    records: Iterator[Record], header: Header, name: str, notes: list[Note]
) -> Iterator[pd.DataFrame]:
    """Yield frames indexed by file, line and fault, and add what was skipped to `notes`.

    A row of the wrong width has a fault and blank cells.
    """
    width = len(header.cells)
    blank = repeated = 0
    for batch in _drop_footer(in_batches(records, width), header, name, notes):
        # In a table of one column, "" is how a row with a blank cell is written.
        rows = [
            each
            for each in batch
            if any(map(str.strip, each.cells)) or len(each.cells) == width == 1
        ]
        kept = [record for record in rows if record.cells != header.cells]
        blank, repeated = blank + len(batch) - len(rows), repeated + len(rows) - len(kept)
        yield _to_frame(kept, header, name)
    if blank:
        notes.append(BlankLines(name, blank))
    if repeated:
        notes.append(RepeatedHeaders(name, repeated))


def _drop_footer(
    batches: Iterator[list[Record]], header: Header, name: str, notes: list[Note]
) -> Iterator[list[Record]]:
    """Yield the batches without the footer, holding rows back so that it is never split."""
    batch, complete = next(batches, []), True
    for following in batches:
        if ready := batch[: -2 * _MAX_FOOTER_LINES]:
            yield ready
            complete = False
        batch = batch[len(ready) :] + following
    if footer := _footer_lines(batch, header, complete):
        notes.append(FooterLines(name, sorted(footer)))
    yield [record for record in batch if record.line not in footer]


def _to_frame(records: list[Record], header: Header, name: str) -> pd.DataFrame:
    width = len(header.cells)
    rows, faults = [record.cells for record in records], [""] * len(records)
    for position in [i for i, cells in enumerate(rows) if len(cells) != width]:
        cells = rows[position]
        if len(cells) not in header.widths or count_filled(cells[width:]):
            faults[position] = f"has {count(len(cells), 'cell')} where the header has {width}"
            cells = []
        rows[position] = (cells + [""] * width)[:width]
    flat = pc.utf8_trim_whitespace(pa.array(rows, pa.list_(pa.large_string())).flatten())
    columns = {
        column: pd.array(flat.take(np.arange(position, len(flat), width)), dtype="str")
        for position, column in enumerate(column_names(header.cells))
    }
    return pd.DataFrame(columns, origin(name, [record.line for record in records], faults))


def _footer_lines(batch: list[Record], header: Header, complete: bool) -> set[int]:
    """Return the line numbers of the totals and footnotes at the end of the last batch.

    `complete` says that the batch is the entire table, so that its columns can be summed.
    """
    rows = [i for i, record in enumerate(batch) if count_filled(record.cells)]
    footer: set[int] = set()
    while len(rows) > 1 and len(footer) < _MAX_FOOTER_LINES:
        last = rows.pop()
        above = [batch[i].cells for i in rows]
        # A blank line marks a footer only if the table's rows are not usually spaced.
        gaps = [
            i
            for i in rows[-_MAX_FOOTER_LINES:]
            if i + 1 < last and not count_filled(batch[i + 1].cells)
        ]
        after_gap = 0 < len(gaps) <= _MAX_GAPS and all(
            2 * count_filled(batch[i].cells) <= max(len(header.cells), 2)
            for i in rows
            if i > gaps[-1]
        )
        cells = batch[last].cells
        if not (_is_footnote(cells, above, header, after_gap) or _is_total(cells, above, complete)):
            break
        footer.add(batch[last].line)
    return footer


def _is_footnote(cells: list[str], above: list[list[str]], header: Header, after_gap: bool) -> bool:
    """Return whether the row is a remark, unlike the cells above it."""
    width = len(header.cells)
    position, text = next((i, cell) for i, cell in enumerate(cells) if cell.strip())
    sparse = count_filled(cells) <= max(width // 2, 1 + (len(cells) < width))
    if width == 1 or is_number(text) or not sparse:
        return False
    column = [
        row[position]
        for row in above[:_SAMPLE_ROWS]
        if position < len(row) and count_filled(row) > 1
    ]
    if not column or text in column:
        return False
    words = len(text.split())
    among_numbers = sum(map(is_number, column)) > _NUMERIC_SHARE * len(column)
    longer = words > max(len(cell.split()) for cell in column)
    marked = bool(_FOOTNOTE_MARK.match(text)) and len(column[0].split()) < _PROSE_WORDS
    alone = count_filled(cells) == 1 or len(cells) < width
    return after_gap or (alone and (marked or longer or (among_numbers and words > 1)))


def _is_total(cells: list[str], above: list[list[str]], complete: bool) -> bool:
    """Return whether the row holds the sums or means of the rows above it."""
    label = next(cell.strip() for cell in cells if cell.strip())
    recent = above[-_LABEL_SEARCH_ROWS:]
    labelled = bool(_TOTAL_LABEL.fullmatch(label)) and not any(label in row for row in recent)
    numeric = [j for j, cell in enumerate(cells) if is_number(cell)][:_TOTAL_COLUMNS]
    if labelled and (count_filled(cells) < len(cells) or not complete):
        return bool(numeric)
    if not complete or len(above) < _MIN_ROWS_ABOVE_TOTAL:
        return False
    matches = 0
    for position in numeric[: None if labelled else _UNLABELLED_TOTAL_COLUMNS]:
        column = [row[position] for row in above if position < len(row)]
        mark = infer_decimal_mark([cells[position], *column[:_SAMPLE_ROWS]]) or "point"
        found = parse_number(cells[position], mark)
        if not labelled and any(parse_number(cell, mark) >= found for cell in column):
            continue
        values = np.array([parse_number(cell, mark) for cell in column])
        total, present = float(np.nansum(values)), max(int(np.isfinite(values).sum()), 1)
        is_sum = math.isclose(found, total, rel_tol=_SUM_TOLERANCE)
        matches += is_sum and (labelled or present >= _MIN_SUMMED_VALUES)
        matches += labelled and math.isclose(found, total / present, rel_tol=_MEAN_TOLERANCE)
    return matches >= (1 if labelled or count_filled(cells) == 1 else 2)
