"""Whether dvc.lock matches the params, code and data of the workspace or of a commit."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairfit.errors import UserError
from fairfit.project.tools import dvc_repo

_CODE_SUFFIXES = (".py", ".yaml", ".txt")


def stale_reasons() -> list[str]:
    """Return the reasons why the workspace's results are stale: none if they are current."""
    if not Path("dvc.lock").exists():
        return ["there is no dvc.lock"]
    if not Path("dvc.lock").stat().st_size:
        raise UserError(
            "dvc.lock is empty: DVC was cut off as it wrote it. Delete it and run dvc repro."
        )
    with dvc_repo() as repo, repo.lock:
        return changes_since_lock(repo)


def changes_since_lock(repo: Any) -> list[str]:
    """Return what differs from dvc.lock in the workspace, or in the commit `repo` is switched to.

    Files that DVC tracks may be absent, as they are in a commit or a fresh clone.
    """
    outputs = {out.fs_path: out for out in repo.index.outs}
    stages = repo.stage.collect("dvc.yaml", with_deps=True)
    changes = [change for stage in stages if stage.cmd for change in _stage_changes(stage, outputs)]
    return list(dict.fromkeys(changes))


def _stage_changes(stage: Any, outputs: dict[str, Any]) -> Iterator[str]:
    if not all(out.hash_info for out in stage.outs):
        yield f"the stage {stage.name} has not run"
        return
    if stage.changed_stage():
        yield f"the command of {stage.name} changed"
    for dep in stage.params:
        for keys in dep.status().values():
            yield from (f"the params under `{key}` changed" for key in keys)
    for dep in stage.deps:
        if dep not in stage.params and dep.protocol == "local" and _dep_changed(dep, outputs):
            yield f"{dep.def_path} changed"
    for out in stage.outs:
        if (out.exists or not out.use_cache) and out.workspace_status():
            yield f"{out.def_path} is not as the pipeline wrote it"


def _dep_changed(dep: Any, outputs: dict[str, Any]) -> bool:
    output = outputs.get(dep.fs_path)
    if output and output.hash_info.value != dep.hash_info.value:
        return True
    if _is_data_outside_commit(dep):
        return False
    if dep.exists:
        return bool(dep.workspace_status())
    return not any(dep.fs.isin_or_eq(dep.fs_path, path) for path in outputs)


def _is_data_outside_commit(dep: Any) -> bool:
    """Return whether a commit is being judged and `dep` is data that git does not hold.

    Such a file says nothing about the commit, and a rebuild would use today's version of it.
    """
    from dvc.fs import GitFileSystem

    is_code = dep.def_path.endswith(_CODE_SUFFIXES) and not dep.def_path.startswith("data/")
    if is_code or not isinstance(dep.repo.fs, GitFileSystem):
        return False
    return not (dep.is_in_repo and dep.exists)
