"""Whether a shuffled split flatters: the model is fitted again, and scored on later rows or on
the rows of things that it has not met."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.config.params import Split
from fairfit.files import Json
from fairfit.metrics.intervals import Estimate, estimates
from fairfit.metrics.scores import METRICS
from fairfit.models.fitting import refit
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.identifiers import may_identify_entities
from fairfit.preparation.splitting import Sides, cut_time, past_and_future, stable_sides
from fairfit.preparation.units import units_of
from fairfit.tables.labels import name_words
from fairfit.tables.profiles import as_day, as_floats

_MOST_ROWS = 60_000


def event_date(table: pd.DataFrame, split: Split) -> str | None:
    """The column that says when a row happened. A date of birth does not."""
    dates = [
        name
        for name, dtype in table.dtypes.items()
        if dtype.kind == "M"
        and not any(word in ("dob", "born") or "birth" in word for word in name_words(name))
        and table[name].notna().mean() > 0.8
        and table[name].nunique() > 1
    ]
    return split.time or next(iter(dates), None)


@dataclass(frozen=True)
class HarderSplits:
    predictor: Predictor
    train: pd.DataFrame
    test: pd.DataFrame
    split: Split
    metric: str
    tested: Estimate

    def on_future(self) -> Json | None:
        column = event_date(self.train, self.split)
        if column is None or self.split.method == "time":
            return None
        table = self._rows.dropna(subset=column)
        times, units = as_floats(table[column]), self._units(table)
        cut = cut_time(times, 1 - self.split.test_size)
        future = self._refitted(table, units, past_and_future(times, units, cut, self.split))
        start = as_day(cut) if table[column].dtype.kind == "M" else f"{cut:g}"
        return self._beside_shuffle("future", future, {"column": column, "from": start})

    def on_new_things(self, leaned_on: list[str]) -> Json | None:
        """For the first of these columns that may name things whose rows are on both sides."""
        if self.split.group or self.split.method in ("time", "given"):
            return None
        features = (name for name in leaned_on if [name] != self.predictor.plan.key)
        column = next((name for name in features if may_identify_entities(self.train[name])), None)
        if column is None:
            return None
        grouped = self.split.model_copy(update={"group": column})
        units = units_of(self._rows, self.predictor.plan, grouped)
        new = self._refitted(self._rows, units, stable_sides(units, self.split))
        return self._beside_shuffle("new", new, {"column": column})

    @cached_property
    def _rows(self) -> pd.DataFrame:
        table = pd.concat([self.train, self.test], ignore_index=True)
        return table.iloc[sample_rows(len(table), _MOST_ROWS)]

    @cached_property
    def _shuffled(self) -> Estimate | None:
        """Fewer rows make a worse model, so a sample is compared with a shuffle of that sample."""
        if len(self._rows) == len(self.train) + len(self.test):
            return self.tested
        units = self._units(self._rows)
        return self._refitted(self._rows, units, stable_sides(units, self.split))

    def _units(self, table: pd.DataFrame) -> Array:
        return units_of(table, self.predictor.plan, self.split)

    def _refitted(self, table: pd.DataFrame, units: Array, sides: Sides) -> Estimate | None:
        if min(len(sides.train), len(sides.test)) < 20:
            return None
        recipe, plan = self.predictor.ensemble.recipe, self.predictor.plan
        ensemble = refit(recipe, table.iloc[sides.train], plan, units[sides.train])
        outcomes = replace(self.predictor, ensemble=ensemble).outcomes(table.iloc[sides.test])
        return estimates(outcomes, units[sides.test]).get(self.metric)

    def _beside_shuffle(self, name: str, harder: Estimate | None, about: Json) -> Json | None:
        if harder is None or (shuffled := self._shuffled) is None:
            return None
        noise = np.hypot(harder.high - harder.low, shuffled.high - shuffled.low) / 2
        return about | {
            name: asdict(harder),
            "shuffled": asdict(shuffled),
            "differs": abs(harder.value - shuffled.value) > noise,
            "worse": METRICS[self.metric].sign * (harder.value - shuffled.value) > 0,
        }
