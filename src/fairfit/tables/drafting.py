"""Working out each column's kind, and noting what its values look like."""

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

MOST_LEVELS = 50
# Leading zeros, a plus and ten digits, or more digits than a float holds: a code, not an amount.
_CODE = r"""^(="|')?(0\d+|\+\d{10,}|\d{16,})"?$"""
_DTYPE_KINDS: dict[str, Kind] = {"b": "boolean", "M": "date", "f": "number"}


def typed_table(
    cells: Cells, reading: Reading, settled: Mapping[str, Column] | None = None
) -> tuple[pd.DataFrame, dict[str, Column], list[BadCell]]:
    """The typed table, its columns and its bad cells. Columns not in `settled` are guessed."""
    settled = settled or {}
    guessed = {name: settled.get(name) or guess_column(text) for name, text in cells.frame.items()}
    columns = with_formats(cells, guessed, reading)
    table, bad = parse_cells(cells.frame, columns)
    return table, columns, bad


def guess_column(cells: pd.Series) -> Column:
    if cells.dtype.kind in "iu":
        return Column(kind="number" if cells.abs().fillna(0).max() < 10**15 else "category")
    if cells.dtype.kind in _DTYPE_KINDS:
        return Column(kind=_DTYPE_KINDS[cells.dtype.kind])
    cells = cells.reset_index(drop=True).dropna()
    cells = cells[cells != ""]
    if cells.empty:
        return Column(kind="category")
    sample = cells.iloc[sample_rows(len(cells), 20_000)]
    codes = sample.str.match(_CODE)
    plain = sample.str.match(PLAIN)
    if codes.any() and not sample[plain].str.contains(".", regex=False).any():
        return Column(kind="category")
    rest = sample[~plain].value_counts().head(2000)
    rest = rest[[fold(text) not in MISSING for text in rest.index]]
    if not plain.any() and rest.empty:
        return Column(kind="category")
    if not plain.any() and all(fold(text) in TRUE_FALSE for text in rest.index):
        return Column(kind="boolean")

    numeric = np.array([is_number(tidy(text).strip('="')) for text in rest.index], bool)
    variety = sample[plain].nunique() + numeric.sum()
    words = _stray_words(rest[~numeric], plain.sum() + rest[numeric].sum(), variety)
    if words is not None:
        return Column(kind="number", missing=words)
    dated = np.array([is_date(tidy(text)) for text in rest.index], bool)
    words = _stray_words(rest[~dated], rest[dated].sum(), dated.sum())
    if words is not None and plain.sum() <= 0.1 * len(sample):
        return Column(kind="date", missing=words)
    return Column(kind="text" if _is_prose(sample) else "category")


def _stray_words(misfits: pd.Series, fits: int, variety: int) -> list[str] | None:
    """Words that stand for a missing value; None where the misfits show it to be another kind."""
    share = misfits.sum() / max(misfits.sum() + fits, 1)
    if not fits:
        return None
    coded = any(re.search(r"^[A-Za-z]+\W?\d|^\d+[A-Zab]$", text) for text in misfits.index)
    if coded and misfits.max() > 2:
        return None
    if share <= 0.01:
        return []
    if variety <= min(20, fits / 2) or fits < 4:
        return None
    words = misfits[[not re.search(r"\d", text) for text in misfits.index]]
    words = words[words > 1]
    if (
        len(words) <= 3
        and misfits.sum() - words.sum() <= 0.01 * fits
        and share <= 0.8 * (variety > 20)
    ):
        return sorted(words.index)
    return [] if (share <= 0.1 or misfits.sum() == 1) and not coded else None


def _is_prose(sample: pd.Series) -> bool:
    if re.fullmatch(r"(row|full|customer|patient|passenger)?names?", name_key(str(sample.name))):
        return False
    distinct = sample.drop_duplicates()
    texts = distinct.head(500).tolist()
    # Chinese and Japanese have no spaces, so two of their characters count as a word.
    words = np.mean([len(re.findall(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}", text)) for text in texts])
    varied = len(distinct) > 0.5 * len(sample)
    return bool(words >= 3 if varied else words >= 5 and len(distinct) > MOST_LEVELS)


def with_seen(column: Column, values: pd.Series) -> Column:
    values = values.reset_index(drop=True)
    present = values.dropna()
    seen: dict[str, object] = {"blank": round(1 - len(present) / len(values), 4)}
    if len(present) and column.kind in ("number", "date"):
        seen["range"] = (as_label(present.min()), as_label(present.max()))
    if column.kind == "number":
        sizes = present[present != 0].abs()
        whole = len(sizes) > 0 and all_whole(sizes)
        grows = whole and sizes.is_unique
        counter = grows and (sizes.is_monotonic_increasing or np.ptp(sizes) < 3 * len(sizes))
        counter = counter or "id" in name_words(str(values.name))
        if len(sizes) >= 20 and sizes.nunique() >= 10 and not (counter and whole):
            seen["sizes"] = [float(f"{size:.3g}") for size in sizes.quantile([0.05, 0.5, 0.95])]
    # Values that hardly repeat are rows' own, such as names, and the schema goes into git.
    if column.kind == "category" and present.nunique() <= min(MOST_LEVELS, len(present) / 2):
        seen["levels"] = sorted(commonest_spellings(present))
    return column.model_copy(update={"seen": Seen.model_validate(seen)})


def spike(values: pd.Series) -> float | None:
    """A value that repeats far from all others, as -200 and 999 do when they mean missing."""
    counts = values.reset_index(drop=True).value_counts().sort_index()
    if len(counts) < 10:
        return None
    for end, others in ((0, counts.iloc[1:]), (-1, counts.iloc[:-1])):
        value, times = float(counts.index[end]), counts.iloc[end]
        gap = np.abs(others.index.to_numpy(float) - value).min()
        spread = others.index[-1] - others.index[0]
        against_the_sign = value < 0 <= others.index[0] and times > 0.01 * counts.sum()
        far = gap > spread or against_the_sign or (value < 0 and gap > 20 * spread / len(others))
        if value != 0 and times >= max(3, 0.002 * counts.sum()) and far:
            return value
    return None
