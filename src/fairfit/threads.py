"""How many threads a piece of work may use. No result depends on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from fairfit.errors import UserError

CAP = "FAIRFIT_THREADS"
_share: ContextVar[int | None] = ContextVar("share", default=None)


def n_threads() -> int:
    """Return this job's share of the cores, or else all that the user allows."""
    import joblib  # which knows of affinity and of a container's quota

    if share := _share.get():
        return share
    cap = os.environ.get(CAP, "").strip()
    if cap and not (cap.isdecimal() and int(cap)):
        raise UserError(f"{CAP} must be a whole number from 1, not {cap!r}.")
    return min(int(joblib.cpu_count()), int(cap)) if cap else int(joblib.cpu_count())


@contextmanager
def sharing(threads: int) -> Iterator[None]:
    token = _share.set(threads)
    try:
        yield
    finally:
        _share.reset(token)
