"""Calling git and DVC."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fairfit.errors import UserError


def _run(command: list[str], folder: Path, name: str) -> str:
    # Stages call `python`, which must be the one that fairfit is running on.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    environment = os.environ | {"PATH": path, "DVC_NO_ANALYTICS": "1", "PYTHONUTF8": "1"}
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except FileNotFoundError:
        raise UserError(f"{command[0]} is not installed, or is not on the PATH.") from None
    if done.returncode:
        raise UserError(f"`{name}` failed: {done.stderr.strip()[-1000:]}")
    return done.stdout.strip()


def git(*arguments: str, folder: Path = Path()) -> str:
    return _run(["git", *arguments], folder, f"git {arguments[0]}")


def git_file(commit: str, path: str) -> bytes | None:
    """Return a file's content at a commit, or None if the commit lacks it."""
    done = subprocess.run(["git", "cat-file", "blob", f"{commit}:./{path}"], capture_output=True)
    return None if done.returncode else done.stdout


def dvc(*arguments: str, folder: Path = Path()) -> str:
    return _run([sys.executable, "-m", "dvc", *arguments], folder, f"dvc {arguments[0]}")


def fairfit(*arguments: str, folder: Path) -> str:
    return _run([sys.executable, "-m", "fairfit", *arguments], folder, f"fairfit {arguments[0]}")


def git_root() -> Path | None:
    return next(
        (each for each in (Path.cwd(), *Path.cwd().parents) if (each / ".git").exists()), None
    )


def dvc_root() -> Path | None:
    """Return the root of the enclosing DVC repository, looking no higher than the git root."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / ".dvc").is_dir():
            return folder
        if folder == (git_root() or Path.cwd()):
            break
    return None


@contextmanager
def dvc_repo() -> Iterator[Any]:
    """Yield the DVC repository, with its logging silenced and its errors raised as `UserError`."""
    from dvc.exceptions import DvcException
    from dvc.repo import Repo
    from scmrepo.exceptions import SCMError

    logger = logging.getLogger("dvc")
    level = logger.level  # read after the imports, because importing DVC sets it
    logger.setLevel(logging.CRITICAL)
    try:
        with Repo() as repo:
            repo.scm_context.quiet = True
            yield repo
    except (DvcException, SCMError) as error:
        raise UserError(f"DVC: {error}") from error
    finally:
        logger.setLevel(level)
