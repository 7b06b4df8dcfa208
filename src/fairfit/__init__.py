"""From a labelled table to a model and honest evidence about it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fairfit.errors import UserError

if TYPE_CHECKING:
    from fairfit.api.auditing import Audit, audit
    from fairfit.api.estimators import FairfitClassifier, FairfitRegressor
    from fairfit.api.fitting import fit
    from fairfit.api.reading import read_table
    from fairfit.api.run import Run
    from fairfit.serving.model import Model, load

__version__ = "0.2.0"
__all__ = [
    "Audit",
    "FairfitClassifier",
    "FairfitRegressor",
    "Model",
    "Run",
    "UserError",
    "audit",
    "fit",
    "load",
    "read_table",
]

_MODULES = {
    "Audit": "api.auditing",
    "FairfitClassifier": "api.estimators",
    "FairfitRegressor": "api.estimators",
    "Model": "serving.model",
    "Run": "api.run",
    "audit": "api.auditing",
    "fit": "api.fitting",
    "load": "serving.model",
    "read_table": "api.reading",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `fairfit --help` does not wait for pandas.
    if name not in _MODULES:
        raise AttributeError(f"module 'fairfit' has no attribute {name!r}")
    return getattr(import_module(f"fairfit.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
