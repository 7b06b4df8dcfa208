"""Printing, for the commands and the stage scripts. The library itself never prints."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fairfit.errors import UserError


def say(text: str, *, aside: bool = False) -> None:
    """Print with control characters escaped, so that a cell cannot drive the terminal."""
    stream = sys.stderr if aside else sys.stdout
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Exit with one message, and no traceback, when the fault is not in the program."""
    try:
        yield
    except (UserError, OSError) as error:
        say(f"Error: {error}", aside=True)
        raise SystemExit(1) from None
    except MemoryError:
        say("Error: the memory ran out. Use fewer rows or columns.", aside=True)
        raise SystemExit(1) from None


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the steps done and their total. Only a terminal shows a bar."""
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = description, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def heartbeat(seconds: float = 15) -> Iterator[None]:
    """Print a line every few seconds, since one fit on a large table can take minutes."""
    ended, start = threading.Event(), time.monotonic()

    def beat() -> None:
        while not ended.wait(seconds):
            say(f"  Still at work after {time.monotonic() - start:.0f} s", aside=True)

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
