"""All that is shown of a table, by `fairfit explore` and in the report."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.exploration.associations import Association, associations, strongest
from fairfit.exploration.columns import ColumnSummary, summarise
from fairfit.exploration.oddities import Oddity, oddities
from fairfit.features.vectorizer import coordinate_pairs
from fairfit.tables.labels import labels_of
from fairfit.tables.profiles import as_floats, kind_of
from fairfit.tables.schema import Kind
from fairfit.tasks.task import Task

_ASSOCIATION_ROWS = 10_000
_ASSOCIATION_CELLS = 1_000_000
_MAP_ROWS = 3000
_CYCLES = ("hour", "day_of_week", "month")


@dataclass(frozen=True)
class Target:
    """What is averaged in each bin: a number, or whether a row has one class."""

    name: str
    label: str | None
    y: Array  # NaN where a row has no target

    @classmethod
    def of(cls, values: pd.Series, task: Task) -> Target:
        y = task.encode(values).astype(float)
        if not task.is_classifier:
            return cls(str(values.name), None, y)
        shown = 1 if task.has_threshold else int(np.bincount(y[y >= 0].astype(int)).argmax())
        return cls(str(values.name), task.classes[shown], np.where(y < 0, np.nan, y == shown))


@dataclass(frozen=True)
class Places:
    names: tuple[str, str]  # of the latitude and the longitude
    latitudes: Array
    longitudes: Array
    y: Array | None
    n_rows: int  # that have both, of which these are a sample


@dataclass(frozen=True)
class Exploration:
    n_rows: int
    n_repeated: int  # rows that equal an earlier one
    target: Target | None
    columns: list[ColumnSummary]  # the target first
    oddities: list[Oddity]
    associations: list[Association]
    with_target: list[Association]
    maps: list[Places]


def explore(table: pd.DataFrame, kinds: Mapping[str, Kind], target: Target | None) -> Exploration:
    names = sorted(kinds, key=lambda name: not target or name != target.name)
    table, y = table[names].reset_index(drop=True), target.y if target else None
    is_classes = {target.name: target.label is not None} if target else {}
    summaries = {
        name: summarise(
            values,
            "category" if is_classes.get(name) else kinds[name],
            None if name in is_classes else y,
        )
        for name, values in table.items()
    }
    rows = sample_rows(len(table), min(_ASSOCIATION_ROWS, _ASSOCIATION_CELLS // len(names)))
    sample = {name: table[name].iloc[rows] for name in names if kinds[name] != "text"}
    with_target = []
    if target:
        own = sample.pop(target.name)
        own = pd.Series(labels_of(own), dtype="str") if target.label else own
        binned = {name: pd.Series(summaries[name][1][rows]).astype("str") for name in names[1:]}
        with_target = _with_target(own, sample, binned)
    numbers = [name for name in names if kinds[name] == "number"]
    return Exploration(
        len(table),
        int(table.duplicated().sum()),
        target,
        [summary for summary, _ in summaries.values()],
        [each for name in names for each in oddities(table[name], kinds[name])],
        strongest(associations(sample)) if len(sample) > 1 else [],
        with_target,
        [_places(table, pair, y) for pair in coordinate_pairs(table, numbers)],
    )


def _with_target(
    target: pd.Series, columns: Mapping[str, pd.Series], binned: Mapping[str, pd.Series]
) -> list[Association]:
    """In bins, a column also shows a relation that rises and falls, or that lies in its blanks."""

    def strength(values: pd.Series) -> float:
        found = associations({"target": target, "column": values})
        return float(found.iloc[0, 1]) if len(found) > 1 else 0

    found = {}
    for name, bins in binned.items():
        own = columns.get(name)
        cycles = (
            [getattr(own.dt, part).astype("str") for part in _CYCLES]
            if own is not None and kind_of(own) == "date"
            else []
        )
        as_it_is, in_bins = 0 if own is None else strength(own), max(map(strength, [bins, *cycles]))
        found[name] = in_bins if in_bins > abs(as_it_is) + 0.1 else as_it_is
    return strongest(pd.Series(found, dtype=float).to_frame(""))


def _places(table: pd.DataFrame, names: tuple[str, str], y: Array | None) -> Places:
    north, east = (as_floats(table[name]) for name in names)
    placed = np.flatnonzero(np.isfinite(north + east))
    rows = placed[sample_rows(len(placed), _MAP_ROWS)]
    if len(rows) and np.ptp(east[rows] % 360) < np.ptp(east[rows]) / 2:  # across the date line
        east = east % 360
    return Places(names, north[rows], east[rows], None if y is None else y[rows], len(placed))
