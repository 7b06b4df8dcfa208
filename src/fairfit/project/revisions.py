"""The results of a commit, an experiment or the workspace: from the cache, a remote, or rebuilt."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairfit.bias.summary import BiasSummary
from fairfit.config.params import load_params
from fairfit.errors import AnotherTaskError, UserError
from fairfit.evaluation.comparison import Version
from fairfit.files import load_result
from fairfit.formats.model_file import load_predictor
from fairfit.preparation.splitting import SplitIndices
from fairfit.project.requirements import is_pinned_to_another
from fairfit.project.staleness import changes_since_lock
from fairfit.project.tools import dvc, dvc_repo, dvc_root, fairfit, git, git_file, git_root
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


class NoDataError(UserError):
    """A revision's data is not to be had."""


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


def commit_of(name: str) -> str:
    """Return the commit of a branch, tag or experiment."""
    from dvc.scm import resolve_rev

    with dvc_repo() as repo:
        return str(resolve_rev(repo.scm, name))


def fetch_files(repo: Any, paths: list[str], folder: Path) -> bool:
    """Copy the project's files to `folder`. Return whether the cache or a remote had them all."""
    here = Path.cwd().relative_to(dvc_root() or Path.cwd())
    with suppress(Exception):  # each remote's driver has its own errors
        for path in paths:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            repo.dvcfs.get_file(f"/{(here / path).as_posix()}", str(folder / path))
        return True
    return False


def open_revision(name: str, scratch: Path) -> Revision:
    """Return a revision's results under `scratch`, rebuilt if they are missing or stale."""
    revision, commit = Revision(name, scratch / "results"), None
    if name != WORKSPACE and git_file(commit := commit_of(name), "params.yaml") is None:
        raise AnotherTaskError(f"{name} has no fairfit project in this folder.")
    with dvc_repo() as repo, repo.switch(commit or WORKSPACE):
        is_whole = fetch_files(repo, _RESULTS, revision.folder)
        if is_whole and not (commit and changes_since_lock(repo)):
            return revision
    with dvc_repo() as repo:
        with suppress(Exception):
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
        _ingest(folder, clone)
        dvc("repro", "bias_check", folder=folder)
    except UserError as error:
        raise type(error)(
            f"The results of {name} are not at hand and cannot be rebuilt: {error}"
        ) from None
    return Revision(name, folder, upgraded)


def _ingest(folder: Path, clone: Path) -> None:
    try:
        dvc("repro", "ingest", folder=folder)
    except UserError as error:
        raise NoDataError(str(error)) from None
    if git("status", "--porcelain", "--", "*.dvc", folder=clone):
        raise NoDataError("its version of the data is in neither the cache nor a remote.")


def _borrow_source(source: str, folder: Path) -> None:
    """Copy the workspace's data into a clone that lacks it.

    If it is the wrong version, its .dvc file will change, which the caller checks.
    """
    wanted = folder / source
    if not is_url(source) and not wanted.exists() and Path(source).exists():
        (shutil.copytree if Path(source).is_dir() else shutil.copyfile)(source, wanted)
