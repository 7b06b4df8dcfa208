"""One fitted model: its encoders, its estimator and its link."""

from dataclasses import dataclass
from typing import Any, Protocol

from fairfit.arrays import Array
from fairfit.features.encoder import Encoder, encode
from fairfit.features.matrix import FeatureMatrix
from fairfit.tasks.task import Link


class Estimator(Protocol):
    def predict(self, x: Any) -> Array:
        """Return one column of numbers or log odds, or a column of logits for each class."""


@dataclass(frozen=True)
class Member:
    encoders: list[Encoder]
    estimator: Estimator
    link: Link

    def predict(self, matrix: FeatureMatrix) -> Array:
        """Return numbers in the target's units, or log probabilities."""
        raw = self.estimator.predict(encode(self.encoders, matrix))
        return matrix.totals(self.link.inverse(raw))
