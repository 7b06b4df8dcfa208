"""Settings for a process that starts, does one thing and ends."""

import atexit
import gc
import sys
from types import TracebackType

from fairfit.terminal import say


def collect_garbage_seldom() -> None:
    """Importing the numerical libraries makes a million objects that all stay alive. Searching
    them for garbage, again and again and once more at exit, is a quarter of a small run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def stop_quietly_on_ctrl_c() -> None:
    sys.excepthook = _report_uncaught


def _report_uncaught(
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
