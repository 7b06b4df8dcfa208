"""Small things that every numerical module shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def sample_rows(rows: int, most: int) -> Array:
    """The positions of at most `most` rows: scattered, in order, and the same on every run."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def ratio(top: Any, bottom: Any, otherwise: float = np.nan) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(bottom != 0, np.divide(top, bottom), otherwise)


def all_whole(values: Any) -> bool:
    """Whether every number that is not blank is whole."""
    numbers = np.asarray(values)
    return not (numbers > np.floor(numbers)).any()
