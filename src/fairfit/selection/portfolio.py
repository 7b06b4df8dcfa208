"""The candidates of `train.model: auto`. Budgets follow from the table's size, never the clock."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fairfit.features.encodings import effect_columns
from fairfit.features.training_data import TrainingData
from fairfit.metrics.metric import Metric
from fairfit.models.boosting import BOOSTING_PATH
from fairfit.models.ensemble import Candidate
from fairfit.models.linear import RIDGE, RIDGE_PATH
from fairfit.models.neural import NEURAL_NETWORK
from fairfit.models.trees import BLENDED_FOREST

LARGE = 100_000  # rows from which one validation fold judges as well as five
_BUDGETED_ROWS = 3_000_000  # more get as many rounds, and so take longer
_SMALL = 1200
_TINY = 500
_WIDE = 200  # columns
_NARROW = 4
_FOREST_COLUMNS = 15  # tried at each split, at most
_ROWS_PER_LEAF_ROW = 10_000  # which bounds a forest's size
_MANY_CLASSES = 20


class _Shape(NamedTuple):
    encoding: str
    learning_rate: float
    params: dict[str, Any]


_SHAPES = {
    "shallow": _Shape(
        "target", 0.08, {"num_leaves": 6, "feature_fraction": 0.4, "min_data_in_leaf": 10}
    ),
    "deep": _Shape("native", 0.06, {"num_leaves": 48, "feature_fraction": 0.6}),
    "randomised": _Shape(
        "target",
        0.06,
        {"num_leaves": 24, "feature_fraction": 0.7, "min_data_in_leaf": 5, "extra_trees": True},
    ),
    "words": _Shape("native", 0.1, {"num_leaves": 31}),
    "stumps": _Shape("native", 0.15, {"num_leaves": 3, "min_data_in_leaf": 5, "max_bin": 1023}),
    "wide": _Shape(
        "target", 0.05, {"num_leaves": 128, "feature_fraction": 0.35, "min_data_in_leaf": 3}
    ),
    "randomised levels": _Shape(
        "native", 0.08, {"num_leaves": 64, "min_data_in_leaf": 3, "extra_trees": True}
    ),
}
_ADDITIVE = Candidate(
    "additive", RIDGE_PATH.name, RIDGE_PATH.encoding, {"penalties": [300, 100, 30, 10, 3, 1, 0.3]}
)
_EMBEDDED = replace(_ADDITIVE, name="text model", encoding="embedded")
_LINES = replace(_ADDITIVE, name="additive, with lines", encoding="lines")
_EFFECTS = replace(_ADDITIVE, name="fixed effects", encoding="fixed_effects", half_life=0.1)
_LINEAR = Candidate("linear", RIDGE.name, RIDGE.encoding)


@dataclass(frozen=True)
class _Size:
    rows: int
    columns: int
    outputs: int
    thorough: bool


def portfolio(data: TrainingData, effort: str, metric: Metric) -> list[Candidate]:
    """Return the candidates. The first also decides on a log target and a trend."""
    return _by_size(data, effort, metric) + [_EMBEDDED] * bool(data.vectorizer.text_model)


def _by_size(data: TrainingData, effort: str, metric: Metric) -> list[Candidate]:
    vectorizer = data.vectorizer
    columns = len(vectorizer.number_names) + len(vectorizer.levels)
    size = _Size(len(data), columns, data.task.n_outputs, effort == "thorough")
    if vectorizer.vocabularies and not columns:
        return [_ADDITIVE, _boosting("words", size)]

    bigger = {"num_leaves": 127} if size.rows >= LARGE else {}
    follows_metric = metric.boosting_objective and not (data.task.tweedie_power or data.monotone)
    objective = {"objective": metric.boosting_objective} if follows_metric else {}
    deep = _boosting("deep", size, {**bigger, **objective})
    randomised = _boosting("randomised", size, bigger)
    network = _network("neural network", size, [128, 128], 0.01)
    by_time = data.times is not None
    recent = [replace(deep, name="boosting, recent rows", half_life=0.05)] * by_time
    recent += [_EFFECTS] * bool(by_time and effect_columns(data))
    if size.rows >= LARGE:
        for_text = [_ADDITIVE] * bool(vectorizer.vocabularies)
        return [deep, network, *recent, *for_text, *[randomised] * size.thorough]
    if size.outputs > _MANY_CLASSES:  # boosting grows a tree for each class
        return [_ADDITIVE, network, deep]
    chosen = [_boosting("shallow", size), _ADDITIVE, deep, randomised, network, _forest(size)]
    chosen += recent + [_LINES] * by_time
    if size.thorough:
        chosen += [_boosting(shape, size) for shape in ("stumps", "wide", "randomised levels")]
        chosen.append(_network("neural network, wide", size, [256, 256], 0.006))
        chosen.append(_network("neural network, deep", size, [128, 96, 64], 0.01))
    return chosen


def quick_portfolio(data: TrainingData) -> list[Candidate]:
    """Return a few candidates that between them come near the whole portfolio."""
    size = _Size(len(data), len(data.vectorizer.kinds), data.task.n_outputs, thorough=False)
    changes = {
        "learning_rate": 0.15,
        "num_iterations": 200,
        "num_leaves": 12,
        "feature_fraction": 1,
    }
    return [_boosting("shallow", size, changes), _ADDITIVE, _LINEAR]


def _boosting(shape: str, size: _Size, changes: Mapping[str, Any] | None = None) -> Candidate:
    encoding, rate, usual = _SHAPES[shape]
    params = {**usual, **(changes or {})}
    work = (
        min(size.rows, _BUDGETED_ROWS)
        * (size.columns + 20)
        * size.outputs
        * (5 if size.rows < LARGE else 0.3)
    )
    budget, most_rounds = (6e10, 6000) if size.thorough else (1.2e10, 2000)
    rounds = int(np.clip(budget / work, 100, most_rounds))
    # Few rounds must take longer steps to arrive.
    rate = min(max(rate / (2 if size.thorough or size.rows < _SMALL else 1), 40 / rounds), 0.2)
    if size.rows < _TINY:
        params |= {"min_data_in_leaf": int(np.clip(size.rows // 25, 1, 5)), "min_data_in_bin": 1}
    if size.columns > _WIDE:
        params |= {"feature_fraction": 0.2, "max_bin": 63}
    if size.columns < _NARROW:
        params["feature_fraction"] = 1
    shared = {
        "learning_rate": rate,
        "num_iterations": rounds,
        "lambda_l2": 1,
        "min_data_per_group": 20,
    }
    return Candidate(f"boosting, {shape}", BOOSTING_PATH.name, encoding, shared | params)


def _forest(size: _Size) -> Candidate:
    params = {
        "n_estimators": 120 if size.thorough else 40,
        "max_features": min(0.5, _FOREST_COLUMNS / size.columns),
        "bootstrap": True,
        "min_samples_leaf": 2 + size.rows // _ROWS_PER_LEAF_ROW,
    }
    return Candidate("extra trees", BLENDED_FOREST.name, BLENDED_FOREST.encoding, params)


def _network(name: str, size: _Size, layers: list[int], rate: float) -> Candidate:
    examples = (3e6 if size.thorough else 4e5) * (1 if size.rows < LARGE else 18)
    epochs = int(np.clip(examples / size.rows, 5, 200 if size.thorough else 80))
    params = {"layers": layers, "rate": rate, "epochs": epochs}
    return Candidate(name, NEURAL_NETWORK.name, NEURAL_NETWORK.encoding, params)
