"""`fairfit init`: everything is read and decided first, and only then is the folder touched."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from fairfit.config.params import Ingest, Params, Reading
from fairfit.errors import UserError, some
from fairfit.files import load_text
from fairfit.preparation.guessing import given_params, guess_settings
from fairfit.project import shipped
from fairfit.project.changes import Changes
from fairfit.project.examples import write_example
from fairfit.project.requirements import REQUIREMENTS, installed_from, requirements_text
from fairfit.project.tools import dvc, dvc_repo, dvc_root, git, git_root
from fairfit.report.guesses import describe_guesses
from fairfit.report.reading import describe_ingest
from fairfit.report.rendering import render
from fairfit.tables.cells import release_memory
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import Note
from fairfit.tables.readers.sources import is_url
from fairfit.tables.reading import type_cells
from fairfit.tables.results import IngestResult
from fairfit.tables.schema import Column
from fairfit.tables.schema_file import schema_text
from fairfit.tables.writing import save_table

_RAW = Path("data/raw")
_DVC_FILES = {
    Path(".dvc/config"): "[core]\n    analytics = false\n    check_update = false\n",
    Path(".dvc/.gitignore"): "/config.local\n/tmp\n/cache\n",
}


@dataclass(frozen=True)
class _Source:
    given: str  # where to read it now
    kept: str  # where the project will have it
    copy: bool = False
    track: bool = False


@dataclass(frozen=True)
class InitOptions:
    """What the user said on the command line."""

    target: str | None = None
    task: str | None = None
    positive: str | None = None
    id: str | None = None
    weight: str | None = None
    time: str | None = None
    group: str | None = None
    drop: list[str] | None = None
    keep: list[str] | None = None
    sensitive: list[str] | None = None
    effort: str | None = None
    exposure: str | None = None

    def params(self, ingest: Ingest, test_file: str | None = None) -> Params:
        """Return the options as params, in which all else is left to be guessed."""
        task = {"target": self.target, "type": self.task, "positive": self.positive}
        sections = {
            "code": REQUIREMENTS,
            "task": task | {"id": self.id, "weight": self.weight, "exposure": self.exposure},
            "ingest": ingest.model_dump(exclude_defaults=True),
            "clean": {"drop": self.drop, "keep": self.keep},
            "split": {"group": self.group, "time": self.time, "test_file": test_file},
            "train": {"effort": self.effort},
            "bias_check": {"sensitive": self.sensitive or None},
        }
        return given_params(sections, "fairfit init")


def init_example(name: str, options: InitOptions, remote: str | None) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "example.csv")
        example = write_example(name, path)
        options = replace(
            options,
            target=options.target or example.target,
            sensitive=options.sensitive or example.sensitive,
        )
        return init(str(path.rename(path.with_stem(name))), options, Reading(), None, remote)


def init(
    data: str, options: InitOptions, reading: Reading, test: str | None, remote: str | None
) -> list[str]:
    """Set up the current folder, and return the lines that say what was decided."""
    with tempfile.TemporaryDirectory() as scratch:
        source = _with_test_file(data, test, Path(scratch)) if test else _placed(data)
        files = _fixed_files(source)
        ingest = Ingest(source=source.kept, **reading.model_dump())
        given = options.params(ingest, test and _test_name(data, test))
        notes: list[Note] = []
        typed = type_cells(read_cells(source.given, reading, notes), reading).without_cells()
        release_memory()
        guesses = guess_settings(typed, given)
        files |= _settings_files(guesses.params, guesses.columns)
        originals = [each for each in (data, test) if each and source.copy]
        ending = _write(files, source, originals, remote, _track_in_process)
    lines = [
        describe_ingest(
            IngestResult(len(typed.table), len(typed.columns), {}, notes + typed.all_notes())
        ),
        *describe_guesses(guesses),
        "These guesses are in params.yaml and schema.yaml: look them over.",
    ]
    if not re.match(r"(git\+)?(https|ssh)://", installed_from() or ""):
        lines.append(
            f"CI installs fairfit from the place in {REQUIREMENTS}, which only this machine has."
        )
    return lines + ending


def init_from_table(cells: pd.DataFrame, params: Params, columns: Mapping[str, Column]) -> None:
    """Set up the current folder for a table in memory, with settings that are already decided."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.parquet")
        source = _Source(str(path), (_RAW / path.name).as_posix(), copy=True, track=True)
        ingest = params.ingest.model_copy(update={"source": source.kept})
        files = _fixed_files(source)
        files |= _settings_files(params.model_copy(update={"ingest": ingest}), columns)
        save_table(cells.reset_index(drop=True), path)
        # Importing DVC sets up logging, so it is kept out of the caller's process.
        _write(files, source, [], None, lambda kept: dvc("add", kept))


def _fixed_files(source: _Source) -> dict[Path, str]:
    """Return the files that do not depend on the table, once it is sure that nothing collides."""
    files = shipped.shipped_files()
    files |= {
        shipped.MANIFEST: shipped.manifest_text(files),
        shipped.CHECKS: load_text(shipped.original(shipped.CHECKS)),
        Path(REQUIREMENTS): requirements_text(),
    }
    _refuse_collisions([*files, Path("params.yaml"), Path("schema.yaml")], source)
    return files


def _settings_files(params: Params, columns: Mapping[str, Column]) -> dict[Path, str]:
    return {Path("params.yaml"): params_text(params), Path("schema.yaml"): schema_text(columns)}


def params_text(params: Params) -> str:
    return render("fairfit.project", "params.yaml", p=params)


def _track_in_process(path: str) -> None:
    with dvc_repo() as repo:
        repo.add(path)


def _placed(data: str) -> _Source:
    if is_url(data):
        return _Source(data, data)
    path = Path(data).absolute()
    if Path.cwd().is_relative_to(path.resolve()):
        raise UserError(
            f"{data} holds this folder. Run fairfit init beside the data, not inside it."
        )
    if _tracked_by_dvc(path):
        return _Source(data, Path(os.path.relpath(path)).as_posix())
    if path.is_relative_to(_RAW.absolute()):
        in_git = git_root() and git("ls-files", "--", str(path))
        return _Source(data, path.relative_to(Path.cwd()).as_posix(), track=not in_git)
    if _RAW.absolute().is_relative_to(path):
        raise UserError(f"The pipeline writes its own tables to {data}. Move your files to {_RAW}.")
    name = re.sub(r"[$*?\[\]]", "_", path.resolve().name)  # DVC would read these as patterns
    return _Source(data, (_RAW / name).as_posix(), copy=True, track=True)


def _tracked_by_dvc(path: Path) -> bool:
    if dvc_root() is None:
        return False
    with dvc_repo() as repo:
        return any(
            path.resolve().is_relative_to(Path(out.fs_path).resolve()) for out in repo.index.outs
        )


def _test_name(data: str, test: str) -> str:
    return "test-" * (Path(test).name == Path(data).name) + Path(test).name


def _with_test_file(data: str, test: str, scratch: Path) -> _Source:
    """Copy both files into one folder, so that one dependency covers them."""
    for given, name in ((data, Path(data).name), (test, _test_name(data, test))):
        if not Path(given).is_file():
            raise UserError(
                f"There is no file {given}. With --test, both tables must be local files."
            )
        shutil.copyfile(given, scratch / name)
    return _Source(str(scratch), (_RAW / "tables").as_posix(), copy=True, track=True)


def _refuse_collisions(files: list[Path], source: _Source) -> None:
    for_dvc, for_git = shipped.outputs()
    wanted = [*files, *map(Path, [*for_dvc, *for_git])]
    wanted += [Path(source.kept)] * source.copy + [Path(f"{source.kept}.dvc")] * source.track
    taken = [path for path in wanted if os.path.lexists(path)]
    taken += {folder for path in wanted for folder in path.parents if folder.is_file()}
    if taken:
        names = some([path.as_posix() for path in taken], 30)
        raise UserError(
            f"fairfit would overwrite {names}. Nothing was changed. Move them, or use another"
            " folder."
        )


def _as_pattern(path: Path) -> str:
    return "/" + re.sub(r"[\\*?\[\] #!]", lambda match: f"\\{match[0]}", path.as_posix())


def _write(
    files: dict[Path, str],
    source: _Source,
    originals: list[str],
    remote: str | None,
    track: Callable[[str], object],
) -> list[str]:
    own_repository, additions = git_root() is None, shipped.additions()
    files = files | ({} if dvc_root() else _DVC_FILES)
    # The user's original stays where it is, and must not slip into git either.
    here = [
        Path(os.path.relpath(each))
        for each in originals
        if Path(each).resolve().is_relative_to(Path.cwd())
    ]
    additions[Path(".gitignore")] += map(_as_pattern, here + [Path(source.kept)] * source.track)
    with Changes() as changes:
        if own_repository:
            changes.expect(Path(".git"))
            git("init", "--quiet")
        for path, text in files.items():
            changes.write(path, text.encode())
        for path, lines in additions.items():
            changes.write(path, shipped.with_lines(path, lines))
        if source.copy:
            changes.copy(Path(source.given), Path(source.kept))
        pointers = [changes.expect(Path(f"{source.kept}.dvc"))] if source.track else []
        if source.track:
            track(source.kept)
        if remote:
            changes.expect((dvc_root() or Path()) / ".dvc/config")
            dvc("remote", "add", "--default", "storage", remote)
        if not own_repository:
            return [
                "Nothing was committed: this repository is yours.",
                "Next: dvc repro, then commit.",
            ]
        return [*_first_commit([*files, *additions, *pointers]), "Next: dvc repro"]


def _first_commit(paths: list[Path]) -> list[str]:
    git("add", "--force", "--", *map(str, paths))
    named = all(git("config", "--default", "", key) for key in ("user.name", "user.email"))
    stand_in = [] if named else ["-c", "user.name=fairfit", "-c", "user.email=fairfit@localhost"]
    git(
        *stand_in,
        "commit",
        "--quiet",
        "--no-gpg-sign",
        "--no-verify",
        "--message",
        "Set up a fairfit project",
    )
    return (
        []
        if named
        else ["Before dvc exp run, tell git who you are: git config user.name and user.email."]
    )
