"""What the score would be with the columns that were excluded as leaks, or without the main one."""

from dataclasses import dataclass, replace

import pandas as pd

from fairfit.arrays import Real, sample_rows
from fairfit.config.params import Split
from fairfit.metrics.metric import Metric
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.grouping import row_groups
from fairfit.preparation.plan import sources_of
from fairfit.selection.search import quick_model
from fairfit.tables.schema import Kind

_MAX_ROWS = 10_000
_MOST = 0.5  # of the model's gain over the baseline


@dataclass(frozen=True)
class Ablation:
    columns: list[str]
    score: Real  # of a quick model


@dataclass(frozen=True)
class Ablations:
    predictor: Predictor
    train: pd.DataFrame
    test: pd.DataFrame
    split: Split
    metric: Metric

    def with_leaks(self) -> Ablation | None:
        plan = self.predictor.plan
        return self._score(list(plan.leaks), plan.features | plan.leaks) if plan.leaks else None

    def without(self, name: str, test: float, baseline: float) -> Ablation | None:
        """Return the score without this input, if most of the gain over the baseline goes."""
        plan = self.predictor.plan
        others = {
            n: k for n, k in plan.features.items() if name not in sources_of([n], plan.derive)
        }
        found = self._score([name], others) if others and others != plan.features else None
        if found is None:
            return None
        power = 2 if self.metric.is_root else 1  # it is squares that add up
        kept = (baseline**power - found.score**power) / (baseline**power - test**power)
        return found if kept < _MOST else None

    def _score(self, columns: list[str], features: dict[str, Kind]) -> Ablation | None:
        train = self.train.iloc[sample_rows(len(self.train), _MAX_ROWS)]
        groups = row_groups(train, self.predictor.plan, self.split)
        plan = replace(self.predictor.plan, features=features)
        decision = self.predictor.performance.decision
        if not (quick := quick_model(train, plan, groups, self.split, decision)):
            return None
        model = replace(
            self.predictor, plan=plan, ensemble=quick[0], threshold=quick[1], adjustment=None
        )
        return Ablation(columns, self.metric.score(model.outcomes(self.test)))
