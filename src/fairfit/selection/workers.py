"""Where fits run: on this machine's cores or on a Dask cluster. The result is the same anywhere."""

import os
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import ExitStack
from functools import partial
from typing import Any, Self

import joblib
from threadpoolctl import threadpool_limits

from fairfit import __version__
from fairfit.errors import UserError
from fairfit.threads import n_threads, sharing

SCHEDULER = "FAIRFIT_SCHEDULER"
_CONNECT_SECONDS = 5
# Fits side by side each hold a copy of the rows, so large ones take turns on few cores.
_LARGE_ROWS, _LARGE_FIT_CORES = 2_000_000, 8


class Workers:
    """Runs `function(shared, *job)` for many jobs. A cluster is sent `shared` once."""

    def __init__(self, shared: Sized, automatic: bool) -> None:
        """`automatic` fits can each use several threads, and stop early without a warning."""
        self._shared, self._automatic = shared, automatic
        self._cores_per_fit = _LARGE_FIT_CORES if automatic and len(shared) >= _LARGE_ROWS else 1
        self._client: Any = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if address := os.environ.get(SCHEDULER):
            self._client = self._stack.enter_context(_connect(address))
            # As a task, which the scheduler can run again. Scattered data dies with its worker.
            with warnings.catch_warnings(action="ignore"):  # of its size
                self._shared = self._client.submit(
                    pickle.loads, pickle.dumps(self._shared), pure=False
                )
        self._stack.enter_context(_one_blas_thread())
        self._stack.enter_context(
            warnings.catch_warnings(action="ignore" if self._automatic else None)
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run[T](self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> Iterator[T]:
        """Yield the results in the jobs' order, each as soon as it is there."""
        if self._client is None:
            at_once = max(min(n_threads() // self._cores_per_fit, len(jobs)), 1)
            pool = joblib.Parallel(at_once, "threading", return_as="generator", batch_size=1)
            run, share = joblib.delayed(_run_job), n_threads() // at_once
            yield from pool(run(function, self._shared, job, share) for job in jobs)
            return
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        sizes = list(self._client.nthreads().values()) or [1]
        share = max(min(*sizes, sum(sizes) // max(len(jobs), 1)), 1)
        submit = partial(self._client.submit, _on_worker, function, self._shared, pure=False)
        futures = [submit(job, share) for job in jobs]
        try:
            yield from (future.result() for future in futures)
        except (CancelledError, KilledWorker) as error:
            raise UserError(
                f"The Dask cluster lost its workers ({error}). Run dvc repro again."
            ) from None


def _one_blas_thread() -> Any:
    """More would change the last bit of a sum."""
    import scipy.linalg  # noqa: F401  (it brings a BLAS of its own, which must be limited too)

    return threadpool_limits(1, "blas")


def _run_job[T](function: Callable[..., T], shared: Any, job: tuple[Any, ...], threads: int) -> T:
    with sharing(threads):
        return function(shared, *job)


def _on_worker[T](function: Callable[..., T], shared: Any, job: tuple[Any, ...], threads: int) -> T:
    _one_blas_thread()  # and stays so, since other fits may be running in this process
    return _run_job(function, shared, job, threads)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError(f"{SCHEDULER} is set, which needs fairfit's `dask` extra.") from None

    def installed() -> str:
        from importlib import metadata

        return next((each.version for each in metadata.distributions(name="fairfit")), "none")

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler with workers answers at {address} ({error}). "
            f"Start one, or unset {SCHEDULER} to run here."
        ) from None
    if other := set(client.run(installed, on_error="ignore").values()) - {__version__}:
        raise UserError(f"The Dask workers need fairfit {__version__}, and have {min(other)}.")
    return client
