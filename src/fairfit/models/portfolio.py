"""The candidates of `train.model: auto`. Budgets follow from the table's size, never the clock."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairfit.models.encoding import Style
from fairfit.models.ensemble import Candidate
from fairfit.models.fitting import Course

LARGE = 100_000  # rows from which one held-out fold judges as well as five


_SHAPES: dict[str, tuple[Style, float, dict[str, Any]]] = {
    "shallow": ("means", 0.08, {"num_leaves": 6, "feature_fraction": 0.4, "min_data_in_leaf": 10}),
    "deep": ("levels", 0.06, {"num_leaves": 48, "feature_fraction": 0.6}),
    "randomised": (
        "means",
        0.06,
        {"num_leaves": 24, "feature_fraction": 0.7, "min_data_in_leaf": 5, "extra_trees": True},
    ),
    "words": ("levels", 0.1, {"num_leaves": 31}),
    "stumps": ("levels", 0.15, {"num_leaves": 3, "min_data_in_leaf": 5, "max_bin": 1023}),
    "wide": ("means", 0.05, {"num_leaves": 128, "feature_fraction": 0.35, "min_data_in_leaf": 3}),
    "randomised levels": (
        "levels",
        0.08,
        {"num_leaves": 64, "min_data_in_leaf": 3, "extra_trees": True},
    ),
}
_ADDITIVE = Candidate(
    "additive", "penalised", "additive", {"penalties": [300, 100, 30, 10, 3, 1, 0.3]}
)
_FOREST = Candidate("forest", "forest", "plain", {"n_estimators": 40, "max_features": 0.4})


@dataclass(frozen=True)
class _Size:
    rows: int
    columns: int
    outputs: int
    thorough: bool


def portfolio(course: Course, effort: str, metric: str) -> list[Candidate]:
    """The first candidate also decides whether to take the target's log."""
    classes, layout = course.examples.classes, course.layout
    columns = len(layout.number_names) + len(layout.levels)
    size = _Size(
        len(course.examples.y), columns, classes if classes > 2 else 1, effort == "thorough"
    )
    if layout.vocabularies and not columns:
        return [_ADDITIVE, _boosting("words", size)]
    bigger = {"num_leaves": 127} if size.rows >= LARGE else {}
    deep = _boosting("deep", size, bigger | ({"objective": "l1"} if metric == "mae" else {}))
    randomised = _boosting("randomised", size, bigger)
    network = _network("neural network", size, [128, 64], 0.003)
    if size.rows >= LARGE:
        return (
            [deep, network] + [_ADDITIVE] * bool(layout.vocabularies) + [randomised] * size.thorough
        )
    if size.outputs > 20:  # boosting grows a tree for each class
        return [_ADDITIVE, network, deep]
    chosen = [_boosting("shallow", size), deep, randomised, _ADDITIVE, network]
    if layout.places and not classes and columns <= 30:
        chosen.append(_FOREST)  # deep trees follow a map street by street
    if size.thorough:
        chosen += [_boosting(shape, size) for shape in ("stumps", "wide", "randomised levels")]
        chosen.append(_network("neural network, wide", size, [256, 128, 64], 0.002))
        chosen.append(_network("neural network, narrow", size, [64, 64], 0.005))
    return chosen


def _boosting(shape: str, size: _Size, changes: Mapping[str, Any] | None = None) -> Candidate:
    encoding, rate, usual = _SHAPES[shape]
    params = {**usual, **(changes or {})}
    work = size.rows * (size.columns + 20) * size.outputs * (5 if size.rows < LARGE else 0.3)
    rounds = int(
        np.clip((6e10 if size.thorough else 1.2e10) / work, 100, 6000 if size.thorough else 2000)
    )
    # Few rounds must take longer steps to arrive.
    rate = min(max(rate / (2 if size.thorough or size.rows < 1200 else 1), 40 / rounds), 0.2)
    if size.rows < 500:
        params |= {"min_data_in_leaf": int(np.clip(size.rows // 25, 1, 5)), "min_data_in_bin": 1}
    if size.columns > 200:
        params |= {"feature_fraction": 0.2, "max_bin": 63}
    if size.columns < 4:
        params["feature_fraction"] = 1
    settings = {"learning_rate": rate, "rounds": rounds, "lambda_l2": 1, "min_data_per_group": 20}
    return Candidate(f"boosting, {shape}", "boost", encoding, settings | params)


def _network(name: str, size: _Size, layers: list[int], rate: float) -> Candidate:
    examples = (3e6 if size.thorough else 4e5) * (1 if size.rows < LARGE else 18)
    epochs = int(np.clip(examples / size.rows, 5, 200 if size.thorough else 80))
    return Candidate(
        name,
        "neural",
        "neural",
        {"layers": layers, "rate": rate, "penalty": 0.01, "epochs": epochs},
    )
