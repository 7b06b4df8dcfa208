"""Dividing rows into stretches of time."""

import numpy as np
import pandas as pd

from fairfit import limits
from fairfit.arrays import Array, quantile_bins
from fairfit.errors import UserError, nearest
from fairfit.tables.profiles import as_floats, kind_of
from fairfit.wording import cell

_UNITS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MAX_CHOSEN = 24
_MIN_ROWS = 50  # on average, in a period


def periods_of(times: pd.Series, unit: str | None) -> dict[str, Array]:
    """Return the positions of each period's rows, by its name and in order of time."""
    if unit is not None and unit not in _UNITS:
        raise UserError(f"--period: there is no period {unit!r}. {nearest(unit, _UNITS)}")
    if unit and kind_of(times) != "date":
        raise UserError(f"--period: {times.name!r} must hold dates.")
    times = times.reset_index(drop=True).dropna()
    most = int(np.clip(len(times) // _MIN_ROWS, 1, _MAX_CHOSEN))
    if kind_of(times) == "number":
        bins = times if times.nunique() <= _MAX_CHOSEN else quantile_bins(as_floats(times), most)
        return {
            " to ".join(dict.fromkeys(map(cell, (own.min(), own.max())))): own.index.to_numpy()
            for _, own in times.groupby(bins)
        }
    for name in [unit] if unit else _UNITS:
        if (keys := times.dt.to_period(_UNITS[name])).nunique() <= most:
            break
    limits.refuse_past(limits.PERIODS, keys.nunique(), "Periods", "Choose a longer --period.")
    return {
        f"week of {key.start_time:%Y-%m-%d}" if name == "week" else str(key): own.index.to_numpy()
        for key, own in times.groupby(keys)
    }
