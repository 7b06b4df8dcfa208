"""`fairfit init`: everything is read and decided first, and only then is the folder touched."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from fairfit.config.params import Ingest, Params, Reading
from fairfit.errors import UserError, some
from fairfit.files import load_text
from fairfit.project import shipped
from fairfit.project.changes import Changes
from fairfit.project.examples import write_example
from fairfit.project.guessing import Wishes, guess_settings
from fairfit.project.requirements import REQUIREMENTS, installed_from, requirements_text
from fairfit.project.tools import dvc, dvc_repo, dvc_root, git, git_root
from fairfit.report.rendering import render
from fairfit.tables.reading import read_typed
from fairfit.tables.schema_file import schema_text
from fairfit.tables.sources import is_url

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


def init_example(name: str, wishes: Wishes, remote: str | None) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "example.csv")
        example = write_example(name, path)
        wishes = replace(
            wishes,
            target=wishes.target or example.target,
            sensitive=wishes.sensitive or example.sensitive,
        )
        return init(str(path.rename(path.with_stem(name))), wishes, Reading(), None, remote)


def init(
    data: str, wishes: Wishes, reading: Reading, test: str | None, remote: str | None
) -> list[str]:
    """Set up the current folder, and say what was decided."""
    files = shipped.shipped_files()
    files |= {
        shipped.MANIFEST: shipped.manifest_text(files),
        shipped.CHECKS: load_text(shipped.original(shipped.CHECKS)),
        Path(REQUIREMENTS): requirements_text(),
    }
    with tempfile.TemporaryDirectory() as scratch:
        source = _with_test_file(data, test, Path(scratch)) if test else _placed(data)
        _refuse_collisions([*files, Path("params.yaml"), Path("schema.yaml")], source)
        notes: list[str] = []
        table, columns = read_typed(source.given, reading, notes)
        ingest = Ingest(source=source.kept, **reading.model_dump())
        params, columns, said = guess_settings(
            table, columns, wishes, ingest, test and _test_name(data, test)
        )
        files |= {
            Path("params.yaml"): params_text(params),
            Path("schema.yaml"): schema_text(columns),
        }
        originals = [each for each in (data, test) if each and source.copy]
        ending = _write(files, source, originals, remote)
    if not re.match(r"(git\+)?(https|ssh)://", installed_from() or ""):
        ending.insert(
            0, f"CI installs fairfit from the place in {REQUIREMENTS}, which only this machine has."
        )
    opening = f"Read {len(table):,} rows of {table.shape[1]:,} columns."
    return [
        opening,
        *notes,
        *said,
        "These guesses are in params.yaml and schema.yaml: look them over.",
        *ending,
    ]


def params_text(params: Params) -> str:
    return render("fairfit.project", "params.yaml", p=params)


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
    """Both files go into one folder, so that one dependency covers them."""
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
    files: dict[Path, str], source: _Source, originals: list[str], remote: str | None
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
            with dvc_repo() as repo:
                repo.add(source.kept)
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
