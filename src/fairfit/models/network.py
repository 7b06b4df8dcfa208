"""Linear models and neural networks as plain arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fairfit.arrays import Array

_BATCH_ROWS = 8192  # so that the hidden layers of a large table are never all in memory


@dataclass(frozen=True)
class Network:
    """Dense layers with a ReLU between them. One layer is a linear model."""

    weights: list[Array]
    biases: list[Array]

    def predict(self, x: Any) -> Array:
        starts = range(0, max(x.shape[0], 1), _BATCH_ROWS)
        return np.concatenate([self._forward(x[at : at + _BATCH_ROWS]) for at in starts])

    def _forward(self, x: Any) -> Array:
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            x = (np.maximum(x, 0) if layer else x) @ weights + biases
        return np.asarray(x)
