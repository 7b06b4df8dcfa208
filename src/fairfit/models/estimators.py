"""Fitted estimators. Each gives a column of numbers, or a column of log odds for each class."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from fairfit.arrays import Array
from fairfit.metrics.scores import PROBABILITY_FLOOR
from fairfit.models.booster_files import StoredBooster
from fairfit.models.skops_files import StoredEstimator
from fairfit.models.stored import StoredArray
from fairfit.models.trees import Trees


def by_class(raw: Array, classifies: bool) -> Array:
    """Two classes come as one column of log odds, against the first."""
    raw = raw.reshape(len(raw), -1)
    return np.column_stack([np.zeros(len(raw)), raw]) if classifies and raw.shape[1] == 1 else raw


@dataclass(frozen=True)
class Network:
    """Layers with a ReLU between them. One layer is a linear model."""

    weights: list[StoredArray]
    biases: list[StoredArray]
    kind: Literal["network"] = "network"

    def predict(self, x: Any, classifies: bool) -> Array:
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            x = (np.maximum(x, 0) if layer else x) @ weights + biases
        return by_class(x, classifies)


@dataclass(frozen=True)
class Boosted:
    booster: StoredBooster
    kind: Literal["boosted"] = "boosted"

    def predict(self, x: Any, classifies: bool) -> Array:
        threads = 1 if x.shape[0] < 50 else 0
        raw = self.booster.predict(as_trained(x), raw_score=classifies, num_threads=threads)
        return by_class(raw, classifies)


def as_trained(x: Any) -> Any:
    """The cuts were learnt on float32, and a float64 next to one could fall on its other side."""
    return x.astype(np.float32, copy=False)


@dataclass(frozen=True)
class Wrapped:
    """Any scikit-learn estimator."""

    estimator: StoredEstimator
    kind: Literal["wrapped"] = "wrapped"

    def predict(self, x: Any, classifies: bool) -> Array:
        if not classifies:
            return by_class(self.estimator.predict(x), classifies)
        if hasattr(self.estimator, "predict_proba"):
            odds: Array = np.log(np.maximum(self.estimator.predict_proba(x), PROBABILITY_FLOOR))
            return odds
        return by_class(self.estimator.decision_function(x), classifies)


Estimator = Annotated[Network | Boosted | Trees | Wrapped, Field(discriminator="kind")]
