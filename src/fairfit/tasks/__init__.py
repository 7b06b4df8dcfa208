"""The kinds of target. All that differs between them is a method or a field of `Task`."""

from collections.abc import Mapping

import pandas as pd

from fairfit.config.params import TaskSettings
from fairfit.errors import UserError, nearest
from fairfit.tables.labels import labels_of
from fairfit.tasks.classification import Binary, Multiclass
from fairfit.tasks.counts import Poisson, Tweedie
from fairfit.tasks.ordinal import Ordinal
from fairfit.tasks.regression import Regression
from fairfit.tasks.task import Task
from fairfit.wording import count

# A target is given the first that suits it.
TASKS: Mapping[str, type[Task]] = {
    kind.name: kind for kind in (Binary, Poisson, Ordinal, Multiclass, Tweedie, Regression)
}

MIN_ROWS = 10


def guess_kind(target: pd.Series, task_type: str = "auto") -> type[Task] | None:
    """Return the kind of target that the values suggest, among those of a `task.type`."""
    present = target.dropna()
    kinds = (kind for kind in TASKS.values() if task_type in ("auto", kind.type))
    return next((kind for kind in kinds if kind.is_suggested_by(present)), None)


def guess_type(target: pd.Series) -> str:
    return (guess_kind(target) or Multiclass).type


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
    counts = counts[counts > 0]  # an order may name levels that no row has
    if len(counts) == 1:
        label = labels_of(pd.Series(counts.index))[0]
        raise UserError(f"The target {settings.target!r} is constant: {label!r} in every row.")
    chosen = (k for k in kinds if all(getattr(settings, n) == v for n, v in k.settings.items()))
    return next(kind for kind in chosen if kind.allows(len(counts))).from_counts(counts, settings)
