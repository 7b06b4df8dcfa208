"""What the schema records of a column's values. It goes into git, so all of it rests on several
rows: no rare level, and no one row's value as the end of a range."""

import math

import numpy as np
import pandas as pd

from fairfit.arrays import Array, all_whole
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.tables.kinds import MAX_LEVELS
from fairfit.tables.labels import as_label, name_words
from fairfit.tables.schema import Column, Seen

_MIN_CONTINUOUS_VALUES = 10
_MIN_SIZE_ROWS = 20
_MAX_COUNTER_STEP = 3  # unique integers closer than this on average are row numbers
_MIN_SPIKE_ROWS = 3
_MIN_SPIKE_SHARE = 0.002
_NEGATIVE_SHARE = 0.01  # of rows; a column's only negative value is a spike above this
_SPIKE_GAP = 20  # in mean gaps between the other values


def with_seen(column: Column, values: pd.Series) -> Column:
    """Return the column with `seen` set: its missing share, usual range, magnitudes and levels."""
    present = values.reset_index(drop=True).dropna()
    seen: dict[str, object] = {"blank": round(1 - len(present) / len(values), 4)}
    if column.kind in ("number", "date") and len(present) >= 2 * MIN_ROWS_IN_GIT:
        seen["range"] = _usual_range(np.sort(present.to_numpy()))
    if column.kind == "number":
        seen["sizes"] = _sizes(present)
    if column.kind == "category" and len(counts := present.value_counts()) <= MAX_LEVELS:
        seen["levels"] = sorted(counts.index[counts >= MIN_ROWS_IN_GIT])
    return column.model_copy(update={"seen": Seen.model_validate(seen)})


def _usual_range(ordered: Array) -> tuple[str, str]:
    """Return round ends outside of which lie fewer than five rows each."""
    low, high = ordered[MIN_ROWS_IN_GIT - 1], ordered[-MIN_ROWS_IN_GIT]
    if ordered.dtype.kind == "M":
        return str(low.astype("M8[M]")), str(high.astype("M8[M]") + np.timedelta64(1, "M"))
    step = 10.0 ** (math.floor(math.log10(high - low or abs(high) or 1)) - 1)
    return as_label(_round_end(ordered, low, -step)), as_label(_round_end(ordered, high, step))


def _round_end(ordered: Array, end: float, step: float) -> float:
    def n_equal(value: float) -> int:
        return int(np.searchsorted(ordered, value, "right") - np.searchsorted(ordered, value))

    if n_equal(end) >= MIN_ROWS_IN_GIT:
        return end
    # Fewer than five rows lie further out, so few steps can land on the value of one.
    steps = (math.floor(end / step) + 1 + np.arange(2 * MIN_ROWS_IN_GIT)) * step
    rounded = [float(f"{each:.15g}") + 0.0 for each in steps]
    return next((each for each in rounded if not n_equal(each)), rounded[-1])


def _sizes(present: pd.Series) -> list[float] | None:
    sizes = present[present != 0].abs()
    if len(sizes) < _MIN_SIZE_ROWS or sizes.nunique() < _MIN_CONTINUOUS_VALUES:
        return None
    if all_whole(sizes):
        dense = sizes.is_monotonic_increasing or np.ptp(sizes) < _MAX_COUNTER_STEP * len(sizes)
        if "id" in name_words(str(present.name)) or (sizes.is_unique and dense):
            return None  # a counter grows, in one unit
    tail = max(0.05, MIN_ROWS_IN_GIT / len(sizes))
    return [float(f"{size:.2g}") for size in sizes.quantile([tail, 0.5, 1 - tail])]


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
