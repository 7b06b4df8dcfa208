"""Changes to a folder that are all undone if any step fails."""

import os
import shutil
from pathlib import Path
from typing import Self

from fairfit.errors import UserError
from fairfit.files import save_bytes


class Changes:
    def __init__(self) -> None:
        self._made: list[Path] = []
        self._earlier: dict[Path, bytes] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            return
        for path in reversed(self._made):
            if path.is_dir():
                shutil.rmtree(path, onerror=_remove_read_only)
            else:
                path.unlink(missing_ok=True)
        for path, contents in self._earlier.items():
            if path.read_bytes() != contents:
                save_bytes(contents, path)

    def expect(self, path: Path) -> Path:
        """Note how things stand at `path`, which is about to be made or changed."""
        whole = Path(os.path.abspath(path))
        missing = [each for each in (whole, *whole.parents) if not each.exists()]
        if missing:
            self._made.append(missing[-1])
        elif path.is_file() and not any(whole.is_relative_to(made) for made in self._made):
            self._earlier.setdefault(whole, path.read_bytes())
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def make_folder(self, path: Path) -> Path:
        try:
            self.expect(path).mkdir(exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot make the folder {path}: {error.strerror}.") from error
        return path

    def write(self, path: Path, contents: bytes) -> None:
        save_bytes(contents, self.expect(path))

    def copy(self, source: Path, path: Path) -> None:
        if source.is_dir():
            hidden = shutil.ignore_patterns(".*", "*.dvc")
            shutil.copytree(source, self.expect(path), ignore=hidden, copy_function=shutil.copyfile)
        else:
            shutil.copyfile(source, self.expect(path))


def _remove_read_only(_: object, name: str, __: object) -> None:
    """git and DVC keep read-only files, which Windows will not delete."""
    Path(name).chmod(0o700)
    Path(name).unlink()
