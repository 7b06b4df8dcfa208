"""Small helpers that the numerical modules share."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BeforeValidator

Array = NDArray[Any]

# A result that may be NaN. JSON has no NaN, so it is saved as null and read back from that.
Real = Annotated[float, BeforeValidator(lambda value: np.nan if value is None else value)]


def sample_rows(rows: int, most: int) -> Array:
    """Return the sorted positions of at most `most` random rows, the same on every run."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def ratio(top: Any, bottom: Any, otherwise: float = np.nan) -> Array:
    """Return `top / bottom`, and `otherwise` where `bottom` is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotients: Array = np.where(bottom != 0, np.divide(top, bottom), otherwise)
    return quotients


def all_whole(values: Any) -> bool:
    """Return whether every number that is not missing is whole."""
    numbers = np.asarray(values)
    return not (numbers > np.floor(numbers)).any()


def quantile_edges(values: Array, bins: int) -> Array:
    """Return the edges between `bins` bins of equal frequency."""
    edges: Array = np.nanquantile(values, np.arange(1, bins) / bins)
    return edges


def bin_indices(values: Array, edges: ArrayLike) -> Array:
    """Return each value's bin. Bins include their upper edge, and NaN has a last one to itself."""
    edges = np.asarray(edges)
    return np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values))


def quantile_bins(values: Array, bins: int) -> Array:
    """Return each value's bin, among `bins` of equal frequency."""
    return bin_indices(values, quantile_edges(values, bins))
