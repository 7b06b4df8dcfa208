"""Telling the rows that hold a case from blank ones, notes and the like."""

import re
from enum import IntEnum

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.tables.cells import EMPTY_LINE, REPEATED_HEADER, UNITS_LINE, Cells
from fairfit.tables.dates import is_date
from fairfit.tables.numbers import any_quantity, is_number

_NOTE_MARK = re.compile(r"[*#†(©]|\w+( \w+)?:( |$)")
_SAMPLE_ROWS = 200
_VALUE_SHARE = 0.9  # of a column's cells, for a word to be out of place in it
_PROSE_WORDS = 4


class Role(IntEnum):
    DATA = 0
    BLANK = 1
    HEADER = 2
    NOTE = 3
    TOTAL = 4
    MALFORMED = 5


def row_roles(cells: Cells) -> Array:
    """Return each row's role, from its cells alone. Totals take numbers, and are found later."""
    frame, (codes, faults) = cells.frame, cells.faults()
    by_fault = {
        "": Role.DATA,
        EMPTY_LINE: Role.BLANK,
        REPEATED_HEADER: Role.HEADER,
        UNITS_LINE: Role.NOTE,
    }
    roles: Array = np.array([by_fault.get(each, Role.MALFORMED) for each in faults], np.int8)[codes]
    sparse, columns = _sparse_rows(frame)
    roles[sparse[(columns < 0) & (roles[sparse] == Role.DATA)]] = Role.BLANK
    for position in np.unique(columns[columns >= 0]) if frame.shape[1] > 1 else ():
        if isinstance((column := frame.iloc[:, position]).dtype, pd.StringDtype):
            rows = sparse[columns == position]
            others = column.iloc[np.setdiff1d(np.arange(len(frame)), sparse)[:_SAMPLE_ROWS]]
            is_short = roles[rows] == Role.MALFORMED
            roles[rows[_are_notes(column.iloc[rows], others, is_short)]] = Role.NOTE
    return roles


def is_filled(column: pd.Series) -> Array:
    if isinstance(column.dtype, pd.StringDtype):
        return np.asarray(column.array.fillna("") != "", bool)
    return ~np.asarray(column.array.isna())


def _sparse_rows(frame: pd.DataFrame) -> tuple[Array, Array]:
    """Return the rows with one filled cell at most, and that cell's column, or -1."""
    rows, columns = np.arange(len(frame)), np.full(len(frame), -1)
    for position in range(frame.shape[1]):
        if not len(rows):  # as a rule, after two columns
            break
        filled = is_filled(frame.iloc[:, position])[rows]
        still_sparse = ~filled | (columns < 0)
        rows, columns = rows[still_sparse], np.where(filled, position, columns)[still_sparse]
    return rows, columns


def _are_notes(texts: pd.Series, others: pd.Series, is_short: Array) -> Array:
    """Return which of these cells, each alone in its row, cannot be a value of their column."""
    usual = [cell for cell in others.dropna() if cell]
    n_values = sum(bool(any_quantity(cell)) or is_date(cell) for cell in usual)
    holds_values = bool(usual) and n_values >= _VALUE_SHARE * len(usual)
    n_words = [len(cell.split()) for cell in usual]
    holds_labels = bool(usual and np.median(n_words) < _PROSE_WORDS)
    too_many_words = max([_PROSE_WORDS, *(2 * n for n in n_words)])

    def is_note(text: str, is_short: bool) -> bool:
        words = len(text.split())
        if text in usual or is_number(text) or is_date(text):
            return False
        if holds_values:
            return words > 1 and any_quantity(text) is None
        is_remark = bool(_NOTE_MARK.match(text)) or words >= too_many_words
        return words > 1 and (is_short or (holds_labels and is_remark))

    return np.array(list(map(is_note, texts, is_short, strict=True)), bool)
