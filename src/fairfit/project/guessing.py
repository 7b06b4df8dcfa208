"""The guesses that `fairfit init` writes into params.yaml and schema.yaml."""

from dataclasses import dataclass, field, replace

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Ingest, Params
from fairfit.errors import UserError, require_columns, some
from fairfit.files import Json
from fairfit.preparation.cleaning import clean_table
from fairfit.preparation.identifiers import ranked_identifiers
from fairfit.preparation.keys import choose_key
from fairfit.preparation.sensitive import propose_sensitive
from fairfit.preparation.splitting import even_seed, split_rows
from fairfit.preparation.targets import guess_task
from fairfit.preparation.units import units_of
from fairfit.project.requirements import REQUIREMENTS
from fairfit.tables.cells import with_columns
from fairfit.tables.drafting import spike, with_seen
from fairfit.tables.labels import fold
from fairfit.tables.numbers import MISSING
from fairfit.tables.schema import Column
from fairfit.wording import cell, count

_RARE = 0.2


@dataclass(frozen=True)
class Wishes:
    """What the user said on the command line."""

    target: str
    task: str | None = None
    positive: str | None = None
    id: str | None = None
    weight: str | None = None
    time: str | None = None
    group: str | None = None
    drop: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    sensitive: list[str] = field(default_factory=list)
    effort: str = "fast"


def guess_settings(
    table: pd.DataFrame,
    columns: dict[str, Column],
    wishes: Wishes,
    ingest: Ingest,
    test_file: str | None,
) -> tuple[Params, dict[str, Column], list[str]]:
    """The params, the schema's columns, and what was decided, in words. Raises as `clean` would."""
    wishes = _with_real_names(wishes, list(table))
    target = wishes.target
    if blanks := _blank_labels(table[target]):
        columns = columns | {target: columns[target].model_copy(update={"missing": blanks})}
        table = with_columns(table, {target: table[target].mask(table[target].isin(blanks))})
    columns = {name: with_seen(column, table[name]) for name, column in columns.items()}
    if columns[target].kind in ("date", "text"):
        raise UserError(
            f"The target {target!r} holds {columns[target].kind}s. It must hold amounts or classes."
        )

    found = ranked_identifiers(
        table, [n for n in table if n != target and columns[n].kind != "text"]
    )
    spoken_for = (wishes.id, wishes.time, wishes.group, *wishes.keep)
    ids = [*filter(None, [wishes.id]), *(name for name in found if name not in spoken_for)]
    key, together = choose_key(table, target, ids)
    if wishes.time and wishes.time not in (*key, target):
        key.append(wishes.time)  # the same customer at a later time is a new case
    settings: Json = {
        "code": REQUIREMENTS,
        "task": {
            "target": target,
            "type": wishes.task or guess_task(table[target]),
            "positive": wishes.positive,
        }
        | {"id": next(iter(ids), None), "weight": wishes.weight},
        "ingest": ingest.model_dump(exclude_defaults=True),
        "clean": {"drop": wishes.drop, "keep": wishes.keep},
        "split": (
            {
                "method": "given" if test_file else "time" if wishes.time else "stable",
                "key": key,
            }
            | {
                "duplicates": "together" if together else "apart",
                "group": wishes.group,
                "time": wishes.time,
                "test_file": test_file,
            }
        ),
        "train": {"effort": wishes.effort},
        "bias_check": {"sensitive": wishes.sensitive or propose_sensitive(table, target)},
    }
    params = checked(Params, settings, "fairfit init")
    cleaned = clean_table(table, columns, params)
    if params.split.method == "stable":
        settings["split"]["seed"] = even_seed(
            units_of(cleaned.table, cleaned.plan, params.split), params.split
        )
        params = checked(Params, settings, "fairfit init")
    said = split_rows(cleaned.table, cleaned.plan, params.split)[1]

    classes = cleaned.plan.classes
    task = f"{len(classes)} classes" if classes else "regression"
    if len(classes) == 2:
        settings["task"]["positive"], share = classes[1], cleaned.plan.truth(cleaned.table).mean()
        task += f", of which {classes[1]!r} ({share:.0%} of rows) is the positive one"
        if share < _RARE:
            settings["train"]["decision"] = {"best": "f1"}
            task += ". It is rare, so the cut-off is the one with the best F1"
    said = [
        f"Target: {target}, {task}.",
        _split_sentence(params),
        _sensitive_sentence(params, wishes),
        *said,
    ]
    said += [f"Excluded {name}: {reason}." for name, reason in list(cleaned.excluded.items())[:20]]
    said += [f"Will drop {count(rows)}: {reason}." for reason, rows in cleaned.dropped.items()]
    return checked(Params, settings, "fairfit init"), columns, said + _schema_notes(table, columns)


def _with_real_names(wishes: Wishes, names: list[str]) -> Wishes:
    spellings = {fold(name): name for name in names} | {name: name for name in names}

    def real(option: str, name: str) -> str:
        found = spellings.get(name) or spellings.get(fold(name), name)
        require_columns([found], names, f"--{option}")
        return found

    single = {
        o: real(o, name)
        for o in ("target", "id", "weight", "time", "group")
        if (name := getattr(wishes, o)) is not None
    }
    several = {
        option: [real(option, name) for name in getattr(wishes, option)]
        for option in ("drop", "keep", "sensitive")
    }
    changes: Json = {**single, **several}
    return replace(wishes, **changes)


def _blank_labels(target: pd.Series) -> list[str]:
    """NA among yes and no is a missing label. Among EU and APAC it is a place."""
    labels = [label for label in target.dropna().unique() if isinstance(label, str)]
    blanks = [label for label in labels if fold(label) in MISSING - {"none", "nil", "unknown", "-"}]
    codes = all(
        label.isupper() and len(label) > 1 and label not in ("YES", "NO") for label in labels
    )
    return [] if codes and blanks == ["NA"] else sorted(blanks)


def _split_sentence(params: Params) -> str:
    split = params.split
    if split.duplicates == "apart" and not split.group:
        return f"Split: {split.method}, row by row, since the table has few distinct rows."
    same = split.group or (
        some(split.key) if len(split.key) <= 2 else f"values in all {len(split.key)} key columns"
    )
    return f"Split: {split.method}. Rows with the same {same} stay on one side."


def _sensitive_sentence(params: Params, wishes: Wishes) -> str:
    if not params.bias_check.sensitive:
        return (
            "Sensitive columns: none found by name. To check groups for bias, list them in"
            " bias_check.sensitive."
        )
    return (
        f"Sensitive columns{'' if wishes.sensitive else ', proposed from their names'}:"
        f" {some(params.bias_check.sensitive, 10)}."
    )


def _schema_notes(table: pd.DataFrame, columns: dict[str, Column]) -> list[str]:
    notes = [
        f"In {name}, {some(column.missing)} counts as missing."
        for name, column in columns.items()
        if column.missing
    ]
    spikes: dict[float, list[str]] = {}
    for name in (name for name, column in columns.items() if column.kind == "number"):
        if (value := spike(table[name])) is not None:
            spikes.setdefault(value, []).append(name)
    return notes + [
        f"{cell(value)} is a spike far from the other values in {some(names, 15)}. If it means "
        f'"no value", add `missing: [{value:.15g}]` to each in schema.yaml.'
        for value, names in spikes.items()
    ]
