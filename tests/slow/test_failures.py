"""Kills, a full disk, a lost worker and damaged input."""

import os
import resource
import signal
import subprocess
import time
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from support import ROOT, STAGES, background, free_port, houses, run

import fairfit
from fairfit import UserError
from fairfit.models.skops_files import unzipped, zipped
from fairfit.preparation.expressions import Expression

pytestmark = pytest.mark.slow


def project_files():
    paths = (path for path in Path().rglob("*") if path.is_file())
    return {
        path: path.read_bytes()
        for path in paths
        if not {".git", ".dvc", "__pycache__"} & set(path.parts)
    }


def started(*command):
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def killed(stage, delay):
    """Whether the stage was still at work after `delay`, and so was killed along with DVC."""
    with started("dvc", "repro", "--force", "--single-item", stage) as process:
        next(line for line in process.stdout if line.startswith("> python"))
        time.sleep(delay)
        # DVC is held still first: it rewrites dvc.lock in place once a stage has ended.
        process.send_signal(signal.SIGSTOP)
        at_work = process.poll() is None and bool(psutil.Process(process.pid).children())
        if at_work:
            os.killpg(process.pid, signal.SIGKILL)
        process.send_signal(signal.SIGCONT)
        process.stdout.read()
    return at_work


def test_a_stage_that_is_killed_anywhere_is_mended_by_the_next_run(repository):
    clean, random = project_files(), np.random.default_rng(0)
    for kill in range(50):
        delay = random.uniform(0.2, 1.3)
        while not killed(STAGES[kill % len(STAGES)], delay):
            delay *= 0.6
        # A file is whole or absent. Only the scratch copy may be in between.
        changed = {path for path, data in project_files().items() if clean.get(path) != data}
        assert {path for path in changed if path.suffix != ".part"} == set()
        run("dvc", "repro")
        assert project_files() == clean


@pytest.mark.parametrize("room", [0, 6000, 20_000])
def test_a_full_disk(repository, room):
    clean = project_files()

    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = [
        run("python", "-m", f"stages.{stage}", check=False, preexec_fn=fill) for stage in STAGES
    ]
    assert any("Cannot write" in each.stderr for each in done)
    assert project_files() == clean


def test_ctrl_c_is_clean(project):
    made = project(houses(20_000), "price").run(last="split")
    with started("python", str(ROOT / "stages/train.py")) as process:
        process.stdout.readline()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        said = process.stdout.read()
    assert (process.returncode, said.splitlines()[-1], "Traceback" in said) == (
        130,
        "Stopped.",
        False,
    )
    assert not (made.folder / "models").exists()


def test_a_cluster_that_loses_a_worker_gives_the_same_model(project, monkeypatch):
    made = project(houses(6000), "price").run(last="train")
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
        background(*worker),
        background(*worker) as doomed,
    ):
        from distributed import Client

        with Client(f"tcp://127.0.0.1:{port}") as client:
            client.wait_for_workers(2, timeout=60)
            with started("python", str(ROOT / "stages/train.py")) as process:
                next(line for line in process.stdout if "1 of" in line)
                assert all(
                    client.run(lambda dask_worker: dask_worker.state.executed_count).values()
                )
                doomed.kill()
                said = process.stdout.read()
    assert process.returncode == 0, said
    assert model.read_bytes() == local


def damaged(data, random):
    data = bytearray(data)
    for _ in range(random.integers(1, 6)):
        at = int(random.integers(len(data) + 1))
        noise = [
            b"",
            b'"',
            b",",
            b"\n",
            b";",
            b"-",
            b"9" * 30,
            b"\0",
            random.bytes(2),
            bytes(data[at : at + 40]),
        ]
        data[at : at + int(random.choice([0, 1, 1, 20, 3000]))] = noise[random.integers(len(noise))]
    return bytes(data)


def outcomes(attempt, times):
    """How many attempts gave a result. Any error other than a plain message escapes."""
    results = 0
    for seed in range(times):
        with suppress(UserError), warnings.catch_warnings(action="ignore"):
            attempt(np.random.default_rng(seed))
            results += 1
    return results


@pytest.mark.parametrize(
    "name", ["t.csv", "t.csv.gz", "t.csv.zip", "t.xlsx", "t.ods", "t.parquet", "t.jsonl"]
)
def test_fuzzing_the_reader(tmp_path, name):
    table, path = houses(12).assign(day="2024-01-31"), tmp_path / name
    if path.suffix == ".jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        {".xlsx": table.to_excel, ".ods": table.to_excel, ".parquet": table.to_parquet}.get(
            path.suffix, table.to_csv
        )(path, index=False)
    whole = path.read_bytes()

    def attempt(random):
        path.write_bytes(damaged(whole, random))
        fairfit.read_table(path)

    assert outcomes(attempt, 600) < 600


def test_fuzzing_expressions():
    table = houses(5).assign(day=np.datetime64("2024-01-31"))
    values = [
        "area",
        "town",
        "day",
        "garden",
        "'Ash'",
        "'2024-01-01'",
        "1e308",
        "0",
        "2",
        "True",
        "[1,'a']",
        "blank(day)",
        "year(town)",
        "log(area)",
        "(area>1)",
    ]
    joints = [
        "+",
        "-",
        "*",
        "**",
        "/",
        "%",
        "<",
        "==",
        "!=",
        "in",
        "and",
        "or",
        "if",
        "else",
        "not",
        "(",
        ")",
        ",",
        "`",
        ".",
        "is",
    ]

    def attempt(random):
        words = [
            random.choice(joints if place % 2 else values)
            for place in range(random.choice([1, 3, 3, 5, 5, 7]))
        ]
        Expression(" ".join(words), "fuzz").evaluate(table)

    assert 0 < outcomes(attempt, 8000) < 8000


def test_fuzzing_the_model_loader(tmp_path):
    whole = (ROOT / "tests/format_1/amount.fairfit").read_bytes()
    contents, rows = unzipped(whole), houses(3)

    def attempt(random):
        name = random.choice(
            [*contents, *[name for name in contents if not name.endswith(".npy")] * 20]
        )
        inner = zipped(contents | {name: damaged(contents[name], random)})
        (tmp_path / "model").write_bytes(inner if random.random() < 0.9 else damaged(whole, random))
        fairfit.load(tmp_path / "model").predict(rows)

    assert outcomes(attempt, 500) < 500
