"""A column of somebody else's predictions, read as outcomes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import all_whole
from fairfit.config.params import TaskSettings
from fairfit.errors import UserError, some
from fairfit.metrics.metric import Outcomes, Response
from fairfit.metrics.thresholds import DEFAULT_THRESHOLD
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import as_floats, kind_of
from fairfit.tasks import guess_type, make_task
from fairfit.tasks.classification import Multiclass
from fairfit.tasks.regression import Regression
from fairfit.tasks.task import Task

_MAX_EXTRA_CLASSES = 3  # that are predicted, and that no row has


@dataclass(frozen=True)
class PredictionColumn:
    """A column of labels, scores or numbers."""

    name: str
    threshold: float | None = None
    positive: str | None = None


@dataclass(frozen=True)
class ReadPredictions:
    task: Task
    outcomes: Outcomes
    response: Response
    threshold: float | None = None  # where scores were cut


def read_predictions(table: pd.DataFrame, target: str, column: PredictionColumn) -> ReadPredictions:
    given, weight = table[column.name], np.ones(len(table))
    task = _task(table[target], given, column.positive)
    y_true = task.encode(table[target])
    if not task.is_classifier:
        if column.threshold is not None:
            raise UserError(f"The threshold is for two classes, and {target!r} holds numbers.")
        task.require_known(given)
        return ReadPredictions(task, task.outcomes(y_true, task.encode(given), weight), "y_pred")

    if column.threshold is None and ((y_pred := task.encode(given)) >= 0).all():
        certain = np.eye(len(task.classes))[y_pred]
        return ReadPredictions(task, Outcomes(y_true, certain, y_pred, weight), "y_pred")
    if kind_of(given) != "number" or not task.has_threshold:
        raise UserError(f"{column.name!r} must hold the labels {some(task.classes)}.")
    scores = as_floats(given)
    are_probabilities = scores.min() >= 0 and scores.max() <= 1
    if not are_probabilities and column.threshold is None:
        raise UserError(
            f"{column.name!r} is not a probability. Give `threshold` (--threshold): the least"
            " score that counts as positive."
        )
    threshold = DEFAULT_THRESHOLD if column.threshold is None else column.threshold
    outcomes = task.outcomes(y_true, np.column_stack([1 - scores, scores]), weight, threshold)
    response: Response = "probabilities" if are_probabilities else "ranking"
    return ReadPredictions(task, outcomes, response, threshold)


def _task(target: pd.Series, given: pd.Series, positive: str | None) -> Task:
    task_type, both_numbers = guess_type(target), kind_of(target) == kind_of(given) == "number"
    if target.nunique() > 2 and both_numbers and not all_whole(given):
        task_type = Regression.type
    settings = TaskSettings(target=str(target.name), type=task_type, positive=positive)
    task = make_task(target, settings)
    known = Spellings(task.classes)
    if task.has_threshold and positive is None:
        # A score is for 1, true or yes, however common that is.
        positive = known.find("1") or known.find("yes")
        return make_task(target, settings.model_copy(update={"positive": positive}))
    if isinstance(task, Multiclass):
        extra = sorted({label for label in labels_of(given) if known.find(label) is None})
        return Multiclass(task.classes + extra[:_MAX_EXTRA_CLASSES])
    return task
