"""The candidates of `train.model: auto`. Budgets follow from the table's size, never the clock."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fairfit.models.encoding import Style
from fairfit.models.ensemble import Candidate
from fairfit.models.fitting import Course

LARGE = 100_000  # rows from which one held-out fold judges as well as five


@dataclass(frozen=True)
class _Size:
    rows: int
    columns: int
    outputs: int
    words: bool
    thorough: bool


def portfolio(course: Course, effort: str, metric: str) -> list[Candidate]:
    """The first candidate is a cheap one: it also decides whether to take the target's log."""
    examples = course.examples
    size = _Size(
        len(examples.y),
        len(course.layout.number_names) + len(course.layout.levels),
        examples.classes if examples.classes > 2 else 1,
        bool(course.layout.vocabularies),
        effort == "thorough",
    )
    loss = {"objective": "l1"} if metric == "mae" else {}
    rows = size.rows
    linear = Candidate(
        "additive", "penalised", "additive", {"penalties": [300, 100, 30, 10, 3, 1, 0.3]}
    )
    if size.words and not size.columns:
        return [linear, _boosting("boosting, deep", "levels", size, 0.1, num_leaves=31)]
    shallow = _boosting(
        "boosting, shallow",
        "means",
        size,
        0.08,
        num_leaves=6,
        feature_fraction=0.4,
        min_data_in_leaf=10,
    )
    deep = _boosting(
        "boosting, deep",
        "levels",
        size,
        0.06,
        num_leaves=48 if rows < LARGE else 127,
        feature_fraction=0.6,
        **loss,
    )
    randomised = _boosting(
        "boosting, randomised",
        "means",
        size,
        0.06,
        num_leaves=24 if rows < LARGE else 127,
        feature_fraction=0.7,
        extra_trees=True,
        min_data_in_leaf=5,
    )
    network = _network("neural network", size, [128, 64], 0.003)
    if rows >= LARGE:
        return [deep, network] + [linear] * size.words + [randomised] * size.thorough
    if size.outputs > 20:
        return [linear, network, deep]
    chosen = [shallow, deep, randomised, linear, network]
    if size.thorough:
        chosen += [
            _boosting(
                "boosting, stumps",
                "levels",
                size,
                0.15,
                num_leaves=3,
                min_data_in_leaf=5,
                max_bin=1023,
            ),
            _boosting(
                "boosting, wide",
                "means",
                size,
                0.05,
                num_leaves=128,
                feature_fraction=0.35,
                min_data_in_leaf=3,
            ),
            _boosting(
                "boosting, randomised levels",
                "levels",
                size,
                0.08,
                num_leaves=64,
                extra_trees=True,
                min_data_in_leaf=3,
            ),
            _network("neural network, wide", size, [256, 128, 64], 0.002),
            _network("neural network, narrow", size, [64, 64], 0.005),
        ]
    return chosen


def _boosting(name: str, encoding: Style, size: _Size, rate: float, **params: Any) -> Candidate:
    work = size.rows * (size.columns + 20) * size.outputs * (5 if size.rows < LARGE else 0.3)
    rounds = int(
        np.clip((6e10 if size.thorough else 1.2e10) / work, 100, 6000 if size.thorough else 2000)
    )
    # Few rounds must take longer steps to arrive.
    rate = min(max(rate / (2 if size.thorough else 1), 40 / rounds), 0.2)
    if size.rows < 500:
        params |= {"min_data_in_leaf": int(np.clip(size.rows // 25, 1, 5)), "min_data_in_bin": 1}
    if size.columns > 200:
        params |= {"feature_fraction": 0.2, "max_bin": 63}
    if size.columns < 4:
        params["feature_fraction"] = 1
    settings = {"learning_rate": rate, "rounds": rounds, "lambda_l2": 1, "min_data_per_group": 20}
    return Candidate(name, "boost", encoding, settings | params)


def _network(name: str, size: _Size, layers: list[int], rate: float) -> Candidate:
    examples = (3e6 if size.thorough else 4e5) * (1 if size.rows < LARGE else 18)
    epochs = int(np.clip(examples / size.rows, 5, 200 if size.thorough else 80))
    return Candidate(
        name,
        "neural",
        "neural",
        {"layers": layers, "rate": rate, "penalty": 0.01, "epochs": epochs},
    )
