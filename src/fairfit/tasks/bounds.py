"""The bounds that a numeric target plainly has."""

import pandas as pd

from fairfit.limits import MIN_ROWS_IN_GIT

Bounds = tuple[float | None, float | None]

_SCALES = (1, 4, 5, 10, 20, 100)  # shares, marks and percentages, all from zero
_NEAR_END = 0.05  # of the range
_MIN_NEAR_ROWS = 5
_MIN_PILE_SHARE = 0.01
_MIN_SCALE_USE = 0.3  # of a scale, that the target spans


def plain_bounds(counts: pd.Series) -> Bounds:
    """Return the ends at which rows pile up, or those of a scale whose top they come up against.

    `counts` has the number of rows of each value, in order.
    """
    values, top = counts.index.to_numpy(float), float(counts.index[-1])
    low = float(values[0]) if _piles_up(counts) else None
    high = top if _piles_up(counts[::-1]) else None
    for scale in _SCALES:
        fits = values[0] >= 0 and top <= scale and top - values[0] >= _MIN_SCALE_USE * scale
        if fits and counts[values >= (1 - _NEAR_END) * scale].sum() >= _MIN_NEAR_ROWS:
            return low or 0.0, float(scale) if high is None else high
    return low, high


def _piles_up(counts: pd.Series) -> bool:
    """Return whether the first value is common, where a tail that went on would thin out."""
    n_rows = counts.iloc[0]
    is_common = n_rows >= max(MIN_ROWS_IN_GIT, _MIN_PILE_SHARE * counts.sum())
    return bool(is_common and n_rows > counts.iloc[1:4].mean())
