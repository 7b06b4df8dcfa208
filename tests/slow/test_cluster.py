"""A real Dask scheduler and its workers on loopback."""

import pytest
from support import ROOT, background, free_port, houses, started

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("moment", ["Cross-validating", "1 of", "Fitting"])
def test_a_cluster_that_loses_the_worker_with_the_data_gives_the_same_model(
    project, monkeypatch, moment
):
    made = project(houses(3000), "price").run(last="train")
    model = made.folder / "models/model.fairfit"
    local = model.read_bytes()
    model.unlink()
    port, quiet = (
        free_port(),
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    worker = ["dask", "worker", f"tcp://127.0.0.1:{port}", "--nthreads", 1, "--no-nanny", *quiet]
    monkeypatch.setenv("FAIRFIT_SCHEDULER", f"tcp://127.0.0.1:{port}")
    with (
        background("dask", "scheduler", "--port", port, *quiet, port=port),
        background(*worker) as doomed,
    ):
        from distributed import Client

        with Client(f"tcp://127.0.0.1:{port}") as client:
            client.wait_for_workers(1, timeout=60)
            with started("python", str(ROOT / "stages/train.py")) as process:
                next(line for line in process.stdout if moment in line)
                doomed.kill()
                with background(*worker):
                    said = process.stdout.read()
    assert process.returncode == 0, said
    assert model.read_bytes() == local
