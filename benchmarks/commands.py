"""Time the other commands, the Python API and the endpoint, in a project that scale.py made."""

import argparse
import json
import shutil
import statistics
import subprocess
import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pandas as pd
from measuring import ENVIRONMENT, measure, run

import fairfit

MODEL = "models/final.fairfit"
PORT = 8765
COMMANDS = {
    "--help": "fairfit --help",
    "dvc repro, no change": "dvc repro",
    "check --stale": "fairfit check --stale",
    "predict": "fairfit predict new.csv --output out.csv",
    "predict, 1 row": "fairfit predict one.csv --output out.csv",
    "predict, 500 reasons": "fairfit predict some.csv --output out.csv --reasons",
    "predict, 500 partial": "fairfit predict part.csv --output out.csv --partial",
    "predict, 500 similar": "fairfit predict some.csv --output out.csv --similar 3",
    "explore": "fairfit explore labelled.csv --target y --output explored.html",
    "monitor": "fairfit monitor labelled.csv --output monitored.html",
    "export": "fairfit export exported",
    "audit --model": f"fairfit audit labelled.csv --target y --model {MODEL}",
    "upgrade": "fairfit upgrade",
    "dvc exp run, boosting": "dvc exp run -S train.model=boosting",
    "compare": "fairfit compare",
    "redraft": "fairfit redraft",
}


def time_call(name: str, call: Callable[[], object], times: int = 1) -> None:
    seconds = statistics.median(timeit.repeat(call, number=1, repeat=times))
    print(f"{name:24} {seconds:9.4f} s", flush=True)


def time_python(folder: Path) -> None:
    model, table = fairfit.load(folder / MODEL), fairfit.read_table(folder / "new.csv")
    time_call("read_table", lambda: fairfit.read_table(folder / "new.csv"))
    time_call("load", lambda: fairfit.load(folder / MODEL))
    time_call("predict(frame)", lambda: model.predict(table))
    time_call("predict(1 row)", lambda: model.predict(table.head(1)), 50)
    time_call("predict(500 partial)", lambda: model.predict(table.iloc[:500, :5], partial=True))
    time_call("explain(500 rows)", lambda: model.explain(table.head(500)))
    labelled = fairfit.read_table(folder / "labelled.csv")
    time_call("audit(frame)", lambda: fairfit.audit(labelled, "y", model=model))
    training = fairfit.read_table(next((folder / "data/raw").glob("*.csv")))
    time_call("fit(frame)", lambda: fairfit.fit(training, "y"))


def time_endpoint(folder: Path) -> None:
    rows = json.loads(pd.read_csv(folder / "one.csv").to_json(orient="records"))
    address, opener = f"http://127.0.0.1:{PORT}", build_opener(ProxyHandler({}))
    body, headers = json.dumps({"rows": rows}).encode(), {"Content-Type": "application/json"}

    def await_page() -> bytes:
        for _ in range(1200):
            with suppress(OSError):
                return opener.open(address).read()
            time.sleep(0.05)
        raise SystemExit("fairfit serve did not start.")

    command = ["fairfit", "serve", "--port", str(PORT)]
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL
    ) as server:
        try:
            time_call("serve, first page", await_page)
            time_call("GET /", await_page, 20)
            time_call("POST /", lambda: opener.open(address, b"field0=1").read(), 20)
            request = Request(f"{address}/predict", body, headers)
            time_call("POST /predict, 1 row", lambda: opener.open(request).read(), 50)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="SCRATCH/CASE, as scale.py left it")
    folder = parser.parse_args().project
    for name, rows in (("one", 1), ("some", 500)):
        pd.read_csv(folder / "new.csv", nrows=rows).to_csv(folder / f"{name}.csv", index=False)
    pd.read_csv(folder / "some.csv").iloc[:, :5].to_csv(folder / "part.csv", index=False)
    shutil.rmtree(folder / "exported", ignore_errors=True)
    for key, value in (("user.name", "Benchmark"), ("user.email", "benchmark@localhost")):
        run(["git", "config", key, value], folder)
    run(["git", "add", "dvc.lock", "metrics"], folder)
    run(["git", "commit", "--allow-empty", "--message", "Results"], folder)
    time_python(folder)
    time_endpoint(folder)
    for name, command in COMMANDS.items():
        measure(name, command.split(), folder)
    run(["git", "reset", "--hard"], folder)
    run(["dvc", "checkout"], folder)


if __name__ == "__main__":
    main()
