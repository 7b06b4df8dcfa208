"""`fairfit.fit` as scikit-learn estimators."""

import warnings
from collections import Counter
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from fairfit import limits
from fairfit.api.fitting import fit
from fairfit.arrays import Array
from fairfit.errors import UserError, some, user_errors
from fairfit.predictor.novelty import UnseenLevel
from fairfit.report.predictions import describe_bad_cells, describe_unseen_columns
from fairfit.report.summary import guessed_identifiers
from fairfit.tables.labels import column_names
from fairfit.tables.parsing import BadCell
from fairfit.tasks.classification import Classification
from fairfit.tasks.regression import Regression

Section = dict[str, Any] | None


class _Fairfit(BaseEstimator):  # type: ignore[misc]
    _task_type: str

    def __init__(
        self,
        *,
        task: Section = None,
        clean: Section = None,
        split: Section = None,
        train: Section = None,
        bias_check: Section = None,
    ) -> None:
        self.task = task
        self.clean = clean
        self.split = split
        self.train = train
        self.bias_check = bias_check

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.allow_nan = inputs.string = inputs.categorical = inputs.sparse = True
        return tags

    def set_params(self, **params: Any) -> Self:
        """Set sections, or keys in them, such as `train__model`."""
        for name, value in sorted(params.items()):
            section, *keys = name.split("__")
            with user_errors((TypeError, ValueError), f"Cannot set {name}"):
                super().set_params(**{section: _with(getattr(self, section, None), keys, value)})
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Run `fairfit.fit`, and keep its result as `run_`. Rows of one group stay together."""
        frame = self._frame(X, reset=True)
        target = _add_column(frame, "y", y)
        sections = {name: value or {} for name, value in self.get_params(deep=False).items()}
        with user_errors(TypeError, "Each param is a section of params.yaml, and takes a dict"):
            sections["task"] = {"type": self._task_type, **sections["task"]}
            if sample_weight is not None:
                name = _add_column(frame, "sample_weight", sample_weight)
                sections["task"] = {**sections["task"], "weight": name}
            if groups is not None:
                name = _add_column(frame, "groups", groups)
                sections["split"] = {**sections["split"], "group": name}
        self.run_ = fit(frame, target, **sections)
        # cross_val_score and its like discard `run_`, where these would be read.
        for sentence in guessed_identifiers(self.run_.results, sections["task"].get("id")):
            warnings.warn(sentence, stacklevel=2)
        self._after_fit(frame[target].to_numpy() if np.ma.isMaskedArray(y) else np.ravel(y))
        return self

    def _after_fit(self, y: Array) -> None:
        pass

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """Return X with the columns that it had in `fit`, and without its index."""
        with user_errors((TypeError, ValueError), "X does not fit"):
            if sparse.issparse(X):
                limits.refuse_past(limits.COLUMNS, X.shape[1], "X: columns")
                X = X.toarray()
            if np.ndim(X) != 2:
                raise ValueError("it must be a table. Reshape your data.")
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X).infer_objects()
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(frame.shape[1])])
        return frame.reset_index(drop=True).set_axis(column_names(list(names)), axis="columns")

    def _predictions(self, X: Any) -> dict[str, Any]:
        check_is_fitted(self)
        predictions = self.run_.model.predictions_for(self._frame(X, reset=False))
        if unread := [each for each in predictions.warnings if isinstance(each, BadCell)]:
            warnings.warn(describe_bad_cells(unread), stacklevel=3)
        unseen = Counter(w.column for w in predictions.warnings if isinstance(w, UnseenLevel))
        if names := [name for name, n in unseen.items() if n > len(predictions.inputs) / 2]:
            warnings.warn(describe_unseen_columns(names), stacklevel=3)
        return predictions.columns


def _with(section: Any, keys: list[str], value: Any) -> Any:
    """Return a copy of the nested dicts with `value` under `keys`."""
    if not keys:
        return value
    section = {**(section or {})}
    return section | {keys[0]: _with(section.get(keys[0]), keys[1:], value)}


def _add_column(frame: pd.DataFrame, stem: str, values: Any) -> str:
    """Add the values by position, under a name that no column has, and return that name."""
    with user_errors((TypeError, ValueError), f"{stem} does not fit"):
        values = pd.Series(values.ravel()) if np.ma.isMaskedArray(values) else values
        values = values.array if isinstance(values, pd.Series) else column_or_1d(values, warn=True)
    if len(values) != len(frame):
        raise UserError(f"X has {len(frame):,} rows, and {stem} has {len(values):,}.")
    name = column_names([*frame.columns, stem])[-1]
    frame[name] = values
    return name


class FairfitRegressor(RegressorMixin, _Fairfit):  # type: ignore[misc]
    """A regressor whose params are sections of params.yaml: `train={"model": "boosting"}`."""

    _task_type = Regression.type

    def predict(self, X: Any) -> Array:
        return np.asarray(self._predictions(X)["prediction"])


class FairfitClassifier(ClassifierMixin, _Fairfit):  # type: ignore[misc]
    """A classifier whose params are sections of params.yaml: `train={"model": "boosting"}`.

    `predict` uses the threshold of `train.decision`, which need not be one half.
    """

    _task_type = Classification.type

    def _after_fit(self, y: Array) -> None:
        with user_errors(TypeError, "The labels of y cannot be sorted"):
            self.classes_ = np.unique(y[pd.notna(y)])
        task = self.run_.results.plan.task
        self._class_indices = task.encode(pd.Series(self.classes_))
        if sorted(self._class_indices) != list(range(len(task.classes))):
            del self.run_
            raise UserError(
                f"y has the labels {some(list(map(repr, self.classes_.tolist())))}, which are read"
                f" as the classes {some(task.classes)}. Give each class one label, and no other."
            )

    def predict_proba(self, X: Any) -> Array:
        predictions, classes = self._predictions(X), self.run_.results.plan.classes
        return np.column_stack([predictions[f"proba_{classes[i]}"] for i in self._class_indices])

    def predict(self, X: Any) -> Array:
        predicted = pd.Series(self._predictions(X)["prediction"])
        indices = self.run_.results.plan.task.encode(predicted)
        labels: Array = self.classes_[np.argsort(self._class_indices)[indices]]
        return labels
