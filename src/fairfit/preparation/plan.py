"""What `clean` decides, and every later stage follows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Derived, Params
from fairfit.preparation.expressions import Expression
from fairfit.preparation.hashing import row_hashes
from fairfit.tables.cells import with_columns
from fairfit.tables.profiles import as_floats, kind_of
from fairfit.tables.schema import Column, Kind
from fairfit.tasks import TASKS
from fairfit.tasks.bounds import Bounds
from fairfit.tasks.task import Task


@dataclass(frozen=True)
class Plan:
    target: str
    task_name: str
    classes: list[str]
    id: str | None
    weight: str | None
    key: list[str]
    features: dict[str, Kind]  # in the model's order
    derive: list[Derived]
    inputs: list[str]  # the columns that a new table must have
    columns: dict[str, Column]  # how to parse the inputs, the target and the weight
    headerless_columns: list[str]  # those of a training file that has no header
    bounds: Bounds = (None, None)
    exposure: str | None = None
    blank_key: list[str] = field(default_factory=list)  # stands in for a key that is blank
    leaks: dict[str, Kind] = field(default_factory=dict)  # that were excluded

    @cached_property
    def task(self) -> Task:
        return TASKS[self.task_name](self.classes, self.bounds)

    @property
    def read_columns(self) -> list[str]:
        """All that is taken from a new table: the inputs, and the id if it is there."""
        return [*self.inputs, self.id] if self.id else self.inputs

    def features_of_kind(self, kind: Kind) -> list[str]:
        return [name for name, own in self.features.items() if own == kind]

    def y(self, table: pd.DataFrame) -> Array:
        return self.task.encode(table[self.target])

    def hashes(self, table: pd.DataFrame) -> Array:
        """Return a hash of each row's inputs and target."""
        return row_hashes(table, [*self.inputs, self.target])

    def sample_weight(self, table: pd.DataFrame) -> Array:
        if self.weight is None or self.weight not in table:
            return np.ones(len(table))
        return np.nan_to_num(as_floats(table[self.weight]))

    def exposures(self, table: pd.DataFrame) -> Array:
        return as_floats(table[self.exposure]) if self.exposure else np.ones(len(table))


def with_derived(table: pd.DataFrame, derive: list[Derived]) -> pd.DataFrame:
    for each in derive:
        values = Expression(each.value, "clean.derive").evaluate(table)
        table = with_columns(table, {each.name: values})
    return table


def time_expression(table: pd.DataFrame, params: Params) -> list[Derived]:
    """`split.time` may be an expression. Its column has that for a name, and is no feature."""
    time, names = params.split.time, [*table, *(each.name for each in params.clean.derive)]
    return [Derived(name=time, value=time)] if time and time not in names and "(" in time else []


def forecast_times(table: pd.DataFrame, params: Params) -> Array | None:
    """Return each row's time, where the split is by time."""
    if params.split.method != "time":
        return None
    table = with_derived(table, [*params.clean.derive, *time_expression(table, params)])
    times = table.get(params.split.time)  # `clean` refuses one that is absent or of another kind
    return as_floats(times) if times is not None and kind_of(times) in ("number", "date") else None


def sources_of(names: list[str], derive: list[Derived]) -> list[str]:
    """Return `names`, and every column that one of them is derived from."""
    needed = dict.fromkeys(names)
    for each in reversed(derive):
        if each.name in needed:
            needed |= dict.fromkeys(Expression(each.value, "clean.derive").columns)
    return list(needed)
