"""Settings for a process that starts, does one thing and ends."""

import atexit
import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from fairfit.errors import say


def collect_garbage_seldom() -> None:
    """Importing the numerical libraries makes a million objects that all stay alive. Searching
    them for garbage, again and again and once more at exit, is a quarter of a small run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def stop_quietly_on_ctrl_c() -> None:
    sys.excepthook = _last_words


def _last_words(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Ctrl-C may come anywhere, even in an import, which then fails with an error of its own."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, KeyboardInterrupt):
        cause = cause.__context__
    if cause:
        say("Stopped.", aside=True)
    else:
        sys.__excepthook__(kind, error, trace)


@contextmanager
def signs_of_life(seconds: float = 15) -> Iterator[None]:
    """One fit on a large table can take minutes, with nothing else to say."""
    ended, start = threading.Event(), time.monotonic()

    def speak() -> None:
        while not ended.wait(seconds):
            say(f"  Still at work after {time.monotonic() - start:.0f} s", aside=True)

    speaker = threading.Thread(target=speak, daemon=True)
    speaker.start()
    try:
        yield
    finally:
        ended.set()
        speaker.join()
