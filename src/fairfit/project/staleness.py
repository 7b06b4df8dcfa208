"""Whether dvc.lock describes the params, code and data that are here now."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairfit.errors import UserError
from fairfit.project.tools import dvc_repo


def stale_reasons() -> list[str]:
    """Files that DVC keeps may be absent, as they are in a fresh clone."""
    if not Path("dvc.lock").exists():
        return ["there is no dvc.lock"]
    if not Path("dvc.lock").stat().st_size:
        raise UserError(
            "dvc.lock is empty: DVC was cut off as it wrote it. Delete it and run dvc repro."
        )
    with dvc_repo() as repo, repo.lock:
        made = {out.fs_path: out for out in repo.index.outs}
        stages = repo.stage.collect("dvc.yaml", with_deps=True)
        reasons = [reason for stage in stages if stage.cmd for reason in _changes(stage, made)]
    return list(dict.fromkeys(reasons))


def _changes(stage: Any, made: dict[str, Any]) -> Iterator[str]:
    if not all(out.hash_info for out in stage.outs):
        yield f"the stage {stage.name} has not run"
        return
    if stage.changed_stage():
        yield f"the command of {stage.name} changed"
    for dep in stage.params:
        for keys in dep.status().values():
            yield from (f"the params under `{key}` changed" for key in keys)
    for dep in (dep for dep in stage.deps if dep not in stage.params and dep.protocol == "local"):
        maker = made.get(dep.fs_path)
        if dep.exists:
            changed = bool(dep.workspace_status())
        else:
            inside_tracked = any(str(parent) in made for parent in Path(dep.fs_path).parents)
            changed = maker is None and not inside_tracked
        if changed or (maker and maker.hash_info.value != dep.hash_info.value):
            yield f"{dep.def_path} changed"
    for out in stage.outs:
        if (out.exists or not out.use_cache) and out.workspace_status():
            yield f"{out.def_path} is not as the pipeline wrote it"
