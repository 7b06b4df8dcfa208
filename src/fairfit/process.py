"""Settings for a process that starts, does one thing and ends."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Importing the numerical libraries makes a million objects that all stay alive. Searching
    them for garbage, again and again and once more at exit, is a quarter of a small run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
