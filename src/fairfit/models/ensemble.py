"""A specification of a model, and the model that is fitted from it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fairfit.arrays import Array
from fairfit.models.blocks import Block, encode
from fairfit.models.encoding import Style
from fairfit.models.estimators import Estimator
from fairfit.models.layout import Layout, Matrix
from fairfit.tables.profiles import Columns

_BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Candidate:
    name: str
    learner: str
    encoding: Style
    params: dict[str, Any] = field(default_factory=dict)
    log_target: bool = False
    # What cross-validation then chooses:
    step: int = 0  # along the learner's path
    growth: float = 1  # of all training rows over a fold's
    scale: float = 1  # undoes the bias of predicting through a logarithm
    share: float = 1  # in the blend


@dataclass(frozen=True)
class Recipe:
    """All that is needed to fit the same model on other rows, with nothing left to search."""

    name: str
    candidates: list[Candidate]
    sharpness: float  # calibration: a factor on the log odds
    seed: int
    rows: int  # that it was chosen on
    masked: list[str]
    reweight: list[str]
    terms: list[str]

    @property
    def may_hold_rows(self) -> bool:
        """Nearest neighbours do, and so may an estimator that we do not know, such as an SVM."""
        return any(each.learner == "knn" or "." in each.learner for each in self.candidates)


@dataclass(frozen=True)
class Output:
    """From an estimator's columns to the target's units, or to log odds for every class."""

    classes: int
    present: list[int]  # the classes that the estimator met
    absent_odds: float
    log_offset: float | None  # the target was fitted as log(target + offset)
    log_ceiling: float
    floor: float | None

    def apply(self, raw: Array) -> Array:
        if self.classes:
            odds = np.full((len(raw), self.classes), self.absent_odds)
            odds[:, self.present] = log_shares(raw)
            return odds
        amounts: Array = raw[:, 0]
        if self.log_offset is not None:
            amounts = np.exp(np.minimum(amounts, self.log_ceiling)) - self.log_offset
        return amounts if self.floor is None else np.maximum(amounts, self.floor)


def log_shares(odds: Array) -> Array:
    odds = odds - odds.max(axis=1, keepdims=True)
    shares: Array = odds - np.log(np.exp(odds).sum(axis=1, keepdims=True))
    return shares


def finished(blend: Array, sharpness: float = 1) -> Array:
    """Probabilities from log odds. Amounts stay as they are."""
    return np.exp(log_shares(sharpness * blend)) if blend.ndim == 2 else blend


@dataclass(frozen=True)
class Member:
    blocks: list[Block]
    estimator: Estimator
    output: Output

    def predict(self, matrix: Matrix) -> Array:
        return self.output.apply(
            self.estimator.predict(encode(self.blocks, matrix), len(self.output.present) > 1)
        )


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    layout: Layout
    members: list[Member]

    def scores(self, table: Columns) -> Array:
        matrix = self.layout.matrix(table)
        size = max(_BATCH_CELLS // (30 + len(self.layout.kinds)), 1)
        return finished(
            np.concatenate([self._blend(batch) for batch in matrix.batches(size)]),
            self.recipe.sharpness,
        )

    def _blend(self, matrix: Matrix) -> Array:
        pairs = zip(self.recipe.candidates, self.members, strict=True)
        parts = [each.share * each.scale * member.predict(matrix) for each, member in pairs]
        blend: Array = np.sum(parts, axis=0)
        return blend
