"""A column of somebody else's predictions, read as outcomes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import all_whole
from fairfit.config.params import Task
from fairfit.errors import UserError, some
from fairfit.metrics.decisions import outcomes_of
from fairfit.metrics.scores import Outcomes
from fairfit.preparation.plan import truth_of
from fairfit.preparation.targets import guess_task, target_classes
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import as_floats, kind_of

_NEED_CHANCES = {"log_loss"}
_NEED_SCORES = {"log_loss", "roc_auc", "average_precision"}


@dataclass(frozen=True)
class Predictions:
    """A column of somebody's labels, scores or amounts."""

    column: str
    threshold: float | None = None
    positive: str | None = None


def _task_of(labels: pd.Series, given: pd.Series, positive: str | None) -> Task:
    target = str(labels.name)
    kind = guess_task(labels)
    if (
        labels.nunique() > 2
        and kind_of(labels) == kind_of(given) == "number"
        and not all_whole(given)
    ):
        kind = "regression"
    if positive is None and labels.nunique() == 2:
        # A score is for 1, true or yes, however common that is.
        known = Spellings(target_classes(labels, Task(target=target, type=kind), {}))
        positive = known.find("1") or known.find("yes")
    return Task(target=target, type=kind, positive=positive)


def read_outcomes(
    table: pd.DataFrame, name: str, predictions: Predictions, notes: list[str]
) -> tuple[Outcomes, list[str], set[str]]:
    """The outcomes against the target `name`, its classes, and the metrics they cannot give."""
    prediction, threshold = predictions.column, predictions.threshold
    given, target, weights = table[prediction], table[name], np.ones(len(table))
    classes = target_classes(target, _task_of(target, given, predictions.positive), {})
    if len(classes) > 2:  # a label may be predicted that no row truly has
        known = Spellings(classes)
        classes += sorted({label for label in labels_of(given) if known.find(label) is None})[:3]
    truth, answers = truth_of(target, classes), truth_of(given, classes)
    if not classes and threshold is not None:
        raise UserError(f"--threshold is for two classes, and {name!r} holds amounts.")
    if classes and threshold is None and (answers >= 0).all():
        certain = np.eye(len(classes))[answers]
        return Outcomes(truth, certain, answers, weights), classes, _NEED_SCORES
    if kind_of(given) != "number" or len(classes) > 2:
        wanted = f"the labels {some(classes)}" if classes else "numbers"
        raise UserError(f"{prediction!r} must hold {wanted}.")
    scores = as_floats(given)
    if not classes:
        return outcomes_of(truth, scores, weights), classes, set()

    are_chances = scores.min() >= 0 and scores.max() <= 1
    if not are_chances and threshold is None:
        raise UserError(
            f"{prediction!r} is not a probability. Give --threshold: the least score of a yes."
        )
    cut = 0.5 if threshold is None else threshold
    notes.append(
        f"{prediction} of {cut:g} and up counts as {classes[1]!r}. --positive names the other"
        " class."
    )
    outcomes = outcomes_of(truth, np.column_stack([1 - scores, scores]), weights, cut)
    return outcomes, classes, set() if are_chances else _NEED_CHANCES
