"""The data behind the charts. All of it is aggregated, so it may go into git."""

import numpy as np

from fairfit.arrays import Array, ratio
from fairfit.files import Json
from fairfit.metrics.scores import Outcomes, Sums, class_counts, ranked_counts

_POINTS = 80


def _followed(outcomes: Outcomes) -> tuple[Array, Array]:
    """A prediction and its outcome: the amount, the positive class, or the class most expected."""
    if not outcomes.classes:
        return outcomes.scores, outcomes.truth
    if outcomes.classes == 2:
        return outcomes.scores[:, 1], outcomes.truth == 1
    return outcomes.scores.max(axis=1), outcomes.truth == outcomes.scores.argmax(axis=1)


def deciles(outcomes: Outcomes) -> list[Json]:
    """Calibration and lift: tenths of the rows, the highest predictions first."""
    predicted, actual = _followed(outcomes)
    weights = outcomes.weights
    parts = np.array_split(
        np.argsort(-predicted, kind="stable"), int(np.clip(len(actual) // 5, 1, 10))
    )
    overall = np.average(actual, weights=weights)
    rows = []
    for number, part in enumerate(parts, 1):
        seen = np.average(actual[part], weights=weights[part])
        expected = np.average(predicted[part], weights=weights[part])
        rows.append(
            {
                "decile": number,
                "predicted": expected,
                "actual": seen,
                "lift": float(ratio(seen, overall, 0)),
            }
        )
    return rows


def class_details(outcomes: Outcomes, classes: list[str]) -> Json:
    sums, size = Sums.plain(outcomes.weights), len(classes)
    right, have, given = (each[0] for each in class_counts(outcomes, sums))
    rows = np.bincount(outcomes.truth, minlength=size)
    per_class = zip(classes, rows, ratio(right, given), ratio(right, have), strict=True)
    charted = [1] if size == 2 else np.argsort(-rows, kind="stable")[:6].tolist()
    return {
        "confusion": sums.by(outcomes.truth * size + outcomes.answers, size**2).reshape(size, size),
        "per_class": [
            dict(zip(("class", "rows", "precision", "recall"), each, strict=True))
            for each in per_class
        ],
        "curves": {
            classes[c]: _curves(outcomes, c, sums) for c in charted if 0 < rows[c] < rows.sum()
        },
    }


def _curves(outcomes: Outcomes, positive: int, sums: Sums) -> Json:
    counts = ranked_counts(outcomes.scores[:, positive], outcomes.truth == positive, sums)
    hits, alarms = (np.cumsum(each) for each in counts)
    along = hits / hits[-1] + alarms / alarms[-1]
    kept = np.unique(
        np.searchsorted(along, np.linspace(0, along[-1], _POINTS)).clip(max=len(along) - 1)
    )
    return {
        "recall": hits[kept] / hits[-1],
        "false_positive_rate": alarms[kept] / alarms[-1],
        "precision": ratio(hits, hits + alarms, 1)[kept],
    }
