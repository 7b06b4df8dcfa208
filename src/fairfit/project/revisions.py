"""The results of a commit, an experiment or the workspace: from the cache, a remote, or rebuilt."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from ruamel.yaml import YAML

from fairfit.bias.summary import BiasSummary
from fairfit.config.params import load_params
from fairfit.errors import UserError
from fairfit.evaluation.comparison import AnotherTaskError, Version
from fairfit.files import load_result, load_text
from fairfit.formats.model_file import load_predictor
from fairfit.preparation.splitting import SplitIndices
from fairfit.project.requirements import is_pinned_to_another
from fairfit.project.staleness import changes_since_lock
from fairfit.project.tools import dvc, dvc_repo, fairfit, git, git_file, git_root
from fairfit.tables.readers.sources import is_url
from fairfit.terminal import say

WORKSPACE = "workspace"
_RESULTS = [
    "params.yaml",
    "dvc.lock",
    "metrics/bias_check.json",
    "data/validated.parquet",
    "data/clean.parquet",
    "data/sides.parquet",
    "models/model.fairfit",
]


@dataclass(frozen=True)
class Revision:
    """A folder that holds one revision's params.yaml and results."""

    name: str
    folder: Path
    upgraded: bool = False  # it was rebuilt with another fairfit than its own

    def version(self) -> Version:
        params = load_params(self.folder / "params.yaml")
        model = load_predictor(self.folder / "models/model.fairfit", trust=params.train.model)
        return Version(
            self.name,
            params,
            model,
            self.table("clean"),
            SplitIndices.from_table(self.table("sides")),
        )

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(self.folder / f"data/{name}.parquet")

    def bias(self) -> BiasSummary:
        return load_result(BiasSummary, self.folder / "metrics/bias_check.json")

    def hashes(self) -> dict[str, str]:
        """Return the MD5 of every dependency in dvc.lock, by path."""
        stages = _yaml(self.folder / "dvc.lock")["stages"].values()
        return {dep["path"]: dep.get("md5", "") for stage in stages for dep in stage["deps"]}


def _yaml(path: Path) -> Any:
    return YAML(typ="safe").load(load_text(path))


def open_revision(name: str, scratch: Path) -> Revision:
    """Return a revision's results under `scratch`, rebuilt if they are missing or stale."""
    from dvc.exceptions import DvcException
    from dvc.scm import resolve_rev

    revision = Revision(name, scratch / "results")
    with dvc_repo() as repo:
        commit = None if name == WORKSPACE else resolve_rev(repo.scm, name)
        if commit and git_file(commit, "params.yaml") is None:
            raise AnotherTaskError(f"{name} has no fairfit project in this folder.")
        here = Path.cwd().relative_to(repo.root_dir)
        with suppress(OSError, DvcException), repo.switch(commit or WORKSPACE):
            for path in _RESULTS:  # fails where neither the cache nor a remote has one
                (revision.folder / path).parent.mkdir(parents=True, exist_ok=True)
                repo.dvcfs.get_file(f"/{(here / path).as_posix()}", str(revision.folder / path))
            if commit is None or not changes_since_lock(repo):
                return revision
    with dvc_repo() as repo:
        with suppress(OSError, DvcException):
            repo.fetch(revs=[commit] if commit else None, run_cache=False)
        return _rebuilt(name, commit, scratch, repo.cache.local_cache_dir)


def _rebuilt(name: str, commit: str | None, scratch: Path, cache: str) -> Revision:
    """Return the results of running the pipeline in a clone that shares this repository's cache."""
    say(f"The results of {name} are not at hand, so they are being rebuilt.", aside=True)
    root, clone = git_root() or Path.cwd(), scratch / "clone"
    folder = clone / Path.cwd().relative_to(root)
    git("clone", "--quiet", "--shared", "--no-checkout", str(root), str(clone))
    git(
        "checkout",
        "--quiet",
        "--detach",
        commit or git("stash", "create") or git("rev-parse", "HEAD"),
        folder=clone,
    )
    params = load_params(folder / "params.yaml")
    try:
        if upgraded := is_pinned_to_another(folder / params.code):
            fairfit("upgrade", folder=folder)
        # DVC's config takes only ASCII, which the folders above the project may not be.
        place = os.path.relpath(cache, folder) if Path(cache).is_relative_to(root) else cache
        dvc("cache", "dir", "--local", place, folder=folder)
        with suppress(UserError):
            dvc("checkout", "--allow-missing", folder=folder)
        _borrow_source(params.ingest.source, folder)
        dvc("repro", "bias_check", folder=folder)
        if git("status", "--porcelain", "--", "*.dvc", folder=clone):
            raise UserError("its version of the data is in neither the cache nor a remote.")
    except UserError as error:
        raise UserError(
            f"The results of {name} are not at hand and cannot be rebuilt: {error}"
        ) from None
    return Revision(name, folder, upgraded)


def _borrow_source(source: str, folder: Path) -> None:
    """Copy the workspace's data into a clone that lacks it.

    If it is the wrong version, its .dvc file will change, which the caller checks.
    """
    wanted = folder / source
    if not is_url(source) and not wanted.exists() and Path(source).exists():
        (shutil.copytree if Path(source).is_dir() else shutil.copyfile)(source, wanted)
