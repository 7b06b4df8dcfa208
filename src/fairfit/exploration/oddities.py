"""What looks wrong in a column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.tables.labels import as_label, fold
from fairfit.tables.numbers import MISSING
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Kind
from fairfit.tables.seen import spike

_MOSTLY = 0.5
_CODE = re.compile(r"-?9{2,}[789]?|-[19]|-?(8{3,}|7{3,})")
_MIN_CODE_EXCESS = 5  # times the rows that the values around it have
_NEIGHBOURS = 5  # on each side
_MIN_CONTINUOUS_VALUES = 20
_MIN_ZERO_SHARE = 0.002
_MIN_ZERO_GAP = 0.05  # from 0 to the low values, as a share of the median
_UNIT_FACTOR = 20
_RARE_SHARE = 0.01
_MAX_STRAY_SHARE = 0.05
_OUTLIER_WIDTHS = 5  # beyond the middle 98%, in widths of that


@dataclass(frozen=True)
class Oddity:
    column: str
    kind: Literal[
        "empty",
        "constant",
        "mostly blank",
        "code",
        "zeros",
        "negative",
        "outliers",
        "two scales",
        "placeholder",
    ]
    n_rows: int
    value: float | str = ""


def oddities(values: pd.Series, kind: Kind) -> Iterator[Oddity]:
    name, present = str(values.name), values.dropna()
    if present.empty:
        yield Oddity(name, "empty", len(values))
        return
    if len(present) < _MOSTLY * len(values):
        yield Oddity(name, "mostly blank", len(values) - len(present))
    counts = pd.Series(
        as_floats(present) if kind in ("number", "date") else present.array
    ).value_counts()
    if len(counts) == 1 and len(present) == len(values):
        yield Oddity(name, "constant", len(values))
    elif kind in ("number", "date"):
        yield from _among_numbers(name, counts.sort_index(), kind == "date")
    elif kind == "category":
        for level, n_rows in counts.head(1000).items():
            if fold(level) in MISSING - {"none", "nil"}:
                yield Oddity(name, "placeholder", n_rows, level)


def _among_numbers(name: str, counts: pd.Series, is_date: bool) -> Iterator[Oddity]:
    """`counts` has the rows of each value, in order."""
    floats = counts.index.to_numpy().repeat(counts.to_numpy())
    codes = {spike(pd.Series(floats))} | (set() if is_date else set(_codes(counts)))
    for code in sorted(each for each in codes if each is not None):
        yield Oddity(name, "code", int(counts[code]), code)
        floats = floats[floats != code]
    if len(distinct := np.unique(nonzero := floats[floats != 0])) < 3:
        return
    is_continuous, n_zeros = len(distinct) >= _MIN_CONTINUOUS_VALUES, len(floats) - len(nonzero)
    low, middle, high = np.quantile(nonzero, [0.01, 0.5, 0.99])
    nearest = low if middle > 0 else -high
    is_apart = is_continuous and abs(middle) * _MIN_ZERO_GAP < nearest != 1
    if is_apart and n_zeros >= max(MIN_ROWS_IN_GIT, _MIN_ZERO_SHARE * len(floats)):
        yield Oddity(name, "code" if is_date else "zeros", n_zeros, 0)
    elif is_apart:
        nonzero = floats  # a few zeros are outliers like any other
    if not is_date and _has_stray_negatives(floats):
        yield Oddity(name, "negative", int((floats < 0).sum()), floats.min())
    distances = np.maximum(low - nonzero, nonzero - high)
    is_far = is_continuous & (distances > _OUTLIER_WIDTHS * (high - low or np.inf))
    if (is_far := is_far | _beyond_a_gap(nonzero) | _beyond_a_gap(-nonzero[::-1])[::-1]).any():
        yield Oddity(name, "outliers", int(is_far.sum()), nonzero[distances.argmax()])
    elif is_continuous and (at := _unit_gap(positive := nonzero[nonzero > 0])):
        yield Oddity(name, "two scales", at, positive[at - 1])


def _unit_gap(ordered: Array) -> int:
    """Return where the values jump by a large factor between two crowds, or 0."""
    least = max(MIN_ROWS_IN_GIT, int(_RARE_SHARE * len(ordered)))
    jumps = np.flatnonzero(ordered[1:] > _UNIT_FACTOR * ordered[:-1]) + 1
    return next((int(at) for at in jumps if least <= at <= len(ordered) - least), 0)


def _has_stray_negatives(floats: Array) -> bool:
    """Return whether there are very few, or few and no nearer to zero than the positives are."""
    negative, positive = floats[floats < 0], floats[floats > 0]
    if not 0 < len(negative) <= _MAX_STRAY_SHARE * len(positive):
        return False
    is_rare = len(negative) <= _RARE_SHARE * len(positive)
    return bool(is_rare or -np.median(negative) > np.quantile(positive, 0.25))


def _beyond_a_gap(ordered: Array) -> Array:
    """Return the few highest values, if a gap much wider than all the others' range parts them."""
    ranges = ordered[:-1] - ordered[0]
    is_gap = (np.diff(ordered) > _OUTLIER_WIDTHS * ranges) & (ranges > 0)
    is_gap[: int((1 - _MAX_STRAY_SHARE) * len(is_gap))] = False
    return np.append(False, np.logical_or.accumulate(is_gap))


def _codes(counts: pd.Series) -> Iterator[float]:
    """Yield values such as 999 that are far from all others, or far commoner than those near."""
    values = counts.index.to_numpy()
    if np.mean(values % 10 == 9) > _MOSTLY:  # prices
        return
    for at in np.flatnonzero((counts >= MIN_ROWS_IN_GIT) & (len(counts) > 2)):
        if not _CODE.fullmatch(as_label(values[at])):
            continue
        others = np.array([v for v in values[[0, 1, -2, -1]] if not _CODE.fullmatch(as_label(v))])
        around = counts.iloc[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1].drop(values[at])
        is_far = len(others) and np.abs(others - values[at]).min() > np.ptp(others) > 0
        is_only_negative = at == 0 and values[0] < 0 <= values[1] and values[-1] > -2 * values[0]
        is_only_negative &= values[1] > 0 or len(values) > 2 * _NEIGHBOURS  # or it is a short scale
        if is_far or is_only_negative or counts.iloc[at] > _MIN_CODE_EXCESS * around.max():
            yield values[at]
