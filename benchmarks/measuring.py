"""The time and peak memory of whole processes. For Linux and macOS."""

import os
import subprocess
import sys
import time
from pathlib import Path

ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "DVC_NO_ANALYTICS": "1",
}
# A child's peak memory starts at its parent's, so a small go-between starts it.
GO_BETWEEN = """
import os, sys
_, status, used = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(used.ru_maxrss)
sys.exit(bool(status))
"""


def run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout


def measure(name: str, command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    said = run([sys.executable, "-c", GO_BETWEEN, *command], folder)
    seconds = time.perf_counter() - start
    gigabytes = int(said.split()[-1]) / (1e9 if sys.platform == "darwin" else 1e6)
    print(f"{name:24} {seconds:7.2f} s {gigabytes:5.2f} GB", flush=True)
    return seconds
