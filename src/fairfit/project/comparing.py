"""`fairfit compare`: what changed between two revisions, and whether the model got better."""

import tempfile
from pathlib import Path
from typing import Any

from fairfit.config.params import load_params
from fairfit.errors import UserError, some
from fairfit.evidence.comparison import Version, compare_models
from fairfit.evidence.data_changes import data_changes
from fairfit.files import Json
from fairfit.project.revisions import WORKSPACE, Revision, open_revision
from fairfit.project.staleness import stale_reasons
from fairfit.project.tools import dvc_repo


def compare(old: str, new: str) -> Json:
    load_params()
    if WORKSPACE in (old, new) and (stale := stale_reasons()):
        raise UserError(
            f"The workspace's results are stale ({some(stale, 3)}). Run dvc repro first."
        )
    # Beside the cache, so that a rebuild can reach it by a relative path.
    with dvc_repo() as repo:
        (beside_cache := Path(repo.dvc_dir, "tmp")).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=beside_cache, ignore_cleanup_errors=True) as scratch:
        before, after = (
            open_revision(old, Path(scratch, "old")),
            open_revision(new, Path(scratch, "new")),
        )
        versions = before.version(), after.version()
        try:
            scores = compare_models(*versions)
        except UserError as error:
            raise type(error)(f"{old} and {new} cannot be compared. {error}") from None
        return scores | {
            "old": old,
            "new": new,
            "changed": _changes(before, after, *versions),
            "bias": _bias_changes(before.bias(), after.bias()),
            "notes": before.notes + after.notes,
        }


def _flat(value: Any, key: str = "") -> Json:
    if not isinstance(value, dict):
        return {key: value[0] if key == "train.model" and len(value) == 1 else value}
    return {
        k: v
        for name, item in value.items()
        for k, v in _flat(item, f"{key}.{name}".lstrip(".")).items()
    }


def _changes(before: Revision, after: Revision, old: Version, new: Version) -> Json:
    was, now = (_flat(each.params.model_dump(mode="json", by_alias=True)) for each in (old, new))
    hashes = before.hashes(), after.hashes()
    changed = {path for path in hashes[0] | hashes[1] if hashes[0].get(path) != hashes[1].get(path)}
    data = None
    if "data/validated.parquet" in changed:
        data = data_changes(
            before.table("validated"), after.table("validated"), new.predictor.plan.key
        )
    return {
        "params": {
            key: {"old": was.get(key), "new": now.get(key)}
            for key in was | now
            if was.get(key) != now.get(key)
        },
        "data": data if data and any(data.values()) else None,
        "schema": bool(changed & {"schema.yaml", "checks.py"}),
        "code": any(path == new.params.code or path.startswith("stages/") for path in changed),
    }


def _bias_changes(old: Json, new: Json) -> Json:
    def only_in(one: Json, other: Json) -> list[Json]:
        known = {each["id"] for each in other["failed"]}
        return [each for each in one["failed"] if each["id"] not in known]

    return {
        "old": old["verdict"],
        "new": new["verdict"],
        "appeared": only_in(new, old),
        "went": only_in(old, new),
    }
