"""From a labelled table to a model and honest evidence about it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fairfit.errors import UserError

if TYPE_CHECKING:
    from fairfit.api.reading import read_table
    from fairfit.predictor.storage import load

__version__ = "0.1.0"
__all__ = ["UserError", "load", "read_table"]

_HOMES = {"load": "fairfit.predictor.storage", "read_table": "fairfit.api.reading"}


def __getattr__(name: str) -> Any:
    # On first use, so that `fairfit --help` does not wait for pandas.
    if name not in _HOMES:
        raise AttributeError(f"module 'fairfit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
