"""`fairfit redraft`: schema.yaml and params.yaml after an intended change in the data."""

import io
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from ruamel.yaml import YAML

from fairfit.config.params import Params, load_params, parse_params
from fairfit.errors import UserError, some
from fairfit.files import load_result, load_text, save_text
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.keys import duplicated_by_chance
from fairfit.preparation.matching import match_tables
from fairfit.preparation.screening import as_recorded
from fairfit.project.carrying import carry_split, last_run
from fairfit.report.reading import describe_note
from fairfit.tables import schema_file
from fairfit.tables.schema import parse_schema

_LAST_RUN = Path("reports/clean.json")
# Settings that lose nothing with a column that is gone. Any other is for the user to change.
_COLUMN_LISTS = [("clean", "features"), ("clean", "drop"), ("clean", "keep"), ("split", "key")]
_NAMING_KEYS = """target id weight exposure features drop keep column of key group time sensitive
constrain reweight increasing decreasing""".split()  # noqa: SIM905


def redraft() -> list[str]:
    """Return the lines that say what changed."""
    params, yaml = load_params(), YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    document = yaml.load(load_text("params.yaml"))

    def params_text() -> str:
        yaml.dump(document, text := io.StringIO())
        return text.getvalue()

    schema, changes, table = schema_file.redraft(load_text("schema.yaml"), params.ingest)
    edits, last = [*_record_exclusions(document, params)], last_run(table)
    match = last and match_tables(last.table, table, last.plan.target)
    renamed = match.renamed if match else {}
    present = {*table, *(each.name for each in params.clean.derive)}
    edits += [*_rename(document, renamed), *_forget_absent(document, present)]
    if (key := parse_params(params_text()).split.key) != params.split.key:
        edits += _loosen_coarse_key(document, table[[name for name in key if name in table]])
    is_same_task = last and last.plan.target in (params.task.target, *renamed)
    if last and match and is_same_task and last.has_other_hashes(table, match):
        columns = parse_schema(schema).columns
        if path := carry_split(last, table, columns, parse_params(params_text())):
            document["split"]["earlier"] = path
            edits.append(f"Known rows keep their side of the split. Commit {path}.dvc.")
    if edits:
        save_text(params_text(), "params.yaml")
    save_text(schema, "schema.yaml")
    ending = "Redrafted schema.yaml. Look at `git diff`, then run dvc repro."
    return [*map(describe_note, changes), *edits, ending]


def _record_exclusions(document: Any, params: Params) -> Iterator[str]:
    """Write down the exclusions that the last run found, so that none lapses."""
    try:
        cleaned = load_result(CleanResult, _LAST_RUN)
    except OSError, ValueError, UserError:  # nothing has run yet, with this version
        return
    for each in as_recorded(cleaned.exclusions, cleaned.plan.target):
        if each not in params.clean.excluded:
            entries = document.setdefault("clean", {}).setdefault("excluded", [])
            entries.append(each.model_dump(exclude_none=True))
            yield f"Added {each.column!r} to clean.excluded in params.yaml."


def _rename(document: Any, renamed: Mapping[str, str]) -> Iterator[str]:
    def follow(node: Any, is_name: bool) -> None:
        for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
            holds_name = key in _NAMING_KEYS if isinstance(node, dict) else is_name
            if isinstance(value, dict | list):
                follow(value, holds_name)
            elif holds_name and str(value) in renamed:
                node[key] = renamed[str(value)]

    follow(document, False)
    yield from (f"{old!r} is now {new!r}, in params.yaml too." for old, new in renamed.items())


def _loosen_coarse_key(document: Any, key: pd.DataFrame) -> Iterator[str]:
    if key.shape[1] and duplicated_by_chance(key, key.duplicated().to_numpy()):
        document["split"]["duplicates"] = "apart"
        yield "Different cases now have equal keys, so split.duplicates is now apart."


def _forget_absent(document: Any, present: Collection[str]) -> Iterator[str]:
    for section, key in [*_COLUMN_LISTS, ("task", "id")]:
        value = (document.get(section) or {}).get(key) or []
        names = list(value) if isinstance(value, list) else [value]
        gone = [name for name in names if str(name) not in present]
        if gone and (gone != names or key != "features"):  # no features would mean all
            for name in gone if isinstance(value, list) else ():
                value.remove(name)
            document[section][key] = value if isinstance(value, list) else None
            yield f"Removed {some(gone)} from {section}.{key} in params.yaml."
