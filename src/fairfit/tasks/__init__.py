"""The kinds of target. All that differs between them is a method or a field of `Task`."""

from collections.abc import Mapping

import pandas as pd

from fairfit.config.params import TaskSettings
from fairfit.errors import UserError, nearest
from fairfit.tables.labels import labels_of
from fairfit.tasks.classification import Binary, Multiclass
from fairfit.tasks.regression import Regression
from fairfit.tasks.task import Task
from fairfit.wording import count

# A target is given the first that suits it.
TASKS: Mapping[str, type[Task]] = {kind.name: kind for kind in (Binary, Multiclass, Regression)}

MIN_ROWS = 10


def guess_type(target: pd.Series) -> str:
    """Return the `task.type` that the target's values suggest."""
    present = target.dropna()
    return next(kind.type for kind in TASKS.values() if kind.is_suggested_by(present))


def make_task(target: pd.Series, settings: TaskSettings, advice: str = "") -> Task:
    """Return the task of a target with no missing values, or refuse one that cannot be learnt."""
    kinds = [kind for kind in TASKS.values() if kind.type == settings.type]
    if not kinds:
        known = nearest(settings.type, [kind.type for kind in TASKS.values()])
        raise UserError(f"task.type: there is no type {settings.type!r}. {known}")
    if len(target) < MIN_ROWS:
        raise UserError(
            f"The target {settings.target!r} has a usable value in {count(len(target))}, "
            f"and at least {MIN_ROWS} are needed. {advice}".strip()
        )
    counts = pd.Series(target.array).value_counts().sort_index()
    if len(counts) == 1:
        label = labels_of(pd.Series(counts.index))[0]
        raise UserError(f"The target {settings.target!r} is constant: {label!r} in every row.")
    return next(kind for kind in kinds if kind.allows(len(counts))).from_counts(counts, settings)
