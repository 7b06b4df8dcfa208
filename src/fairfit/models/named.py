"""The models that `train.model` can name, as scikit-learn estimators with the user's params."""

import inspect
from importlib import import_module
from typing import Any, NamedTuple

from fairfit.errors import UserError, nearest
from fairfit.models.encoding import Style


class Named(NamedTuple):
    regressor: str | None
    classifier: str
    encoding: Style


def _pair(stem: str, encoding: Style) -> Named:
    return Named(f"{stem}Regressor", f"{stem}Classifier", encoding)


_LOGISTIC = "sklearn.linear_model.LogisticRegression"
NAMED = {
    "baseline": _pair("sklearn.dummy.Dummy", "plain"),
    "linear": Named("sklearn.linear_model.LinearRegression", _LOGISTIC, "scaled"),
    "ridge": Named("sklearn.linear_model.Ridge", _LOGISTIC, "scaled"),
    "lasso": Named("sklearn.linear_model.Lasso", _LOGISTIC, "scaled"),
    "logistic": Named(None, _LOGISTIC, "scaled"),
    "knn": _pair("sklearn.neighbors.KNeighbors", "scaled"),
    "tree": _pair("sklearn.tree.DecisionTree", "plain"),
    "forest": _pair("sklearn.ensemble.RandomForest", "plain"),
    "extra_trees": _pair("sklearn.ensemble.ExtraTrees", "plain"),
    "boosting": _pair("lightgbm.LGBM", "levels"),
}
# The same trees on any number of cores.
STEADY_BOOSTING = {"n_jobs": 1, "deterministic": True, "force_col_wise": True, "verbose": -1}


def encoding_for(model: str) -> Style:
    return NAMED[model].encoding if model in NAMED else "scaled"


def estimator_class(model: str, classifies: bool) -> Any:
    path: str | None = model
    if model in NAMED:
        path = NAMED[model].classifier if classifies else NAMED[model].regressor
    elif "." not in model:
        raise UserError(
            f"train.model: there is no model {model!r}. {nearest(model, ['auto', *NAMED])}"
        )
    if path is None:
        raise UserError(f"train.model: {model} is for classes. For an amount, use linear.")
    module, _, name = path.rpartition(".")
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise UserError(f"train.model: cannot import {path}: {error}.") from None
    if not (inspect.isclass(found) and hasattr(found, "fit") and hasattr(found, "get_params")):
        raise UserError(f"train.model: {path} is not a scikit-learn estimator.")
    return found


def param_names(model: str, classifies: bool) -> set[str]:
    found = estimator_class(model, classifies)
    names = set(inspect.signature(found).parameters) - {"kwargs"}
    if found.__module__.startswith("lightgbm."):  # it takes any keyword, and ignores a misspelt one
        from lightgbm.basic import _ConfigAliases

        names |= _ConfigAliases.get(*_ConfigAliases._get_all_param_aliases())
        names -= _ConfigAliases.get("linear_tree")
    if model == "knn":
        names.remove("algorithm")  # its search trees cannot be checked on loading
    return names


def build(model: str, classifies: bool, params: dict[str, Any], seed: int) -> Any:
    found = estimator_class(model, classifies)
    defaults: dict[str, Any] = {}
    if "random_state" in inspect.signature(found).parameters:
        defaults["random_state"] = seed
    if model == "boosting":
        defaults |= STEADY_BOOSTING
    elif model == "knn":
        defaults["algorithm"] = "brute"
    elif model == "lasso" and classifies:
        defaults |= {"l1_ratio": 1, "solver": "saga", "tol": 1e-3}
    elif model in NAMED and "max_iter" in inspect.signature(found).parameters:
        defaults["max_iter"] = 2000
    # Folds already run side by side, and threads change the last bit of a forest's sums.
    return found(**defaults | {name: value for name, value in params.items() if name != "n_jobs"})
