"""What `clean` decides, and every later stage follows."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from fairfit.arrays import Array
from fairfit.config.params import Derived
from fairfit.preparation.expressions import Expression
from fairfit.tables.cells import with_columns
from fairfit.tables.labels import Spellings
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Column, Kind


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    target: str
    classes: list[str]  # empty for regression; of two, the positive one is last
    id: str | None
    weight: str | None
    key: list[str]
    kinds: dict[str, Kind]  # of the features, in the model's order
    derive: list[Derived]
    inputs: list[str]  # the columns that a new table must have
    columns: dict[str, Column]  # how to read the inputs, the target and the weight
    unheaded: list[str]  # the columns of a training file that has no header

    @property
    def read_columns(self) -> list[str]:
        """All that is taken from a new table: the inputs, and the id if it is there."""
        return [*self.inputs, self.id] if self.id else self.inputs

    def truth(self, table: pd.DataFrame) -> Array:
        """The target as numbers, or as positions among the classes with -1 for any other."""
        return truth_of(table[self.target], self.classes)

    def weights(self, table: pd.DataFrame) -> Array:
        if self.weight is None or self.weight not in table:
            return np.ones(len(table))
        return np.nan_to_num(as_floats(table[self.weight]))

    def labels(self) -> Any:
        """The classes with the type that the target has in the table."""
        kind = self.columns[self.target].kind
        if kind == "number":
            return pd.to_numeric(self.classes)
        return (
            np.array(self.classes) == "True"
            if kind == "boolean"
            else np.array(self.classes, object)
        )


def truth_of(target: pd.Series, classes: list[str]) -> Array:
    return Spellings(classes).positions(target, -1, -1) if classes else as_floats(target)


def with_derived(table: pd.DataFrame, derive: list[Derived]) -> pd.DataFrame:
    for each in derive:
        table = with_columns(
            table, {each.name: Expression(each.value, "clean.derive").evaluate(table)}
        )
    return table


def sources_of(names: list[str], derive: list[Derived]) -> list[str]:
    """`names`, and every column that one of them is derived from."""
    needed = dict.fromkeys(names)
    for each in reversed(derive):
        if each.name in needed:
            needed |= dict.fromkeys(Expression(each.value, "clean.derive").columns)
    return list(needed)
