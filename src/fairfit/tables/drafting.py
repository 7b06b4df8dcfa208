"""Inferring each column's kind, and summarizing its values for the schema."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairfit.arrays import all_whole, sample_rows
from fairfit.config.params import Reading
from fairfit.tables.cells import Cells
from fairfit.tables.conventions import with_formats
from fairfit.tables.dates import is_date
from fairfit.tables.labels import (
    TRUE_FALSE,
    as_label,
    commonest_spellings,
    fold,
    name_key,
    name_words,
    tidy,
)
from fairfit.tables.numbers import MISSING, PLAIN, is_number
from fairfit.tables.parsing import BadCell, parse_cells
from fairfit.tables.schema import Column, Kind, Seen

MAX_LEVELS = 50
# Leading zeros, a plus and ten digits, or more digits than a float holds: a code, not an amount.
_CODE = r"""^(="|')?(0\d+|\+\d{10,}|\d{16,})"?$"""
_DTYPE_KINDS: dict[str, Kind] = {"b": "boolean", "M": "date", "f": "number"}

_SAMPLE_ROWS = 20_000
_SAMPLE_VALUES = 2000
_SAMPLE_TEXTS = 500
_MIN_CODE = 10**15  # an integer this large is a code, as in _CODE

# Numbers or dates, where some cells do not parse
_NEGLIGIBLE_SHARE = 0.01
_MAX_ERROR_SHARE = 0.1
_MAX_TYPO_REPEATS = 2  # a value such as 12A that occurs more often is a code
_MIN_PARSED = 4
_FEW_VALUES = 20  # this few distinct numbers, mixed with words, are a category
_MAX_MARKERS = 3  # distinct words that may mean "missing"
_MAX_MARKER_SHARE = 0.8

# Text or category
_VARIED_SHARE = 0.5  # distinct values per row
_MIN_WORDS = 3  # per value, on average
_MIN_WORDS_IF_REPEATED = 5

# Magnitudes and spikes
_MIN_CONTINUOUS_VALUES = 10
_MIN_SIZE_ROWS = 20
_MAX_COUNTER_STEP = 3  # unique integers closer than this on average are row numbers
_MIN_SPIKE_ROWS = 3
_MIN_SPIKE_SHARE = 0.002
_NEGATIVE_SHARE = 0.01  # of rows; a column's only negative value is a spike above this
_SPIKE_GAP = 20  # in mean gaps between the other values


def typed_table(
    cells: Cells, reading: Reading, settled: Mapping[str, Column] | None = None
) -> tuple[pd.DataFrame, dict[str, Column], list[BadCell]]:
    """Return the typed table, its columns and its bad cells, inferring those not `settled`."""
    settled = settled or {}
    guessed = {name: settled.get(name) or guess_column(text) for name, text in cells.frame.items()}
    columns = with_formats(cells, guessed, reading)
    table, bad = parse_cells(cells.frame, columns)
    return table, columns, bad


def guess_column(cells: pd.Series) -> Column:
    """Return the column's inferred kind, with any words that mean a missing value."""
    if cells.dtype.kind in "iu":
        return Column(kind="number" if cells.abs().fillna(0).max() < _MIN_CODE else "category")
    if cells.dtype.kind in _DTYPE_KINDS:
        return Column(kind=_DTYPE_KINDS[cells.dtype.kind])
    cells = cells.reset_index(drop=True).dropna()
    cells = cells[cells != ""]
    if cells.empty:
        return Column(kind="category")
    sample = cells.iloc[sample_rows(len(cells), _SAMPLE_ROWS)]
    codes = sample.str.match(_CODE)
    plain = sample.str.match(PLAIN)
    if codes.any() and not sample[plain].str.contains(".", regex=False).any():
        return Column(kind="category")
    rest = sample[~plain].value_counts().head(_SAMPLE_VALUES)
    rest = rest[[fold(text) not in MISSING for text in rest.index]]
    if not plain.any() and rest.empty:
        return Column(kind="category")
    if not plain.any() and all(fold(text) in TRUE_FALSE for text in rest.index):
        return Column(kind="boolean")

    numeric = np.array([is_number(tidy(text).strip('="')) for text in rest.index], bool)
    n_unique = sample[plain].nunique() + numeric.sum()
    words = _missing_markers(rest[~numeric], plain.sum() + rest[numeric].sum(), n_unique)
    if words is not None:
        return Column(kind="number", missing=words)
    dated = np.array([is_date(tidy(text)) for text in rest.index], bool)
    words = _missing_markers(rest[~dated], rest[dated].sum(), dated.sum())
    if words is not None and plain.sum() <= _MAX_ERROR_SHARE * len(sample):
        return Column(kind="date", missing=words)
    return Column(kind="text" if _is_prose(sample) else "category")


def _missing_markers(unparsed: pd.Series, n_parsed: int, n_unique: int) -> list[str] | None:
    """Return the words that mean a missing value, or None if the column is of another kind.

    `unparsed` holds the value counts of the cells that do not parse as this kind.
    `n_unique` is the number of distinct values among those that do.
    """
    share = unparsed.sum() / max(unparsed.sum() + n_parsed, 1)
    if not n_parsed:
        return None
    coded = any(re.search(r"^[A-Za-z]+\W?\d|^\d+[A-Zab]$", text) for text in unparsed.index)
    if coded and unparsed.max() > _MAX_TYPO_REPEATS:
        return None
    if share <= _NEGLIGIBLE_SHARE:
        return []
    if n_unique <= min(_FEW_VALUES, n_parsed / 2) or n_parsed < _MIN_PARSED:
        return None
    words = unparsed[[not re.search(r"\d", text) for text in unparsed.index]]
    words = words[words > 1]
    if (
        len(words) <= _MAX_MARKERS
        and unparsed.sum() - words.sum() <= _NEGLIGIBLE_SHARE * n_parsed
        and share <= _MAX_MARKER_SHARE
        and n_unique > _FEW_VALUES
    ):
        return sorted(words.index)
    return [] if (share <= _MAX_ERROR_SHARE or unparsed.sum() == 1) and not coded else None


def _is_prose(sample: pd.Series) -> bool:
    """Return whether the values are free text and not labels or names."""
    if re.fullmatch(r"(row|full|customer|patient|passenger)?names?", name_key(str(sample.name))):
        return False
    distinct = sample.drop_duplicates()
    texts = distinct.head(_SAMPLE_TEXTS).tolist()
    # Chinese and Japanese have no spaces, so two of their characters count as a word.
    words = np.mean([len(re.findall(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}", text)) for text in texts])
    varied = len(distinct) > _VARIED_SHARE * len(sample)
    if varied:
        return bool(words >= _MIN_WORDS)
    return bool(words >= _MIN_WORDS_IF_REPEATED and len(distinct) > MAX_LEVELS)


def with_seen(column: Column, values: pd.Series) -> Column:
    """Return the column with `seen` set: its missing share, range, magnitudes and levels."""
    values = values.reset_index(drop=True)
    present = values.dropna()
    seen: dict[str, object] = {"blank": round(1 - len(present) / len(values), 4)}
    if len(present) and column.kind in ("number", "date"):
        seen["range"] = (as_label(present.min()), as_label(present.max()))
    if column.kind == "number":
        sizes = present[present != 0].abs()
        whole = len(sizes) > 0 and all_whole(sizes)
        unique_ints = whole and sizes.is_unique
        counter = unique_ints and (
            sizes.is_monotonic_increasing or np.ptp(sizes) < _MAX_COUNTER_STEP * len(sizes)
        )
        counter = counter or "id" in name_words(str(values.name))
        enough = len(sizes) >= _MIN_SIZE_ROWS and sizes.nunique() >= _MIN_CONTINUOUS_VALUES
        if enough and not (counter and whole):
            seen["sizes"] = [float(f"{size:.3g}") for size in sizes.quantile([0.05, 0.5, 0.95])]
    # Values that rarely repeat may be personal, such as names, and the schema goes into git.
    if column.kind == "category" and present.nunique() <= min(MAX_LEVELS, len(present) / 2):
        seen["levels"] = sorted(commonest_spellings(present))
    return column.model_copy(update={"seen": Seen.model_validate(seen)})


def spike(values: pd.Series) -> float | None:
    """Return a repeated extreme value, such as -200 or 999, that may mean missing; or None."""
    counts = values.reset_index(drop=True).value_counts().sort_index()
    if len(counts) < _MIN_CONTINUOUS_VALUES:
        return None
    for end, others in ((0, counts.iloc[1:]), (-1, counts.iloc[:-1])):
        value, times = float(counts.index[end]), counts.iloc[end]
        gap = np.abs(others.index.to_numpy(float) - value).min()
        spread = others.index[-1] - others.index[0]
        only_negative = value < 0 <= others.index[0] and times > _NEGATIVE_SHARE * counts.sum()
        far_below = value < 0 and gap > _SPIKE_GAP * spread / len(others)
        far = gap > spread or only_negative or far_below
        if value != 0 and times >= max(_MIN_SPIKE_ROWS, _MIN_SPIKE_SHARE * counts.sum()) and far:
            return value
    return None
