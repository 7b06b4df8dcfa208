"""Finding the rows that are totals or subtotals, by the proof that they sum other rows."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairfit.arrays import Array
from fairfit.tables.cells import Cells
from fairfit.tables.profiles import as_floats
from fairfit.tables.rows import is_filled
from fairfit.tables.schema import Column

_SUM_WORDS = (
    r"(grand|sub)?-?totals?|totale|totaal|totalt|sum|summe|suma|somme|(ins)?gesamt\w*|zwischensumme"
    "|ergebnis|razem|all|overall"
)
_SUM_LABEL = rf"(?i)^.{{0,40}}(\b({_SUM_WORDS})\b|итого|всего|合计|合計|小计|小計|总计).{{0,30}}$"
_MEAN_WORDS = "average|avg|mean|mittelwert|durchschnitt|moyenne|promedio"
_MEAN_LABEL = rf"(?i)^\W*({_MEAN_WORDS})(\W*| (of|value|all)\b.{{0,20}})$"
_LABEL_COLUMNS = 4
_SUMMED_COLUMNS = 12
_SUM_TOLERANCE = 1e-4  # the cells may be rounded
_MEAN_TOLERANCE = 1e-2
_LONG_RUN = 5  # fewer values can add up to a row by chance
_VERY_LONG_RUN = 20
_STALE_TOLERANCE = 0.15
_MAJORITY = 0.5
_MAX_LAST_ROWS = 5
_MIN_ROWS = 3


def label_columns(cells: pd.DataFrame, columns: Mapping[str, Column]) -> list[str]:
    """Return the columns in which a total would have its label: the first few that hold text."""
    names = (
        name
        for position, (name, dtype) in enumerate(cells.dtypes.items())
        if isinstance(dtype, pd.StringDtype)
        and (position == 0 or name not in columns or columns[name].kind in ("category", "date"))
    )
    return list(islice(names, _LABEL_COLUMNS))


def labelled_as_total(labels: pd.Series) -> Array:
    return _matching(labels, f"{_SUM_LABEL}|{_MEAN_LABEL}")


def _matching(labels: pd.Series, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(pa.array(labels.array), pattern).fill_null(False))


def find_totals(cells: Cells, table: pd.DataFrame, columns: Mapping[str, Column]) -> Array:
    """Return which rows are proved to be totals. `table` holds the cells, typed."""
    found = np.zeros(len(table), bool)
    numeric = [name for name in table if columns[name].kind == "number"][-_SUMMED_COLUMNS:]
    if not numeric or len(table) < _MIN_ROWS:
        return found
    numbers = np.nan_to_num(np.array([as_floats(table[name]) for name in numeric]).T, copy=False)
    labels, (codes, _) = cells.frame[label_columns(cells.frame, columns)], cells.files()
    starts = [0, *np.flatnonzero(np.diff(codes)) + 1]
    for rows in map(slice, starts, [*starts[1:], len(table)], strict=True):
        found[rows] = _totals_in_file(numbers[rows], labels.iloc[rows])
    return found


def _totals_in_file(numbers: Array, labels: pd.DataFrame) -> Array:
    found = np.zeros(len(numbers), bool)
    named = np.zeros(len(numbers), bool)
    for _, column in labels.items():
        named |= (own := _matching(column, _SUM_LABEL))
        rows = np.flatnonzero(own & ~found)
        proved = pd.Series(_proved(numbers, rows, found, is_labelled=True))
        # Where most rows called Total are not sums, it is a name, and any sum is by chance.
        mostly = proved.groupby(column.iloc[rows].to_numpy()).transform("mean") > _MAJORITY
        found[rows[proved & mostly]] = True
    for _, column in labels.items():
        rows = np.flatnonzero(~is_filled(column) & ~found)
        unlabelled = _proved(numbers, rows, found, is_labelled=False)
        if unlabelled.sum() > _MAJORITY * len(rows):
            found[rows[unlabelled]] = True
    for row in _end_rows(found):
        is_mean = any(_is_only_label(column, row, _MEAN_LABEL) for _, column in labels.items())
        if is_mean and _is_mean(numbers[row], numbers[:row][~found[:row] & ~named[:row]]):
            found[row] = True
        elif not found[row]:
            found[row] = _proved(numbers, np.array([row]), found, is_labelled=False)[0]
    return found


def _end_rows(found: Array) -> Iterator[int]:
    """Yield the last rows for as long as each turns out to be a total, and then the first row."""
    for row in range(len(found) - 1, max(len(found) - 1 - _MAX_LAST_ROWS, 0), -1):
        yield row
        if not found[row]:
            break
    yield 0


def _is_only_label(column: pd.Series, row: int, pattern: str) -> bool:
    return bool(
        _matching(column.iloc[[row]], pattern)[0] and (column == column.iloc[row]).sum() == 1
    )


def _is_mean(row: Array, above: Array) -> bool:
    if len(above) < _MIN_ROWS or not row.any():
        return False
    means = [above.mean(axis=0), above.sum(axis=0) / np.maximum((above != 0).sum(axis=0), 1)]
    return bool((np.isclose(row, means, _MEAN_TOLERANCE).any(axis=0) | (row == 0)).all())


def _proved(numbers: Array, rows: Array, totals: Array, is_labelled: bool) -> Array:
    """Return which of the rows sum the run before them, the run after them, or all others.

    A run reaches to the next of these rows that is not yet proved, so nested totals come in turn.
    """
    proved = np.zeros(len(rows), bool)
    if not len(rows):
        return proved
    is_part = ~totals
    is_part[rows] = False
    # The sum and the count of the values between each two of the rows, and beyond the ends.
    bounds, values = np.append(0, rows), numbers[rows]
    parts = (np.where(is_part, column, 0) for column in numbers.T)
    runs = np.stack([np.add.reduceat([each, each != 0], bounds, axis=1) for each in parts], axis=2)
    upto = np.cumsum(runs, axis=1)
    while len(left := np.flatnonzero(~proved)):
        marks = np.concatenate([np.zeros_like(upto[:, :1]), upto[:, left], upto[:, -1:]], axis=1)
        between = np.diff(marks, axis=1)
        spans = between[:, :-1], between[:, 1:], upto[:, left], upto[:, -1:]
        allow_one = is_labelled and bool(proved.any())
        found = np.any(
            [_sums(values[left], each, is_labelled, allow_one) for each in spans], axis=0
        )
        if not found.any():
            break
        proved[left[found]] = True
    if is_labelled and proved.any():  # the subtotal of a single row
        proved |= _sums(values, runs[:, :-1], is_labelled, allow_one=True)
    return proved


def _sums(values: Array, runs: Array, is_labelled: bool, allow_one: bool) -> Array:
    """Return which rows of `values` equal their run's sum, beyond chance for its count."""
    sums, counts = runs
    equal = np.isclose(values, sums, _SUM_TOLERANCE, 0) & (values != 0)
    n_filled, n_long = (values != 0).sum(axis=1), (equal & (counts >= _LONG_RUN)).sum(axis=1)
    if not is_labelled:
        is_alone = (n_filled == 1) & (equal & (counts >= 2 * _LONG_RUN)).any(axis=1)
        return np.asarray((n_long > 1) | is_alone)
    n_equal = (equal & (counts >= (1 if allow_one else 2))).sum(axis=1)
    # No case is near the sum of so many, so this is a total from before a row was changed.
    near = np.isclose(values, sums, _STALE_TOLERANCE, 0) & (counts >= _VERY_LONG_RUN)
    is_stale = near.sum(axis=1) > _MAJORITY * n_filled
    return np.asarray(is_stale | (n_long > 0) | ((n_equal > 0) & (n_equal >= _MAJORITY * n_filled)))
