"""Python arguments as the values that params.yaml would hold."""

import inspect
import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import UserError, some, user_errors
from fairfit.preparation.guessing import given_params
from fairfit.project.requirements import REQUIREMENTS

SOURCE = "DataFrame"
_FOR_FILES = ["sheet", "encoding", "separator", "header_row", "columns"]


def plain(value: Any, setting: str) -> Any:
    """Return the value with only the types that YAML has."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if isinstance(value, Mapping):
        return {plain(k, setting): plain(v, f"{setting}.{k}") for k, v in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, Iterable) and not isinstance(value, pd.DataFrame | bytes):
        return [plain(each, setting) for each in value]
    raise UserError(
        f"{setting}: a {type(value).__name__} cannot be stored as a param. Give a number, a text,"
        " a list or a dict."
    )


def params_of(target: Any, sections: Mapping[str, Any]) -> Params:
    """Return the checked params of `fairfit.fit`. Those that it guesses are left unset."""
    given: dict[str, Any] = {
        name: {} if section is None else section for name, section in sections.items()
    }
    for name, section in given.items():
        if not isinstance(section, Mapping):
            raise UserError(
                f"{name}={section!r}: each keyword is a section of params.yaml and takes a dict,"
                ' such as train={"model": "boosting"}.'
            )
    given["train"] = _with_estimator_named(given.get("train", {}))
    given = {name: plain(section, name) for name, section in given.items()}
    given["task"] = {"target": (name := column_name(target, "target"))} | given.get("task", {})
    if str(given["task"]["target"]) != name:
        raise UserError(f"task.target differs from the target, {name!r}.")
    if for_files := [key for key in _FOR_FILES if given.get("ingest", {}).get(key)]:
        raise UserError(f"ingest: {some(for_files)} is for a file. Use fairfit.read_table.")
    given["ingest"] = given.get("ingest", {}) | {"source": SOURCE}
    return given_params(given | {"code": REQUIREMENTS}, "fairfit.fit")


def column_name(name: Any, argument: str) -> str:
    if name is None or not (isinstance(name, tuple) or pd.api.types.is_scalar(name)):
        raise UserError(f"{argument} must be the name of a column, not a {type(name).__name__}.")
    return str(name)


def _with_estimator_named(train: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the section with an estimator, or its class, given by import path and params."""
    model: Any = train.get("model")
    if not hasattr(model, "get_params"):
        return train
    kind: type = model
    params = {}
    if not isinstance(model, type):
        kind, defaults = type(model), inspect.signature(type(model)).parameters
        params = {
            name: value
            for name, value in model.get_params(deep=False).items()
            if name not in defaults or repr(value) != repr(defaults[name].default)
        }
    with user_errors(TypeError, "train.params takes a dict"):
        return {
            **train,
            "model": _public_path(kind),
            "params": {**params, **(train.get("params") or {})},
        }


def _public_path(kind: type) -> str:
    """Return sklearn.svm.SVR for the class that is defined in sklearn.svm._classes."""
    package = kind.__module__.partition("._")[0]
    exported = getattr(sys.modules.get(package), kind.__name__, None) is kind
    return f"{package if exported else kind.__module__}.{kind.__name__}"
