"""The rows that a bias check looks at."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from fairfit.arrays import Array
from fairfit.metrics.metric import Outcomes, Response
from fairfit.preparation.plan import Plan
from fairfit.tasks.task import Task


@dataclass(frozen=True)
class ScoredRows:
    table: pd.DataFrame
    outcomes: Outcomes
    clusters: Array
    task: Task
    features: list[str]  # other than text
    texts: list[str]
    response: Response = "probabilities"  # the most that the outcomes hold

    @classmethod
    def by_plan(cls, plan: Plan, table: pd.DataFrame, outcomes: Outcomes, clusters: Array) -> Self:
        texts = plan.features_of_kind("text")
        features = [name for name in plan.features if name not in texts]
        return cls(table, outcomes, clusters, plan.task, features, texts)

    def take(self, rows: Array) -> Self:
        outcomes, clusters = self.outcomes.take(rows), self.clusters[rows]
        return replace(self, table=self.table.iloc[rows], outcomes=outcomes, clusters=clusters)
