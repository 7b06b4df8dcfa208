"""Mistakes that the user can mend, and how they reach the terminal."""

import difflib
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """Its message names the cause and what to do. It is shown without a traceback."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the right one."""
    names = {str(each).casefold(): str(each) for each in known}
    close = difflib.get_close_matches(name.casefold(), names, n=1)
    if close:
        return f"Did you mean {names[close[0]]!r}?"
    return f"Choose from: {some(list(names.values()), 12)}."


def some(items: Collection[object], most: int = 5) -> str:
    shown = ", ".join(str(item) for item in list(items)[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def require_columns(names: Iterable[str | None], columns: Collection[str], setting: str) -> None:
    for name in names:
        if name is not None and name not in columns:
            raise UserError(
                f"{setting}: the table has no column {name!r}. {nearest(name, columns)}"
            )


def say(text: str, *, aside: bool = False) -> None:
    """Print with control characters spelt out, so that a cell cannot drive the terminal."""
    stream = sys.stderr if aside else sys.stdout
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the process with one message when the fault is not in the program."""
    try:
        yield
    except (UserError, OSError) as error:
        say(f"Error: {error}", aside=True)
        raise SystemExit(1) from None
    except MemoryError:
        say("Error: the memory ran out. Use fewer rows or columns.", aside=True)
        raise SystemExit(1) from None
