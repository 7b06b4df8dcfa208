"""Whether a shuffled split flatters: the model is refitted, and scored on later rows or on
entities that it has not seen."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.config.documents import updated
from fairfit.config.params import Split
from fairfit.metrics.intervals import Estimate, estimates
from fairfit.metrics.metric import Metric
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.entities import entity_columns
from fairfit.preparation.grouping import LINKED, row_groups
from fairfit.preparation.splitting import SplitIndices, hash_split, time_cutoff, time_split
from fairfit.preparation.times import date_column
from fairfit.preparation.unexplained import targets_of
from fairfit.selection.fitting import refit
from fairfit.tables.profiles import as_day, as_floats, kind_of

_MAX_ROWS = 60_000
_MAIN_COLUMNS = 5
_NAMED_COLUMNS = 3
_MIN_ROWS = 20  # on each side


@dataclass(frozen=True)
class HarderScore:
    column: str
    score: Estimate
    shuffled: Estimate
    differs: bool  # beyond noise
    worse: bool
    cutoff: str | None = None  # where the future starts
    key: list[str] = field(default_factory=list)  # the columns that tell the entities


@dataclass(frozen=True)
class HarderSplits:
    predictor: Predictor
    train: pd.DataFrame
    test: pd.DataFrame
    split: Split
    metric: Metric
    test_score: Estimate

    def on_future(self) -> HarderScore | None:
        column = self.split.time or date_column(self.train)
        if column is None or self.split.method == "time":
            return None
        table = self._table.dropna(subset=column)
        times, groups = as_floats(table[column]), row_groups(table, self.predictor.plan, self.split)
        cutoff = time_cutoff(times, 1 - self.split.test_size)
        score = self._score(table, groups, time_split(times, groups, cutoff, self.split))
        start = as_day(cutoff) if kind_of(table[column]) == "date" else f"{cutoff:g}"
        return self._against_shuffled(column, score, start)

    def on_new_entities(self, important: list[str]) -> HarderScore | None:
        """Hold out whole entities, if one of these main columns, or some together, tell them."""
        if self.split.group or self.split.method in ("time", "given") or not important:
            return None
        plan, table = self.predictor.plan, self._table
        targets = targets_of(table[plan.target], plan.task.is_classifier)
        key = entity_columns(table[plan.inputs], important[:_MAIN_COLUMNS], targets)
        if not key or set(plan.key) <= set(key):
            return None
        by_entity = replace(plan, key=key), updated(self.split, duplicates="together")
        groups = row_groups(table.drop(columns=LINKED, errors="ignore"), *by_entity)
        score = self._score(table, groups, hash_split(groups, self.split))
        found = self._against_shuffled(" and ".join(key[:_NAMED_COLUMNS]), score)
        return found and replace(found, key=key)

    @cached_property
    def _table(self) -> pd.DataFrame:
        table = pd.concat([self.train, self.test], ignore_index=True)
        return table.iloc[sample_rows(len(table), _MAX_ROWS)]

    @cached_property
    def _shuffled(self) -> Estimate | None:
        # Fewer rows make a worse model, so a sample is compared with a shuffle of that sample.
        is_whole = len(self._table) == len(self.train) + len(self.test)
        if is_whole:
            return self.test_score
        groups = row_groups(self._table, self.predictor.plan, self.split)
        return self._score(self._table, groups, hash_split(groups, self.split))

    def _score(self, table: pd.DataFrame, groups: Array, indices: SplitIndices) -> Estimate | None:
        if min(map(len, indices)) < _MIN_ROWS:
            return None
        (train, test), predictor = indices, self.predictor
        ensemble = refit(
            predictor.ensemble.recipe, table.iloc[train], predictor.plan, groups[train]
        )
        outcomes = replace(predictor, ensemble=ensemble).outcomes(table.iloc[test])
        return estimates([self.metric], outcomes, groups[test]).get(self.metric.name)

    def _against_shuffled(
        self, column: str, score: Estimate | None, cutoff: str | None = None
    ) -> HarderScore | None:
        if score is None or (shuffled := self._shuffled) is None:
            return None
        change = score.value - shuffled.value
        noise = float(np.hypot(score.high - score.low, shuffled.high - shuffled.low)) / 2
        differs, worse = abs(change) > noise, self.metric.sign * change > 0
        return HarderScore(column, score, shuffled, differs, worse, cutoff)
