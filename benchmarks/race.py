"""Race whole fairfit processes against AutoGluon's, and score both on rows that neither saw."""

import argparse
import json
import shutil
import subprocess
import time
from pathlib import Path

import pandas as pd
from measuring import ENVIRONMENT
from scipy.stats import gmean
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import train_test_split
from tables import TABLES, Table

PEER_OPTIONS = {"fast": [], "thorough": ["--preset", "best_quality", "--seconds", "300"]}


def error_of(table: Table, truth: pd.Series, output: Path) -> float:
    predictions = pd.read_csv(output)
    if table.regression:
        return float(root_mean_squared_error(truth, predictions["prediction"]))
    labels = sorted(truth.astype(str).unique())
    proba = predictions[[f"proba_{label}" for label in labels]]
    return float(log_loss(truth.astype(str), proba.div(proba.sum(axis=1), axis=0), labels=labels))


def run(table: Table, folder: Path, commands: list[list[str]]) -> dict[str, float]:
    """Time the commands in a fresh folder that holds train.csv and new.csv."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    train, new = train_test_split(table.load(), test_size=0.25, random_state=0)
    train.to_csv(folder / "train.csv", index=False)
    new.drop(columns=table.target).to_csv(folder / "new.csv", index=False)
    start = time.perf_counter()
    with open(f"{folder}.log", "w") as log:
        for command in commands:
            subprocess.run(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log, check=True)
    seconds = time.perf_counter() - start
    result = {"error": error_of(table, new[table.target], folder / "out.csv"), "seconds": seconds}
    (folder / "result.json").write_text(json.dumps(result))
    return result


def fairfit_commands(table: Table, effort: str) -> list[list[str]]:
    task = "regression" if table.regression else "classification"
    init = ["init", "train.csv", "--target", table.target, "--task", task, "--effort", effort]
    return [
        ["fairfit", *init],
        ["dvc", "repro"],
        ["fairfit", "predict", "new.csv", "--output", "out.csv"],
    ]


def peer_commands(table: Table, python: str, options: list[str]) -> list[list[str]]:
    script = str(Path(__file__).resolve().with_name("peer.py"))
    return [[python, script, table.target, *options, *["--regression"] * table.regression]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python", help="the Python of an environment that has AutoGluon")
    parser.add_argument("work", type=Path, help="a scratch folder outside any git repository")
    parser.add_argument("--effort", choices=PEER_OPTIONS, default="fast")
    parser.add_argument("--tables", nargs="*", default=[table.name for table in TABLES])
    parser.add_argument("--reuse-peer", action="store_true", help="keep the peer's last results")
    options = parser.parse_args()

    rows = []
    for table in (table for table in TABLES if table.name in options.tables):
        folder = options.work / options.effort / table.name
        earlier = folder / "peer" / "result.json"
        if options.reuse_peer and earlier.exists():
            peer = json.loads(earlier.read_text())
        else:
            commands = peer_commands(table, options.peer_python, PEER_OPTIONS[options.effort])
            peer = run(table, folder / "peer", commands)
        ours = run(table, folder / "fairfit", fairfit_commands(table, options.effort))
        ratios = {f"{name} ratio": ours[name] / peer[name] for name in ours}
        rows.append({"table": table.name, "tuned on": table.tuned_on, **ours, **ratios})
        print(rows[-1], flush=True)

    results = pd.DataFrame(rows)
    ratio_columns = ["error ratio", "seconds ratio"]
    print(results.round(4).to_string(index=False))
    print(results.groupby("tuned on")[ratio_columns].agg(gmean).round(3))
    print(results[ratio_columns].agg(gmean).round(3))


if __name__ == "__main__":
    main()
