"""Params that speak of classes. Users mean their labels, and an estimator gets class indices."""

import pandas as pd

from fairfit.errors import UserError, nearest
from fairfit.models.family import Hyperparameters
from fairfit.tables.labels import Spellings
from fairfit.tasks.task import Task

_IN_LABEL_ORDER = ("priors", "class_prior")


def with_class_indices(params: Hyperparameters, task: Task, fitted: Task) -> Hyperparameters:
    """Return the params for an estimator of `fitted`, whose rows may lack a class of `task`."""
    if not task.is_classifier:
        return params
    indices, translated = {label: i for i, label in enumerate(fitted.classes)}, dict(params)
    if isinstance(weights := params.get("class_weight"), dict):
        by_label = {_label(key, task, "class_weight"): each for key, each in weights.items()}
        translated["class_weight"] = {i: by_label[c] for c, i in indices.items() if c in by_label}
    if (constant := params.get("constant")) is not None:
        translated["constant"] = indices.get(_label(constant, task, "constant"))
    for name in _IN_LABEL_ORDER:
        if isinstance(values := params.get(name), list) and len(values) == len(task.classes):
            by_label = dict(zip(_sorted(task.classes), values, strict=True))
            translated[name] = [by_label[label] for label in fitted.classes]
    return translated


def _label(given: object, task: Task, param: str) -> str:
    if (label := Spellings(task.classes).find(str(given))) is None:
        raise UserError(
            f"train: {param}: there is no class {given!r}. {nearest(str(given), task.classes)}"
        )
    return label


def _sorted(labels: list[str]) -> list[str]:
    """Return the labels in the order of scikit-learn's `classes_`."""
    are_numbers = pd.to_numeric(pd.Series(labels), errors="coerce").notna().all()
    return sorted(labels, key=float) if are_numbers else sorted(labels)
