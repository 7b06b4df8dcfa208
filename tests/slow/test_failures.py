"""Kills and Ctrl-C."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from support import STAGES, project_files, run, started

pytestmark = pytest.mark.slow


def wait_for_imports(process):
    """Until the stage is large enough to be past Python's own start, however busy the machine."""
    with suppress(psutil.NoSuchProcess):
        while process.poll() is None:
            children = psutil.Process(process.pid).children(recursive=True)
            if any(is_importing(child) for child in children):
                return
            time.sleep(0.005)


def is_importing(child):
    return "-m" in child.cmdline() and child.memory_info().rss > 50_000_000


def cut_short(stage, delay, how):
    """Signal DVC and its stage after `delay`. Gives what they said, if the stage was at work."""
    with started("dvc", "repro", "--force", "--single-item", stage) as process:
        next(line for line in process.stdout if line.startswith("> python"))
        wait_for_imports(process)
        time.sleep(delay)
        # DVC is held still first: it rewrites dvc.lock in place once a stage has ended.
        process.send_signal(signal.SIGSTOP)
        at_work = process.poll() is None and bool(psutil.Process(process.pid).children())
        if at_work:
            os.killpg(process.pid, how)
        process.send_signal(signal.SIGCONT)
        said = process.stdout.read()
    return said if at_work else cut_short(stage, 0.6 * delay, how)


def without_scratch(files):
    """A kill leaves no time to remove the hidden file that was being written."""
    return {path: data for path, data in files.items() if not path.match(".*.part")}


def test_a_stage_that_is_killed_anywhere_is_mended_by_the_next_run(repository):
    clean, random = project_files(), np.random.default_rng(0)
    for kill in range(50):
        cut_short(STAGES[kill % len(STAGES)], random.uniform(0, 1.1), signal.SIGKILL)
        assert without_scratch(project_files()).items() <= clean.items()  # whole, or absent
        run("dvc", "repro")
        assert without_scratch(project_files()) == clean


def test_ctrl_c_is_clean_in_every_stage(repository):
    repository.set(train={"model": "auto"})
    run("dvc", "repro")
    clean = project_files()
    for stage, delay in [*((stage, 0) for stage in STAGES), ("train", 1.5)]:
        assert "Traceback" not in cut_short(stage, delay, signal.SIGINT)
        assert project_files().items() <= clean.items()
        run("dvc", "repro")
    assert project_files() == clean


def test_a_lock_that_dvc_was_cut_off_in_writing(repository):
    clean, lock = project_files(), Path("dvc.lock")
    lock.write_text("")
    assert "Delete it and run dvc repro" in run("fairfit", "check", check=False).stderr
    lock.unlink()
    run("dvc", "repro")
    assert project_files() == clean
