"""One fitted model: its encoders, its estimator, its link and any trend."""

from dataclasses import dataclass
from typing import Any, Protocol

from fairfit.arrays import Array
from fairfit.features.encoder import Encoder, encode
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.trends import Trend
from fairfit.tasks.task import Link


class Estimator(Protocol):
    def predict(self, x: Any) -> Array:
        """Return one column of numbers or log odds, or a column of logits for each class."""


@dataclass(frozen=True)
class Member:
    encoders: list[Encoder]
    estimator: Estimator
    link: Link
    trend: Trend | None = None

    def predict(self, matrix: FeatureMatrix) -> Array:
        """Return numbers in the target's units, or log probabilities."""
        return self.output(self.estimator.predict(encode(self.encoders, matrix)), matrix)

    def output(self, raw: Array, matrix: FeatureMatrix) -> Array:
        """Return the prediction for which the estimator gave `raw`."""
        raw = raw + self.trend.offsets(matrix)[:, None] if self.trend else raw
        return matrix.totals(self.link.inverse(raw))
