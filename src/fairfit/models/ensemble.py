"""A specification of a model, and the model that is fitted from it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.sentences import SentenceEncoder
from fairfit.features.vectorizer import Vectorizer
from fairfit.models.explanations import Explanation
from fairfit.models.member import Member
from fairfit.models.registry import family_of
from fairfit.preparation.outliers import stray_targets
from fairfit.preparation.plan import Plan
from fairfit.tables.profiles import Columns
from fairfit.tasks.task import Task

_BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Candidate:
    name: str
    family: str
    encoding: str
    params: dict[str, Any] = field(default_factory=dict)
    log_target: bool = False
    searched: list[str] = field(default_factory=list)  # the params that come from a grid
    half_life: float | None = None  # of a row's weight, as a share of the rows in order of time
    detrend: bool = False
    # What cross-validation then chooses:
    step: int = 0  # along the family's path
    growth: float = 1  # all training rows, over a fold's
    scale: float = 1  # undoes the bias of predicting through a logarithm
    weight: float = 1  # in the blend

    @property
    def grid_point(self) -> dict[str, Any]:
        return {name: self.params[name] for name in self.searched}


@dataclass(frozen=True)
class Recipe:
    """All that is needed to fit the same model on other rows, with nothing left to search."""

    automatic: bool
    seed: int
    n_rows: int  # that it was chosen on
    masked: list[str]
    reweight: list[str]
    terms: list[str]
    candidates: list[Candidate] = field(default_factory=list)
    temperature: float = 1
    monotone: dict[str, int] = field(default_factory=dict)  # each such column's direction
    time: str | None = None  # the column, where `auto` has a split by time
    text_model: SentenceEncoder | None = None
    ignores_outliers: bool = False

    @property
    def name(self) -> str:
        """The model as `train.model` names it."""
        return "auto" if self.automatic else self.candidates[0].family

    @property
    def may_hold_rows(self) -> bool:
        return any(family_of(each.family).may_hold_rows for each in self.candidates)

    def ignored_rows(self, table: pd.DataFrame, plan: Plan) -> Array:
        """Return which rows it does not learn from. They are scored all the same."""
        if not self.ignores_outliers:
            return np.zeros(len(table), bool)
        return stray_targets(table, plan)


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    vectorizer: Vectorizer
    members: list[Member]  # one for each of the recipe's candidates

    def scores(self, table: Columns, task: Task) -> Array:
        size = max(_BATCH_CELLS // (30 + len(self.vectorizer.kinds)), 1)
        batches = self.vectorizer.transform(table).batches(size)
        blend = np.concatenate([self._blend(batch) for _, batch in batches])
        return task.activate(blend, self.recipe.temperature)

    def _blend(self, matrix: FeatureMatrix) -> Array:
        pairs = zip(self.recipe.candidates, self.members, strict=True)
        parts = [each.weight * each.scale * member.predict(matrix) for each, member in pairs]
        blend: Array = np.sum(parts, axis=0)
        return blend

    def explain(self, task: Task) -> Explanation:
        """Return what the first member that can be read shows."""
        for candidate, member in zip(self.recipe.candidates, self.members, strict=True):
            if found := family_of(candidate.family).explain(member, self.vectorizer, task):
                return replace(found, log_target=found.log_target or candidate.log_target)
        return Explanation()
