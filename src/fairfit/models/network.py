"""Linear models and neural networks as plain arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fairfit.arrays import Array


@dataclass(frozen=True)
class Network:
    """Dense layers with a ReLU between them. One layer is a linear model."""

    weights: list[Array]
    biases: list[Array]

    def predict(self, x: Any) -> Array:
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            x = (np.maximum(x, 0) if layer else x) @ weights + biases
        return np.asarray(x)
