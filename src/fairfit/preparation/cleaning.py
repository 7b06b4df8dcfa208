"""Choosing the rows and columns to learn from, and saying why the others are left out."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import UserError, require_columns, some
from fairfit.preparation.exclusions import Exclusion
from fairfit.preparation.expressions import Expression
from fairfit.preparation.identifiers import content_columns, distinct_rows, find_identifiers
from fairfit.preparation.leaks import find_classification_leaks, find_regression_leaks
from fairfit.preparation.plan import Plan, sources_of, truth_of, with_derived
from fairfit.preparation.targets import target_classes
from fairfit.tables.profiles import kind_of
from fairfit.tables.schema import Column, Kind, Seen


@dataclass(frozen=True)
class Cleaned:
    table: pd.DataFrame
    plan: Plan
    excluded: dict[str, str]  # column: reason
    dropped: dict[str, int]  # reason: rows
    target_filter: str | None  # scores hold only for the rows that this filter lets through


def clean_table(table: pd.DataFrame, columns: Mapping[str, Column], params: Params) -> Cleaned:
    task, settings = params.task, params.clean
    require_columns([task.target], table.columns, "task.target")
    _check_derived(table, params)
    content = content_columns(table, task.target)
    whole = table = with_derived(table, settings.derive)
    _check_named_columns(table, params)

    dropped: dict[str, int] = {}
    for reason, unusable in _unusable_rows(table, params).items():
        table = _without(table, unusable.loc[table.index].to_numpy(bool), reason, dropped)
    classes = target_classes(table[task.target], task, dropped)

    kinds = {
        name: columns[name].kind if name in columns else kind_of(table[name]) for name in table
    }
    offered = [name for name in settings.features or table.columns if name != task.target]
    excluded = _exclusions(whole, table, {name: kinds[name] for name in offered}, classes, params)
    features = [name for name in dict.fromkeys(offered) if name not in excluded]
    if not features:
        reasons = some([f"{name} is {reason}" for name, reason in excluded.items()])
        raise UserError(
            f"No column is left to learn from: {reasons or 'there is only the target'}. "
            "To use a column all the same, list it in clean.keep (--keep)."
        )
    if settings.missing == "drop_rows":
        table = _without(table, table[features].isna().any(axis=1), "a feature is blank", dropped)
        classes = target_classes(table[task.target], task, dropped)

    needed = sources_of(features, settings.derive)
    inputs = [name for name in needed if name in columns]
    plan = Plan(
        target=task.target,
        classes=classes,
        id=task.id,
        weight=task.weight,
        key=params.split.key or content,
        kinds={name: kinds[name] for name in features},
        derive=[each for each in settings.derive if each.name in needed],
        inputs=inputs,
        unheaded=list(columns) if params.ingest.columns or params.ingest.header_row == 0 else [],
        columns={
            n: _for_reading(columns[n]) for n in columns if n in (*inputs, task.target, task.weight)
        },
    )
    filtered_on = Expression(settings.filter, "clean.filter").columns if settings.filter else []
    return Cleaned(
        table, plan, excluded, dropped, settings.filter if task.target in filtered_on else None
    )


def _for_reading(column: Column) -> Column:
    """Only what parsing needs, so that the model does not change with a rule."""
    seen = Seen(
        range=column.seen.range if column.kind == "date" else None,
        sizes=column.seen.sizes,
        levels=column.seen.levels,
    )
    return Column(**column.model_dump(include={"kind", "format", "missing", "order"}), seen=seen)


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
    named: dict[str, list[str | None]] = {
        "task.id": [task.id],
        "task.weight": [task.weight],
        "clean.features": [*params.clean.features],
        "clean.drop": [*params.clean.drop],
        "clean.keep": [*params.clean.keep],
        "split.key": [*split.key],
        "split.group": [split.group],
        "split.time": [split.time],
    }
    for setting, names in named.items():
        require_columns(names, table.columns, setting)
        if task.target in names and setting != "clean.drop":
            raise UserError(f"{setting} may not name the target, {task.target!r}.")
    if task.weight and (kind_of(table[task.weight]) != "number" or (table[task.weight] < 0).any()):
        raise UserError(f"task.weight: {task.weight!r} must hold numbers, none of them negative.")
    if split.time and kind_of(table[split.time]) not in ("number", "date"):
        raise UserError(f"split.time: {split.time!r} must be a date or a number in schema.yaml.")


def _unusable_rows(table: pd.DataFrame, params: Params) -> dict[str, pd.Series]:
    unusable = {"the target is blank": table[params.task.target].isna()}
    if params.clean.filter:
        passes = Expression(params.clean.filter, "clean.filter").evaluate(table)
        if kind_of(passes) != "boolean":
            raise UserError(f"clean.filter: {params.clean.filter!r} is not a condition.")
        unusable["clean.filter leaves it out"] = ~passes.fillna(False)
    if params.task.weight:
        unusable["the weight is blank or zero"] = ~(table[params.task.weight] > 0)
    if params.split.method == "time":
        unusable["split.time is blank"] = table[params.split.time].isna()
    return unusable


def _without(
    table: pd.DataFrame, unusable: pd.Series, reason: str, dropped: dict[str, int]
) -> pd.DataFrame:
    if not unusable.any():
        return table
    dropped[reason] = int(unusable.sum())
    return table[~unusable]


def _worded(found: dict[str, Exclusion]) -> dict[str, str]:
    def sentence(each: Exclusion) -> str:
        label = "zero" if each.label is None else repr(each.label)
        columns = some(each.columns, 8)
        return {
            "row_counter": "a row counter",
            "identifier": "an identifier: it names rows and does not describe them",
            "target_copy": "a leak: it is a copy of the target, or determines it almost exactly",
            "target_bins": "a leak: it is the target cut into bands",
            "telling_pattern": f"a leak: its being {each.pattern} tells whether the target"
            f" is {label}",
            "target_sum": f"a leak: {columns} add up to the target",
            "target_product": f"a leak: the target is a product or ratio of {columns}",
        }[each.reason]

    return {name: sentence(each) for name, each in found.items()}


def _exclusions(
    whole: pd.DataFrame,
    table: pd.DataFrame,
    kinds: Mapping[str, Kind],
    classes: list[str],
    params: Params,
) -> dict[str, str]:
    roles = {
        params.task.id: "the identifier (task.id)",
        params.task.weight: "the weight (task.weight)",
        params.split.group: "the group (split.group): no test row shares one with a training row",
    }
    excluded = {name: "listed in clean.drop" for name in params.clean.drop if name in kinds}
    judged = [name for name in kinds if name not in excluded and name not in params.clean.keep]
    for name in judged:
        if name in roles:
            excluded[name] = roles[name]
        elif table[name].nunique(dropna=False) == 1:
            excluded[name] = "wholly blank" if table[name].isna().all() else "constant"
    nameable = [name for name in judged if name not in excluded and kinds[name] != "text"]
    excluded |= _worded(
        find_identifiers(whole, [name for name in nameable if name != params.split.time])
    )
    sample = distinct_rows(table, 20_000)
    suspects = {name: kinds[name] for name in judged if name not in excluded}
    y = truth_of(sample[params.task.target], classes)
    excluded |= _worded(
        find_classification_leaks(sample, suspects, y, classes)
        if classes
        else find_regression_leaks(sample, suspects, y)
    )
    leaks = {name for name, reason in excluded.items() if reason.startswith("a leak")}
    for name in suspects.keys() - excluded.keys():
        if used := leaks.intersection(sources_of([name], params.clean.derive)):
            excluded[name] = f"a leak: it is derived from {some(sorted(used))}"
    return {name: excluded[name] for name in kinds if name in excluded}
