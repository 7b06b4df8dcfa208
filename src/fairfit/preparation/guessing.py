"""Guessing the params and the schema of a table, around the settings that the user gave."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairfit.config.documents import checked, fill, updated
from fairfit.config.params import Decision, Params
from fairfit.errors import UserError, require_columns, some
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.preparation.cleaning import CleanResult, clean_table
from fairfit.preparation.grouping import row_groups
from fairfit.preparation.roles import with_roles, with_task
from fairfit.preparation.screening import as_recorded
from fairfit.preparation.sensitive import require_few_subgroups, subgroup_labels
from fairfit.preparation.splitting import SplitResult, balanced_seed, split_rows
from fairfit.tables.cells import as_text, with_columns
from fairfit.tables.labels import fold
from fairfit.tables.notes import MixedUnits
from fairfit.tables.numbers import MISSING
from fairfit.tables.reading import TypedTable
from fairfit.tables.schema import Column
from fairfit.tables.seen import spike, with_seen

_RARE_POSITIVES = 0.2  # below this share, the default threshold finds few of them
_COLUMN_SETTINGS = {
    "task": ["target", "id", "weight", "exposure"],
    "clean": ["features", "drop", "keep"],
    "split": ["key", "group", "time"],
    "bias_check": ["sensitive"],
}


@dataclass(frozen=True)
class Guesses:
    params: Params
    columns: dict[str, Column]
    cleaned: CleanResult
    split: SplitResult
    positive_share: float | None
    sensitive_is_guessed: bool
    spikes: dict[str, float]  # values that may be codes for "missing", by column


def given_params(sections: Mapping[str, Any], source: str) -> Params:
    """Return the checked params, in which `task.type` may be left open."""
    return checked(Params, {**sections, "task": {"type": "auto", **_set(sections["task"])}}, source)


def _set(section: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if value is not None}


def guess_settings(typed: TypedTable, given: Params) -> Guesses:
    """Fill in what `given` leaves unset. It refuses whatever `clean` or `split` would."""
    table, columns = typed.table, typed.columns
    params = _allowing_for(_with_real_names(given, list(table)), typed)
    target = params.task.target
    require_columns([target], table.columns, "task.target")
    require_usable_target(params, typed)
    if markers := _missing_markers(table[target]):
        columns = {**columns, target: columns[target].model_copy(update={"missing": markers})}
        table = with_columns(table, {target: table[target].mask(table[target].isin(markers))})
    names = [name for name in table if name != target and columns[name].kind != "text"]
    params, entities = with_roles(with_task(params, table), table, names)
    table = with_columns(table, {n: as_text(table[n]).mask(table[n].isna()) for n in entities})
    columns = {**columns, **dict.fromkeys(entities, Column(kind="category"))}
    columns = {name: with_seen(column, table[name]) for name, column in columns.items()}

    rows, cleaned = clean_table(table, columns, params)
    excluded = as_recorded(cleaned.exclusions, target)
    params = updated(params, clean=fill(params.clean, excluded=excluded))
    _require_checkable(rows, params)
    plan, positive_share = cleaned.plan, None
    if params.split.method == "stable":
        seed = balanced_seed(row_groups(rows, plan, params.split), params.split)
        params = updated(params, split=fill(params.split, seed=seed))
    if plan.task.has_threshold:
        positive_share = float(plan.y(rows).mean())
        if positive_share * len(rows) >= MIN_ROWS_IN_GIT:  # else it is the default, the rarer class
            params = updated(params, task=updated(params.task, positive=plan.classes[1]))
        if positive_share < _RARE_POSITIVES:
            params = updated(params, train=fill(params.train, decision=Decision(best="f1")))
    numbers = [name for name, column in columns.items() if column.kind == "number"]
    return Guesses(
        params,
        columns,
        cleaned,
        split_rows(rows, plan, params.split)[1],
        positive_share,
        sensitive_is_guessed="sensitive" not in given.bias_check.model_fields_set,
        spikes={name: value for name in numbers if (value := spike(table[name])) is not None},
    )


def require_usable_target(params: Params, typed: TypedTable) -> None:
    target = params.task.target
    if (kind := typed.columns[target].kind) in ("date", "text"):
        raise UserError(f"The target {target!r} holds {kind}s. It must hold numbers or classes.")
    for note in typed.notes:
        if isinstance(note, MixedUnits) and note.column == target and params.task.type == "auto":
            raise UserError(
                f"The target {target!r} mixes the units {some(note.units)}. Convert it to one of"
                " them. If its values are classes, say that the task is classification."
            )


def _allowing_for(params: Params, typed: TypedTable) -> Params:
    """Return the params with room for the malformed rows that the table is known to have."""
    share = len(typed.malformed) / (len(typed.table) + len(typed.malformed))
    if share <= params.validation.max_bad_rows:
        return params
    allowed = math.ceil(100 * share + 1) / 100
    return updated(params, validation=fill(params.validation, max_bad_rows=allowed))


def _require_checkable(rows: pd.DataFrame, params: Params) -> None:
    sensitive = params.bias_check.sensitive
    require_columns(sensitive, rows.columns, "bias_check.sensitive")
    if params.task.target in sensitive:
        raise UserError("bias_check.sensitive may not name the target.")
    for name in sensitive:
        require_few_subgroups(name, subgroup_labels(rows[name]))


def real_name(name: str, names: Iterable[str]) -> str:
    """Return the column that `name` stands for, whatever its case and spacing, or else `name`."""
    names = list(names)
    return name if name in names else {fold(each): each for each in names}.get(fold(name), name)


def _with_real_names(params: Params, names: list[str]) -> Params:
    names = [*names, *(each.name for each in params.clean.derive)]

    def respelt(value: str | list[str]) -> str | list[str]:
        if isinstance(value, str):
            return real_name(value, names)
        return [real_name(each, names) for each in value]

    for name, keys in _COLUMN_SETTINGS.items():
        section = getattr(params, name)
        values = {key: respelt(value) for key in keys if (value := getattr(section, key))}
        params = updated(params, **{name: updated(section, **values)})
    return params


def _missing_markers(target: pd.Series) -> list[str]:
    """Return the labels that mean "missing". NA among yes and no does; among EU and APAC, not."""
    labels = [label for label in target.dropna().unique() if isinstance(label, str)]
    certain = MISSING - {"none", "nil", "unknown", "-"}
    markers = [label for label in labels if fold(label) in certain]
    are_codes = all(
        label.isupper() and len(label) > 1 and label not in ("YES", "NO") for label in labels
    )
    return [] if are_codes and markers == ["NA"] else sorted(markers)
