"""Two versions of a model, scored on the same rows, none of which either has trained on."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Params
from fairfit.errors import UserError, some
from fairfit.files import Json
from fairfit.metrics.intervals import difference, resampling, verdict_on
from fairfit.metrics.scores import Outcomes, all_scores
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.plan import with_derived
from fairfit.preparation.splitting import Sides
from fairfit.preparation.units import units_of
from fairfit.tables.cells import with_columns
from fairfit.tables.parsing import parse_cells
from fairfit.tables.schema import rescaled

LEAST_UNITS = 20


class AnotherTaskError(UserError):
    """The two versions do not answer the same question."""


@dataclass(frozen=True)
class Version:
    name: str
    params: Params
    predictor: Predictor
    table: pd.DataFrame  # after clean
    sides: Sides


def compare_models(old: Version, new: Version) -> Json:
    _require_comparable(old, new)
    rows = np.setdiff1d(new.sides.test, np.flatnonzero(_trained_on(old, new)))
    units = units_of(new.table, new.predictor.plan, new.params.split)[rows]
    if len(np.unique(units)) < LEAST_UNITS:
        raise UserError(
            f"Too few rows to compare: {len(rows)} of the test rows of {new.name} are new to both "
            f"models, in {len(np.unique(units))} keys or groups, and {LEAST_UNITS} are needed."
        )
    table = new.table.iloc[rows]
    after = new.predictor.outcomes(table)
    before = _as_if_new(old.predictor, new.predictor, table, after)
    sums, was, now = resampling(units, after.weights), all_scores(before), all_scores(after)
    metrics = {}
    for name in (name for name in now if name in was):
        change = difference(name, before, after, sums)
        metrics[name] = {"old": was[name], "new": now[name], "difference": asdict(change)}
        metrics[name]["verdict"] = verdict_on(name, change)
    main = new.predictor.record.metric
    if main not in metrics:
        raise UserError(
            f"The metric {main} has no value on the {len(rows)} rows new to both models."
        )
    return {
        "verdict": metrics[main]["verdict"],
        "metric": main,
        "rows": len(rows),
        "metrics": metrics,
    }


def _require_comparable(old: Version, new: Version) -> None:
    before, after = old.predictor.plan, new.predictor.plan
    if before.target != after.target:
        raise AnotherTaskError(
            f"They have another target each: {before.target!r} and {after.target!r}."
        )
    if not set(before.classes) <= set(after.classes) or bool(before.classes) != bool(after.classes):
        tasks = [some(plan.classes) or "an amount" for plan in (before, after)]
        raise AnotherTaskError(f"The target was {tasks[0]} and is now {tasks[1]}.")
    if moved := rescaled(before.columns, after.columns):
        raise AnotherTaskError(f"The unit of {some(moved)} seems to have changed.")
    needed = [*before.inputs, *filter(None, [old.params.split.group])]
    if lost := [name for name in needed if name not in new.table]:
        raise UserError(f"{old.name} needs {some(lost)}, which the data of {new.name} lacks.")


def _trained_on(old: Version, new: Version) -> Array:
    """Which of the new rows the old model has met, by either version's idea of the same case."""
    met = np.zeros(len(new.table), bool)
    shared = set(old.table) & set(new.table)
    for version in (old, new):
        plan, split = version.predictor.plan, version.params.split
        key = [name for name in plan.key if name in shared]
        if key and (split.group is None or split.group in shared):
            plan = plan.model_copy(update={"key": key})
            met |= np.isin(
                units_of(new.table, plan, split), units_of(old.table, plan, split)[old.sides.train]
            )
        elif version is old:
            raise UserError(
                f"The data of {new.name} lacks the key of {old.name}: {some(plan.key)}."
            )
    return met


def _as_if_new(old: Predictor, new: Predictor, table: pd.DataFrame, like: Outcomes) -> Outcomes:
    """The old model's outcomes, with the new one's order of classes and weights."""
    columns = {name: old.plan.columns[name] for name in old.plan.inputs}
    inputs = with_derived(parse_cells(table, columns)[0], old.plan.derive)
    own = old.outcomes(with_columns(inputs, {old.plan.target: table[old.plan.target]}))
    if not like.classes:
        return Outcomes(like.truth, own.scores, own.answers, like.weights)
    places = np.array([new.plan.classes.index(label) for label in old.plan.classes])
    scores = np.full_like(like.scores, 1 / (2 * old.ensemble.recipe.rows))
    scores[:, places] = own.scores
    return Outcomes(like.truth, scores, places[own.answers], like.weights)
