"""Choosing the rows and columns to learn from, and recording why the others are left out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Params
from fairfit.errors import UserError, require_columns, some
from fairfit.preparation.exclusions import Exclusion
from fairfit.preparation.expressions import Expression
from fairfit.preparation.grouping import with_near_copies_linked
from fairfit.preparation.identifiers import content_columns
from fairfit.preparation.near_copies import measured_part, originals
from fairfit.preparation.oversampling import made_up_rows
from fairfit.preparation.plan import Plan, sources_of, time_expression, with_derived
from fairfit.preparation.screening import as_recorded, find_exclusions
from fairfit.tables.kinds import MAX_LEVELS
from fairfit.tables.profiles import kind_of
from fairfit.tables.schema import Column, Kind, Seen
from fairfit.tasks import make_task
from fairfit.tasks.task import Task

DropReason = Literal[
    "missing_target",
    "clean_filter",
    "no_weight",
    "no_exposure",
    "missing_time",
    "missing_feature",
    "oversampled",
]


@dataclass(frozen=True)
class CleanResult:
    plan: Plan
    n_rows: int
    exclusions: dict[str, Exclusion]
    dropped: dict[DropReason, int]
    target_filter: str | None  # scores hold only for the rows that this filter lets through
    unrecorded: list[str]  # exclusions that are not in `clean.excluded`, and so could lapse


def clean_table(
    table: pd.DataFrame, columns: Mapping[str, Column], params: Params
) -> tuple[pd.DataFrame, CleanResult]:
    """Return the usable rows with their derived columns, and what was decided."""
    target, settings = params.task.target, params.clean
    require_columns([target], table.columns, "task.target")
    _check_derived(table, params)
    default_key = content_columns(table, target)
    clock = time_expression(table, params)
    whole = table = with_derived(table, [*settings.derive, *clock])
    _check_named_columns(table, params)

    dropped: dict[DropReason, int] = {}
    for reason, unusable in _unusable_rows(table, params).items():
        table = _drop_rows(table, unusable.loc[table.index].to_numpy(bool), reason, dropped)
    task = _task(table, columns, params, dropped)

    kinds = {n: columns[n].kind if n in columns else kind_of(table[n]) for n in table}
    auxiliary = {target, *(each.name for each in clock)}
    offered = {n: kinds[n] for n in settings.features or table.columns if n not in auxiliary}
    screened, near_copies = table, None
    if params.split.near_copies == "together":
        near_copies = pd.Series(originals(measured_part(table, default_key, params)), table.index)
        screened = table[~near_copies.duplicated()]  # or any column would tell the target
    exclusions = find_exclusions(whole, screened, offered, task, params)
    features = {name: kind for name, kind in offered.items() if name not in exclusions}
    _require_features(features, exclusions)
    if settings.missing == "drop_rows":
        incomplete = table[list(features)].isna().any(axis=1)
        table = _drop_rows(table, incomplete, "missing_feature", dropped)
        task = _task(table, columns, params, dropped)
    if task.is_classifier and settings.oversampled == "drop":
        made_up = made_up_rows(table[list(features)], task.encode(table[target]))
        table = _drop_rows(table, made_up, "oversampled", dropped)

    exposure = params.task.exposure
    needed = sources_of([*features, *filter(None, [exposure])], settings.derive)
    inputs = [name for name in needed if name in columns]
    parsed = {*inputs, target, params.task.weight}
    headerless = params.ingest.columns or params.ingest.header_row == 0
    plan = Plan(
        target=target,
        task_name=task.name,
        classes=task.classes,
        id=params.task.id,
        weight=params.task.weight,
        key=params.split.key or default_key,
        features=features,
        derive=[each for each in settings.derive if each.name in needed],
        inputs=inputs,
        columns={n: _for_parsing(each, table[n]) for n, each in columns.items() if n in parsed},
        headerless_columns=list(columns) if headerless else [],
        bounds=task.bounds,
        exposure=exposure,
        blank_key=default_key if params.split.blank_key == "row" else inputs,
        leaks={name: kinds[name] for name, each in exclusions.items() if each.is_leak},
    )
    if near_copies is not None:
        table = with_near_copies_linked(
            table, near_copies[table.index].to_numpy(), plan, params.split
        )
    filtered_on = Expression(settings.filter, "clean.filter").columns if settings.filter else []
    target_filter = settings.filter if target in filtered_on else None
    unrecorded = [e.column for e in as_recorded(exclusions, target) if e not in settings.excluded]
    return table, CleanResult(plan, len(table), exclusions, dropped, target_filter, unrecorded)


def _task(
    table: pd.DataFrame,
    columns: Mapping[str, Column],
    params: Params,
    dropped: Mapping[DropReason, int],
) -> Task:
    counts = [f"{reason.replace('_', ' ')} ({n_rows:,})" for reason, n_rows in dropped.items()]
    advice = f"Rows dropped: {some(counts)}." if counts else ""
    target = table[params.task.target]
    if params.task.ordered and (order := columns[params.task.target].order):
        if unknown := sorted(set(target) - set(order)):
            raise UserError(f"schema.yaml: the order of {target.name!r} lacks {some(unknown)}.")
        target = target.astype(pd.CategoricalDtype(order))
    task = make_task(target, params.task, advice)
    if params.task.exposure and task.is_classifier:
        raise UserError("task.exposure is for a count or a cost, and not for classes.")
    return task


def _require_features(features: Mapping[str, Kind], exclusions: Mapping[str, Exclusion]) -> None:
    if not features:
        reasons = [
            f"{name} ({'leak: ' * each.is_leak}{each.reason.replace('_', ' ')})"
            for name, each in exclusions.items()
        ]
        cause = f"excluded are {some(reasons)}" if reasons else "there is only the target"
        raise UserError(
            f"No column is left to learn from: {cause}. "
            "To use a column all the same, list it in clean.keep (--keep)."
        )


def _for_parsing(column: Column, values: pd.Series) -> Column:
    """Return only what parsing needs, so that the model does not change with a rule."""
    # With its rare levels too: left out, 250.1 would be taken for a spelling of 250.10.
    levels = values.dropna().unique() if column.seen.levels else []
    seen = Seen(
        range=column.seen.range if column.kind == "date" else None,
        sizes=column.seen.sizes,
        levels=sorted(levels) if column.kind == "category" and len(levels) <= MAX_LEVELS else [],
    )
    return Column(**column.parsing, seen=seen)


def _check_derived(table: pd.DataFrame, params: Params) -> None:
    taken = set(table.columns)
    for each in params.clean.derive:
        if each.name in taken:
            raise UserError(f"clean.derive: there already is a column {each.name!r}.")
        if params.task.target in Expression(each.value, "clean.derive").columns:
            raise UserError(f"clean.derive: {each.name!r} uses the target, which would be a leak.")
        taken.add(each.name)


def _check_named_columns(table: pd.DataFrame, params: Params) -> None:
    task, split = params.task, params.split
    require_columns(params.clean.drop, table.columns, "clean.drop")
    named: dict[str, list[str | None]] = {
        "task.id": [task.id],
        "task.weight": [task.weight],
        "task.exposure": [task.exposure],
        "clean.features": [*params.clean.features],
        "clean.keep": [*params.clean.keep],
        "split.key": [*split.key],
        "split.group": [split.group],
        "split.time": [split.time],
    }
    if gone := [repr(name) for name in split.key if name not in table]:
        raise UserError(
            f"split.key: the table has no column {some(gone)}. After a change of columns, run"
            " `fairfit redraft`, which mends the key and keeps the split."
        )
    for setting, names in named.items():
        require_columns(names, table.columns, setting)
        if task.target in names:
            raise UserError(f"{setting} may not name the target, {task.target!r}.")
    for setting, name in {"task.weight": task.weight, "task.exposure": task.exposure}.items():
        if name and (kind_of(table[name]) != "number" or (table[name] < 0).any()):
            raise UserError(f"{setting}: {name!r} must hold numbers, none of them negative.")
    if split.time and kind_of(table[split.time]) not in ("number", "date"):
        raise UserError(f"split.time: {split.time!r} must be a date or a number in schema.yaml.")


def _unusable_rows(table: pd.DataFrame, params: Params) -> dict[DropReason, pd.Series]:
    unusable: dict[DropReason, pd.Series] = {"missing_target": table[params.task.target].isna()}
    if params.clean.filter:
        passes = Expression(params.clean.filter, "clean.filter").evaluate(table)
        if kind_of(passes) != "boolean":
            raise UserError(f"clean.filter: {params.clean.filter!r} is not a condition.")
        unusable["clean_filter"] = ~passes.fillna(False)
    if params.task.weight:
        unusable["no_weight"] = ~(table[params.task.weight] > 0)
    if params.task.exposure:
        unusable["no_exposure"] = ~(table[params.task.exposure] > 0)
    if params.split.method == "time":
        unusable["missing_time"] = table[params.split.time].isna()
    return unusable


def _drop_rows(
    table: pd.DataFrame,
    unusable: pd.Series | Array,
    reason: DropReason,
    dropped: dict[DropReason, int],
) -> pd.DataFrame:
    if not unusable.any():
        return table
    dropped[reason] = int(unusable.sum())
    return table[~unusable]
