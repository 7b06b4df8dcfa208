"""A target of classes: two, or more."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fairfit import limits
from fairfit.arrays import Array, all_whole, ratio
from fairfit.config.params import TaskSettings
from fairfit.errors import UserError, nearest, some
from fairfit.metrics.classification import LOG_LOSS
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.metrics.thresholds import DEFAULT_THRESHOLD
from fairfit.tables.labels import Spellings, labels_of, name_words
from fairfit.tables.profiles import kind_of
from fairfit.tables.schema import Kind
from fairfit.tasks.task import RowMetric, Task

_UNSEEN_CLASS_ROWS = 0.5  # so that a class that was never seen is not called impossible
_ENCODED_CLASSES = 6
# Whole numbers are taken for class codes where they are few and each has several rows,
_MAX_CODES = 10
_MIN_ROWS_PER_CODE = 5
# unless there are more than this many and they have gaps, as counts do.
_MAX_CODES_WITH_GAPS = 4
_MAX_NAMED_CODES = 100
_CLASS_WORDS = {"class", "label", "type", "category", "code", "group", "cluster", "species", "id"}


@dataclass(frozen=True)
class ClassLink:
    n_classes: int
    present: list[int]  # the classes that the estimator was fitted on
    absent_log_probability: float

    def forward(self, y: Array) -> Array:
        return y

    def inverse(self, raw: Array) -> Array:
        """Return log probabilities for every class."""
        from scipy.special import log_softmax  # late, since cleaning and splitting do without

        if raw.shape[1] < len(self.present):  # two classes may come as one column of log odds
            raw = np.column_stack([np.zeros(len(raw)), raw])
        log_probabilities = np.full((len(raw), self.n_classes), self.absent_log_probability)
        log_probabilities[:, self.present] = log_softmax(raw, axis=1)
        return log_probabilities

    def labels(self, classes: list[str]) -> list[str]:
        return [classes[index] for index in self.present]


class Classification(Task):
    type = "classification"
    is_classifier = True
    default_metric = LOG_LOSS

    @property
    @abstractmethod
    def reported_classes(self) -> list[int]:
        """The classes that are each held against the rest."""

    @staticmethod
    def _labels(counts: pd.Series, name: str) -> list[str]:
        advice = "If the target is a quantity, the task is regression."
        limits.refuse_past(limits.CLASSES, len(counts), f"Classes of {name!r}", advice)
        if (counts == 1).sum() > counts.sum() / 2:
            raise UserError(
                f"Most values of {name!r} occur once, so they are not classes. {advice}"
            )
        return list(labels_of(pd.Series(counts.index)))

    def encode(self, target: pd.Series) -> Array:
        """Return each row's class index, and -1 for a value that is not a class."""
        return Spellings(self.classes).positions(target, -1, -1)

    def require_known(self, target: pd.Series) -> None:
        if (unknown := self.encode(target) < 0).any():
            labels = some(target[unknown].unique())
            raise UserError(f"{target.name!r} has labels that the model lacks: {labels}.")

    def strata(self, y: Array) -> Array:
        return y

    def link(self, y: Array, minimum: float, log_target: bool, clip: bool) -> ClassLink:
        absent = float(np.log(_UNSEEN_CLASS_ROWS / len(y)))
        return ClassLink(len(self.classes), np.unique(y).tolist(), absent)

    def restricted_to(self, y: Array) -> tuple[Task, Array]:
        present, renumbered = np.unique(y, return_inverse=True)
        return classification_of([self.classes[index] for index in present]), renumbered

    def intercept(self, y: Array, sample_weight: Array) -> Array:
        return np.log(ratio(np.bincount(y, sample_weight), sample_weight.sum()))

    def activate(self, blend: Array, temperature: float = 1) -> Array:
        from scipy.special import softmax

        probabilities: Array = softmax(blend / temperature, axis=1)
        return probabilities

    def prediction_columns(self, y_score: Array, threshold: float, kind: Kind) -> dict[str, Any]:
        columns = {"prediction": self._typed_labels(kind)[self.decide(y_score, threshold)]}
        for label in sorted(self.classes):
            columns[f"proba_{label}"] = y_score[:, self.classes.index(label)].round(12)
        return columns

    def _typed_labels(self, kind: Kind) -> Any:
        if kind == "number":
            return pd.to_numeric(self.classes)
        labels = np.array(self.classes, object)
        return labels == "True" if kind == "boolean" else labels

    def reported_scores(self, y_score: Array) -> dict[str, Array]:
        return {self.classes[index]: y_score[:, index] for index in self.reported_classes}

    def tuning_metric(self, main: Metric) -> Metric:
        return LOG_LOSS  # good probabilities serve every metric

    def baseline(self, y: Array, sample_weight: Array, metric: Metric, test: Outcomes) -> Outcomes:
        counts = np.bincount(y, sample_weight / sample_weight.mean(), len(self.classes))
        counts[counts == 0] = _UNSEEN_CLASS_ROWS
        prior = np.tile(counts / counts.sum(), (len(test), 1))
        return self.outcomes(test.y_true, prior, test.sample_weight)

    def errors(self, outcomes: Outcomes) -> Array:
        wrong: Array = outcomes.y_true != outcomes.y_pred
        return wrong

    def row_metrics(self, outcomes: Outcomes) -> Iterator[tuple[str, dict[str, RowMetric]]]:
        weight = outcomes.sample_weight
        for index in self.reported_classes:
            actual, predicted = outcomes.y_true == index, outcomes.y_pred == index
            metrics = {
                "label_rate": RowMetric(actual, weight),
                "selection_rate": RowMetric(predicted, weight),
                "false_positive_rate": RowMetric(predicted, weight * ~actual),
                "false_negative_rate": RowMetric(~predicted, weight * actual),
                "precision": RowMetric(actual, weight * predicted),
                "calibration": RowMetric(outcomes.y_score[:, index] - actual, weight),
            }
            yield self.classes[index], metrics


class Binary(Classification):
    name = "binary"
    has_threshold = True

    @classmethod
    def is_suggested_by(cls, target: pd.Series) -> bool:
        return bool(target.nunique() <= 2)

    @classmethod
    def allows(cls, n_values: int) -> bool:
        return n_values == 2

    @classmethod
    def from_counts(cls, counts: pd.Series, settings: TaskSettings) -> Self:
        labels = cls._labels(counts, settings.target)
        rarer = labels[int(counts.iloc[1] <= counts.iloc[0])]
        wanted = rarer if settings.positive is None else settings.positive
        if (positive := Spellings(labels).find(wanted)) is None:
            raise UserError(
                f"task.positive: {settings.target!r} has no label {wanted!r}."
                f" {nearest(wanted, labels)}"
            )
        return cls(sorted(labels, key=lambda label: label == positive))

    @property
    def reported_classes(self) -> list[int]:
        return [1]

    def target_columns(self, y: Array) -> Array:
        return y[:, None].astype(float)

    def boosting_params(self) -> dict[str, Any]:
        return {"objective": "binary"}

    def decide(self, y_score: Array, threshold: float = DEFAULT_THRESHOLD) -> Array:
        y_pred: Array = (y_score[:, 1] >= threshold).astype(int)
        return y_pred

    def explained_score(self, y_score: Array, y_pred: Array) -> Array:
        return y_score[:, 1]

    def baseline(self, y: Array, sample_weight: Array, metric: Metric, test: Outcomes) -> Outcomes:
        prior = super().baseline(y, sample_weight, metric, test)
        if metric.baseline_is_always_positive:
            return replace(prior, y_pred=np.ones_like(prior.y_pred))
        return prior

    def calibration_pairs(self, outcomes: Outcomes) -> tuple[Array, Array]:
        return outcomes.y_score[:, 1], outcomes.y_true == 1


class Multiclass(Classification):
    name = "multiclass"

    @classmethod
    def is_suggested_by(cls, target: pd.Series) -> bool:
        if kind_of(target) != "number":
            return True
        n_values = target.nunique()
        if is_named_as_classes(target) and all_whole(target):
            return bool(n_values <= min(_MAX_NAMED_CODES, len(target) / _MIN_ROWS_PER_CODE))
        if n_values > min(_MAX_CODES, len(target) / _MIN_ROWS_PER_CODE) or not all_whole(target):
            return False
        return bool(n_values <= _MAX_CODES_WITH_GAPS or target.max() - target.min() < n_values)

    @classmethod
    def from_counts(cls, counts: pd.Series, settings: TaskSettings) -> Self:
        labels = cls._labels(counts, settings.target)
        if settings.positive is not None:
            raise UserError(
                f"task.positive is for two classes, and {settings.target!r} has {len(labels)}."
            )
        return cls(labels)

    @property
    def reported_classes(self) -> list[int]:
        return list(range(len(self.classes)))

    @property
    def n_outputs(self) -> int:
        return len(self.classes)

    def target_columns(self, y: Array) -> Array:
        commonest = np.argsort(-np.bincount(y), kind="stable")[:_ENCODED_CLASSES]
        indicators: Array = (y[:, None] == commonest).astype(float)
        return indicators

    def boosting_params(self) -> dict[str, Any]:
        return {"objective": "multiclass", "num_class": len(self.classes)}

    def decide(self, y_score: Array, threshold: float = DEFAULT_THRESHOLD) -> Array:
        y_pred: Array = y_score.argmax(axis=1)
        return y_pred

    def explained_score(self, y_score: Array, y_pred: Array) -> Array:
        of_predicted_class: Array = y_score[np.arange(len(y_score)), y_pred]
        return of_predicted_class

    def calibration_pairs(self, outcomes: Outcomes) -> tuple[Array, Array]:
        return outcomes.y_score.max(axis=1), outcomes.y_true == self.decide(outcomes.y_score)


def is_named_as_classes(target: pd.Series) -> bool:
    return not _CLASS_WORDS.isdisjoint(name_words(str(target.name))[-1:])


def classification_of(classes: list[str]) -> Classification:
    return Multiclass(classes) if len(classes) > 2 else Binary(classes)
