"""How a whole file of new rows differs from the training rows, gathered a batch at a time."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.tables.profiles import Profile, as_floats, drifted


class FileSummary:
    def __init__(self, profiles: Mapping[str, Profile]) -> None:
        self.n_rows = self.n_warned = 0
        self._profiles = profiles
        self._histograms: dict[str, Array] = {}
        self._last_days = {n: p.last_day for n, p in profiles.items() if p.last_day is not None}
        self._first_days = dict.fromkeys(self._last_days, np.inf)

    def add(self, inputs: pd.DataFrame, n_rows: int, n_warned: int) -> None:
        """`inputs` holds the columns that the file has, of the rows that are cases."""
        self.n_rows += n_rows
        self.n_warned += n_warned
        for name, profile in self._profiles.items():
            if name in inputs:
                self._histograms[name] = self._histograms.get(name, 0) + profile.histogram(
                    inputs[name]
                )
        for name, first in self._first_days.items():
            if name in inputs:
                self._first_days[name] = float(
                    np.fmin.reduce(as_floats(inputs[name]), initial=first)
                )

    def drifted(self) -> list[str]:
        return drifted(self._profiles, self._histograms)

    def all_later(self) -> dict[str, float]:
        """Return the last day of training, for each date in which all new rows come after it."""
        return {
            n: last for n, last in self._last_days.items() if last < self._first_days[n] < np.inf
        }
