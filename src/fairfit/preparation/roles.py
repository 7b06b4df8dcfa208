"""Guessing the kind of target and the roles of columns, where the user has not said."""

import pandas as pd

from fairfit.config.documents import fill, updated
from fairfit.config.params import Params, TaskSettings
from fairfit.preparation import times
from fairfit.preparation.entities import use_of
from fairfit.preparation.identifiers import (
    content_columns,
    holds_whole_numbers,
    named_as_id,
    ranked_identifiers,
)
from fairfit.preparation.keys import choose_key
from fairfit.preparation.near_copies import has_jittered_copies, measured_part
from fairfit.preparation.plan import forecast_times, with_derived
from fairfit.preparation.sensitive import propose_sensitive
from fairfit.preparation.unexplained import targets_of
from fairfit.tables.labels import Spellings, labels_of, name_key
from fairfit.tables.profiles import kind_of
from fairfit.tasks import guess_kind
from fairfit.tasks.classification import Classification
from fairfit.tasks.counts import Poisson, Tweedie
from fairfit.tasks.regression import Regression

_EXPOSURE_NAMES = ("exposure", "expo", "exposureyears", "personyears", "pyears", "policyyears")
_MOSTLY = 0.9


def with_task(params: Params, table: pd.DataFrame) -> Params:
    task = params.task
    target = table[task.target].dropna()
    wanted = Regression.type if task.exposure and task.type == "auto" else task.type
    kind = guess_kind(target, wanted)
    if kind is Regression and task.exposure and target.min() >= 0:
        kind = Poisson if holds_whole_numbers(target) else Tweedie
    if kind and params.train.target_transform != "log":
        task = fill(task, **kind.settings)
    task = updated(task, type=kind.type if kind else wanted)
    if task.positive is None and task.type == Classification.type:
        task = updated(task, positive=_affirmative_label(target))
    if task.loss != TaskSettings.model_fields["loss"].default:
        task = fill(task, exposure=_exposure(table, params))
    return updated(params, task=task)


def _affirmative_label(target: pd.Series) -> str | None:
    """Return 1, yes or true, where the only other label is its opposite."""
    if target.nunique() != 2:
        return None
    known = Spellings(list(labels_of(target.drop_duplicates())))
    return known.find("1") if known.find("0") or known.find("-1") else None


def _exposure(table: pd.DataFrame, params: Params) -> str | None:
    target = params.task.target
    taken = {target, params.task.weight, *params.clean.drop, *params.clean.keep}
    named = (n for n in table if name_key(n) in _EXPOSURE_NAMES and n not in taken)
    return next((name for name in named if _is_proportional(table[target], table[name])), None)


def _is_proportional(target: pd.Series, exposure: pd.Series) -> bool:
    """Return whether the target grows with the exposure. One that is already a rate does not."""
    if kind_of(exposure) != "number" or exposure.min() < 0 or (exposure > 0).mean() < _MOSTLY:
        return False
    means = (
        pd.DataFrame({"y": target, "e": exposure})
        .dropna()
        .groupby(exposure > exposure.mean())
        .mean()
    )
    growth = means.iloc[-1] / means.iloc[0]
    return bool(growth["y"] >= growth["e"] ** 0.5)


def usable_identifiers(params: Params, table: pd.DataFrame, names: list[str]) -> dict[str, str]:
    """Return the use of each of these columns that looks like an id and tells the target."""
    task = params.task
    table = table[table[task.target].notna()]
    targets = targets_of(table[task.target], task.type == Classification.type)
    spoken_for = (task.id, params.split.group, *params.split.key)
    when = forecast_times(table, params)
    uses = {n: use_of(table[n], targets, when) for n in names if n not in spoken_for}
    return {name: use for name, use in uses.items() if use}


def with_roles(params: Params, table: pd.DataFrame, names: list[str]) -> tuple[Params, list[str]]:
    """Return the params with the id, the split and the sensitive columns; and the columns of
    numbers that name entities, and so are categories. `names` may be identifiers."""
    task, split, target = params.task, params.split, params.task.target
    method = "given" if split.test_file else "time" if split.time else "stable"
    split = fill(split, method=method, blank_key="row")
    params = updated(params, split=split)
    spoken_for = {task.id, split.time, split.group, *params.clean.keep}
    ids = [name for name in ranked_identifiers(table, names) if name not in spoken_for]
    uses = usable_identifiers(params, table, [n for n in names if n in ids or named_as_id(n)])
    ids = [name for name in ids if name not in uses]
    ids = [task.id, *ids] if task.id else ids
    if not split.key:
        targets = targets_of(table[target], task.type == Classification.type)
        key, together = choose_key(table, target, ids, targets)
        if split.time and split.time in table and split.time not in (*key, target):
            key.append(split.time)  # the same customer at a later time is a new case
        split = fill(updated(split, key=key), duplicates="together" if together else "apart")
        # Copies across groups would chain them all into one.
        is_grouped = split.group or (len(key) == 1 and not table[key[0]].dropna().is_unique)
        content = measured_part(table, content_columns(table, target), params)
        if not is_grouped and split.method != "time" and has_jittered_copies(content, targets):
            split = fill(split, near_copies="together")
    sensitive = propose_sensitive(with_derived(table, params.clean.derive), target)
    params = updated(
        params,
        task=updated(task, id=next(iter(ids), None)),
        split=split,
        bias_check=fill(params.bias_check, sensitive=sensitive),
    )
    entities = [n for n, use in uses.items() if use == "entity" and kind_of(table[n]) == "number"]
    return _with_time(params, table.drop(columns=target)), entities


def _with_time(params: Params, table: pd.DataFrame) -> Params:
    """Return the params with `split.time` set, where time is written as anything but a date."""
    if params.split.time or times.date_column(table):
        return params
    time = times.date_from_parts(table) or times.step_column(table)
    return updated(params, split=updated(params.split, time=time))
