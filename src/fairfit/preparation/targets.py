"""What the target is: an amount or classes, and whether it can be learnt at all."""

from collections.abc import Mapping
from typing import Literal

import pandas as pd

from fairfit import limits
from fairfit.arrays import all_whole
from fairfit.config.params import Task
from fairfit.errors import UserError, nearest, some
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import kind_of
from fairfit.wording import count

_LEAST_ROWS = 10


def guess_task(target: pd.Series) -> Literal["regression", "classification"]:
    present = target.dropna()
    distinct = present.nunique()
    if kind_of(present) != "number" or distinct <= 2:
        return "classification"
    few_codes = distinct <= min(10, len(present) / 5) and all_whole(present)
    counts = few_codes and distinct > 4 and present.max() - present.min() >= distinct
    return "classification" if few_codes and not counts else "regression"


def target_classes(target: pd.Series, task: Task, dropped: Mapping[str, int]) -> list[str]:
    """The classes, if any, of a target that can be learnt."""
    name = task.target
    if len(target) < _LEAST_ROWS:
        reasons = "".join(f" Dropped {count(rows)}: {why}." for why, rows in dropped.items())
        raise UserError(
            f"The target {name!r} has a usable value in {count(len(target))}, "
            f"and at least {_LEAST_ROWS} are needed.{reasons}"
        )
    sizes = pd.Series(target.array).value_counts().sort_index()
    labels = list(labels_of(pd.Series(sizes.index)))
    if len(sizes) == 1:
        raise UserError(f"The target {name!r} is constant: {labels[0]!r} in every row.")
    if task.type == "regression":
        if kind_of(target) != "number":
            raise UserError(f"Regression needs numbers, and {name!r} holds {some(labels, 3)}.")
        return []
    advice = "If the target is an amount, the task is regression."
    limits.refuse_past(limits.CLASSES, len(sizes), f"Classes of {name!r}", advice)
    if (sizes > 1).sum() < 1 or (sizes == 1).sum() > len(target) / 2:
        raise UserError(f"Most values of {name!r} occur once, so they are not classes. {advice}")
    if len(sizes) > 2:
        if task.positive is not None:
            raise UserError(f"task.positive is for two classes, and {name!r} has {len(sizes)}.")
        return labels
    positive = labels[int(sizes.iloc[1] <= sizes.iloc[0])]
    if task.positive is not None:
        found = Spellings(labels).find(task.positive)
        if found is None:
            raise UserError(
                f"task.positive: {name!r} has no label {task.positive!r}."
                f" {nearest(task.positive, labels)}"
            )
        positive = found
    return sorted(labels, key=lambda label: label == positive)
