"""Mistakes that the user can mend."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class UserError(ValueError):
    """Its message names the cause and what to do. It is shown without a traceback."""


class AnotherTaskError(UserError):
    """Two versions of a model do not answer the same question."""


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the right name for a wrong one."""
    names = {str(each).casefold(): str(each) for each in known}
    close = difflib.get_close_matches(name.casefold(), names, n=1)
    if close:
        return f"Did you mean {names[close[0]]!r}?"
    return f"Choose from: {some(list(names.values()), 12)}."


def some(items: Collection[object], most: int = 5) -> str:
    """Return the first few items, and how many more there are."""
    shown = ", ".join(str(item) for item in list(items)[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def require_columns(names: Iterable[str | None], columns: Collection[str], setting: str) -> None:
    for name in names:
        if name is not None and name not in columns:
            raise UserError(
                f"{setting}: the table has no column {name!r}. {nearest(name, columns)}"
            )


@contextmanager
def user_errors(kind: type[Exception] | tuple[type[Exception], ...], cause: str) -> Iterator[None]:
    """Raise a `UserError` in place of a library's error about what the user gave."""
    try:
        yield
    except UserError:
        raise
    except kind as error:
        raise UserError(f"{cause}: {error}") from error


def as_path(path: str | Path) -> Path:
    with user_errors(TypeError, "A path is needed"):
        return Path(path).expanduser()
