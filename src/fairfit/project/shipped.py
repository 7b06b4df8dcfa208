"""The files that fairfit puts in every project."""

import hashlib
import json
import os
import re
import sys
from pathlib import Path

import yaml

from fairfit import __version__
from fairfit.files import as_json, load_text
from fairfit.project.requirements import install_line
from fairfit.project.tools import git_root

MANIFEST = Path("fairfit.lock")  # what was written, to tell a user's edit from an older version
CHECKS = Path("checks.py")
_WORKFLOW = ".github/workflows/fairfit.yml"


def original(name: str | Path) -> Path:
    """Return a shipped file's path: beside this module in a wheel, or in fairfit's repository."""
    packed = Path(__file__).with_name("shipped")
    return (packed if packed.is_dir() else Path(__file__).parents[3]) / name


def shipped_files() -> dict[Path, str]:
    scripts = sorted(script.name for script in original("stages").glob("*.py"))
    files = {
        Path(name): load_text(original(name))
        for name in ["dvc.yaml", *(f"stages/{each}" for each in scripts)]
    }
    # GitHub reads workflows only at the top of a repository.
    root = git_root() or Path.cwd()
    folder = Path.cwd().relative_to(root)
    name = re.sub(r"[^\w.-]+", "-", "-".join(["fairfit", *folder.parts]))
    workflow = (
        load_text(original(_WORKFLOW))
        .replace("name: fairfit\n", f"name: {name}\n", 1)
        .replace("working-directory: .\n", f"working-directory: {json.dumps(folder.as_posix())}\n")
        .replace('python-version: "3.14"', f'python-version: "3.{sys.version_info.minor}"')
    )
    return files | {Path(os.path.relpath(root / _WORKFLOW)).with_stem(name): workflow}


def outputs() -> tuple[list[str], list[str]]:
    """Return what the pipeline writes: the files for DVC, and those for git."""
    stages = yaml.safe_load(load_text(original("dvc.yaml")))["stages"].values()
    small = [
        next(iter(each))
        for stage in stages
        for each in stage.get("metrics", []) + stage.get("plots", [])
    ]
    return [out for stage in stages for out in stage["outs"]], [*small, "dvc.lock"]


def additions() -> dict[Path, list[str]]:
    """Return the lines that these files must have, so that rows never get into git."""
    kept_as_is = [
        "/*.yaml",
        "/*.lock",
        "/checks.py",
        "/fairfit-requirements.txt",
        "/stages/*.py",
        "/metrics/**",
        "/data/raw/**",
    ]
    return {
        Path(".gitignore"): [
            *(f"/{out}" for out in outputs()[0]),
            "/dvc_plots/",
            "__pycache__/",
            ".*.part",
        ],
        Path(".dvcignore"): ["__pycache__/", ".*.part"],
        # DVC hashes bytes, so line ends must not change at checkout.
        Path(".gitattributes"): [f"{pattern} -text" for pattern in kept_as_is],
    }


def with_lines(path: Path, lines: list[str]) -> bytes:
    """Return the file's contents with the lines that it lacks added at the end."""
    old = path.read_bytes() if path.exists() else b""
    new = [line.encode() + b"\n" for line in lines if line.encode() not in old.splitlines()]
    return old + b"\n" * bool(old and new and not old.endswith(b"\n")) + b"".join(new)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def manifest_text(files: dict[Path, str]) -> str:
    return as_json(
        {
            "fairfit": __version__,
            "install": install_line(),
            "files": {path.as_posix(): digest(text) for path, text in files.items()},
        }
    )
