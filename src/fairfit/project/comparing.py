"""`fairfit compare`: what changed between two revisions, and whether the model got better."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairfit.bias.summary import bias_changes
from fairfit.config.params import load_params
from fairfit.errors import UserError, some
from fairfit.evaluation.comparison import Version, compare_models
from fairfit.evaluation.data_changes import data_changes
from fairfit.project.locks import Lock
from fairfit.project.revisions import WORKSPACE, Revision, open_revision
from fairfit.project.staleness import stale_reasons
from fairfit.project.tools import dvc_repo
from fairfit.report.changes import Comparison, InputChanges, ParamChange


def compare(old: str, new: str) -> Comparison:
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
            models = compare_models(*versions)
        except UserError as error:
            raise type(error)(f"{old} and {new} cannot be compared. {error}") from None
        return Comparison(
            old,
            new,
            models,
            _input_changes(before, after, *versions),
            bias_changes(before.bias(), after.bias()),
            upgraded=[each.name for each in (before, after) if each.upgraded],
        )


def _flattened(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flattened(item, f"{key}.{name}".lstrip("."))
    else:
        yield key, value[0] if key == "train.model" and len(value) == 1 else value


def _input_changes(before: Revision, after: Revision, old: Version, new: Version) -> InputChanges:
    was, now = (
        dict(_flattened(v.params.model_dump(mode="json", by_alias=True))) for v in (old, new)
    )
    first, second = (Lock.read(each.folder).dependencies() for each in (before, after))
    changed = {path for path, _ in first.items() ^ second.items()}
    data = None
    if "data/validated.parquet" in changed:
        key = new.predictor.plan.key
        data = data_changes(before.table("validated"), after.table("validated"), key)
    params = {key: ParamChange(was.get(key), now.get(key)) for key in was | now}
    return InputChanges(
        {key: change for key, change in params.items() if change.old != change.new},
        data,
        schema=bool(changed & {"schema.yaml", "checks.py"}),
        code=any(path == new.params.code or path.startswith("stages/") for path in changed),
    )
