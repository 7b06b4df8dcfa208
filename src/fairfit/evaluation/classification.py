"""A classifier's confusion matrix, and its scores and curves by class."""

from dataclasses import dataclass

import numpy as np

from fairfit.arrays import Real, ratio
from fairfit.metrics.classification import class_counts, ranked_counts
from fairfit.metrics.metric import Outcomes, Sums
from fairfit.tasks.classification import Classification

_CURVE_POINTS = 80
_CHARTED_CLASSES = 6


@dataclass(frozen=True)
class ClassScores:
    label: str
    n_rows: int
    precision: Real
    recall: Real


@dataclass(frozen=True)
class Curves:
    """Points along the ROC curve and the precision-recall curve."""

    recall: list[Real]
    false_positive_rate: list[Real]
    precision: list[Real]


@dataclass(frozen=True)
class ClassificationDetails:
    confusion: list[list[float]]
    per_class: list[ClassScores]
    curves: dict[str, Curves]


def classification_details(outcomes: Outcomes, task: Classification) -> ClassificationDetails:
    sums, n_classes = Sums.once(outcomes.sample_weight), len(task.classes)
    true_positives, support, predicted = (each[0] for each in class_counts(outcomes, sums))
    n_rows = np.bincount(outcomes.y_true, minlength=n_classes).tolist()
    precision, recall = ratio(true_positives, predicted), ratio(true_positives, support)
    confusion = sums.by(outcomes.y_true * n_classes + outcomes.y_pred, n_classes**2)
    charted = sorted(task.reported_classes, key=lambda index: -n_rows[index])[:_CHARTED_CLASSES]
    return ClassificationDetails(
        confusion.reshape(n_classes, n_classes).tolist(),
        list(map(ClassScores, task.classes, n_rows, precision, recall, strict=True)),
        {
            task.classes[index]: _curves(outcomes, index, sums)
            for index in charted
            if 0 < n_rows[index] < len(outcomes)
        },
    )


def _curves(outcomes: Outcomes, positive: int, sums: Sums) -> Curves:
    counts = ranked_counts(outcomes.y_score[:, positive], outcomes.y_true == positive, sums)
    true_positives, false_positives = (np.cumsum(each) for each in counts)
    recall, false_rate = true_positives / true_positives[-1], false_positives / false_positives[-1]
    precision = ratio(true_positives, true_positives + false_positives, 1)
    distance = recall + false_rate
    evenly = np.searchsorted(distance, np.linspace(0, distance[-1], _CURVE_POINTS))
    kept = np.unique(evenly.clip(max=len(distance) - 1))
    return Curves(recall[kept].tolist(), false_rate[kept].tolist(), precision[kept].tolist())
