"""Settings for a process that starts, does one thing and ends."""

import atexit
import gc
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType

from fairfit.errors import UserError
from fairfit.terminal import say
from fairfit.threads import CAP


def collect_garbage_seldom() -> None:
    """Importing the numerical libraries makes a million objects that all stay alive. Searching
    them for garbage, again and again and once more at exit, is a quarter of a small run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def cap_library_threads() -> None:
    """The libraries read these as they are imported."""
    if cap := os.environ.get(CAP):
        os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], cap)


def import_lightgbm_alone(estimators: Iterable[str]) -> None:
    """Import LightGBM without scikit-learn, which takes twice as long and is only for its own
    estimators. `estimators` are the names of those that may be used."""
    if "sklearn" in sys.modules or any("." in name for name in estimators):
        return
    sys.modules["sklearn"] = None  # type: ignore[assignment]
    try:
        import lightgbm  # noqa: F401
    finally:
        del sys.modules["sklearn"]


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
    elif advice := _outdated_script_advice(Path(sys.argv[0])):
        say(f"{kind.__name__}: {error}\nError: {advice}", aside=True)
    else:
        sys.__excepthook__(kind, error, trace)


def _outdated_script_advice(script: Path) -> str | None:
    """Return what to do if the script is a stage that was written for another fairfit."""
    from fairfit.project.requirements import REQUIREMENTS, require_pinned_version

    if script.parent.name != "stages":
        return None
    try:
        require_pinned_version(Path(REQUIREMENTS))
    except UserError as error:
        return str(error)
    if Path(f"{script}.new").exists():
        return f"`fairfit upgrade` kept your stages/{script.name}. Merge {script.name}.new into it."
    return None
