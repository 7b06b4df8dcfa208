"""Deciding which columns are not to be features."""

from collections.abc import Mapping

import pandas as pd

from fairfit.config.params import Excluded, Params
from fairfit.preparation.entities import numbers_batches, use_of
from fairfit.preparation.exclusions import Exclusion, Reason
from fairfit.preparation.identifiers import distinct_rows, find_identifiers
from fairfit.preparation.leaks import find_leaks
from fairfit.preparation.plan import forecast_times, sources_of
from fairfit.preparation.unexplained import target_columns, targets_of
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Kind
from fairfit.tasks.task import Task

_LEAK_SCREEN_ROWS = 20_000


def find_exclusions(
    whole: pd.DataFrame, table: pd.DataFrame, kinds: Mapping[str, Kind], task: Task, params: Params
) -> dict[str, Exclusion]:
    """Return the columns that are not to be features. `whole` still has the dropped rows."""
    roles: dict[str | None, Reason] = {
        params.task.id: "task_id",
        params.task.weight: "task_weight",
        params.task.exposure: "task_exposure",
        params.split.group: "split_group",
    }
    found = {name: Exclusion("listed") for name in params.clean.drop if name in kinds}

    def remaining() -> dict[str, Kind]:
        return {n: kinds[n] for n in kinds if n not in found and n not in params.clean.keep}

    for name in remaining():
        if name in roles:
            found[name] = Exclusion(roles[name])
        elif table[name].nunique(dropna=False) == 1:
            found[name] = Exclusion("all_missing" if table[name].isna().all() else "constant")
    sample = distinct_rows(table, _LEAK_SCREEN_ROWS)
    y = task.encode(sample[params.task.target])
    clock = params.split.time if params.split.method == "time" else None
    names = [n for n, kind in remaining().items() if kind != "text" and n != clock]
    targets = target_columns(y, task.is_classifier)
    found |= {n: Exclusion("row_counter") for n in names if numbers_batches(sample[n], targets)}
    found |= _identifiers(whole, table, names, task, params)
    recorded = {each.column: each.of for each in params.clean.excluded}
    found |= {n: Exclusion("identifier") for n in remaining() if recorded.get(n, "") is None}

    screened = {name: kind for name, kind in remaining().items() if name != clock}
    leaks = find_leaks(sample, screened, y, task)
    if exposure := params.task.exposure:  # a rate is the target over it
        leaks = find_leaks(sample, screened, y / as_floats(sample[exposure]), task) | leaks
    lapsed = [n for n in remaining() if n not in leaks and recorded.get(n) == params.task.target]
    found |= (leaks := leaks | dict.fromkeys(lapsed, Exclusion("recorded_leak")))
    for name in remaining():
        if sources := sorted(leaks.keys() & sources_of([name], params.clean.derive)):
            found[name] = Exclusion("derived_from_leak", sources)
    return {name: found[name] for name in kinds if name in found}


def _identifiers(
    whole: pd.DataFrame, table: pd.DataFrame, names: list[str], task: Task, params: Params
) -> dict[str, Exclusion]:
    targets = targets_of(table[params.task.target], task.is_classifier)
    times = forecast_times(table, params)

    def is_usable(name: str) -> bool:
        # No test row shares its key with a training row.
        return [name] != params.split.key and bool(use_of(table[name], targets, times))

    found = find_identifiers(whole, names).items()
    return {n: each for n, each in found if each.reason == "row_counter" or not is_usable(n)}


def as_recorded(exclusions: Mapping[str, Exclusion], target: str) -> list[Excluded]:
    """Return the entries of `clean.excluded` that keep these columns out for good."""
    guessed = ((name, each) for name, each in exclusions.items() if each.is_guessed)
    return [Excluded(column=name, of=target if each.is_leak else None) for name, each in guessed]
