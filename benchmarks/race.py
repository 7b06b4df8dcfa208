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
from tables import Table, drawn_tables

PEER_OPTIONS = {"fast": [], "thorough": ["--preset", "best_quality", "--seconds", "300"]}


FIT = """
import sys, fairfit
target, task, effort, *time = sys.argv[1:]
sections = {"task": {"type": task}, "train": {"effort": effort}}
sections |= {"split": {"time": time[0]}} if time else {}
model = fairfit.fit(fairfit.read_table("train.csv"), target, **sections).model
model.predict_file("new.csv").to_csv("out.csv")
"""


def error_of(table: Table, truth: pd.Series, output: Path) -> float:
    predictions = pd.read_csv(output)
    if table.regression:
        return float(root_mean_squared_error(truth, predictions["prediction"]))
    labels = sorted(truth.astype(str).unique())
    proba = predictions[[f"proba_{label}" for label in labels]]
    return float(log_loss(truth.astype(str), proba.div(proba.sum(axis=1), axis=0), labels=labels))


def divided(table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows to learn from, and the quarter that neither side sees."""
    rows = table.load()
    if not table.regression:  # so that both sides spell the classes alike
        rows[table.target] = "c" + pd.Series(
            rows[table.target].factorize(sort=True)[0], rows.index
        ).astype(str)
    if not table.time:
        return tuple(train_test_split(rows, test_size=0.25, random_state=0))
    rows = rows.dropna(subset=table.time)
    is_late = rows[table.time].rank(pct=True) > 0.75
    return rows[~is_late], rows[is_late]


def run(table: Table, folder: Path, commands: list[list[str]]) -> dict[str, float]:
    """Time the commands in a fresh folder that holds train.csv and new.csv."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    train, new = divided(table)
    for name, rows in (("train.csv", train), ("new.csv", new.drop(columns=table.target))):
        rows.to_csv(folder / name, index=False, lineterminator="\r\n")  # quotes a lone \r too
    start = time.perf_counter()
    with open(f"{folder}.log", "w") as log:
        for command in commands:
            subprocess.run(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log, check=True)
    seconds = time.perf_counter() - start
    result = {"error": error_of(table, new[table.target], folder / "out.csv"), "seconds": seconds}
    (folder / "result.json").write_text(json.dumps(result))
    return result


def fairfit_commands(table: Table, effort: str) -> dict[str, list[list[str]]]:
    task, time = "regression" if table.regression else "classification", table.time
    init = ["init", "train.csv", "--target", table.target, "--task", task, "--effort", effort]
    return {
        "pipeline": [
            ["fairfit", *init, *(["--time", time] if time else [])],
            ["dvc", "repro"],
            ["fairfit", "predict", "new.csv", "--output", "out.csv"],
        ],
        "python": [["python", "-c", FIT, table.target, task, effort, *filter(None, [time])]],
    }


def peer_commands(table: Table, python: str, options: list[str]) -> list[list[str]]:
    script = str(Path(__file__).resolve().with_name("peer.py"))
    return [[python, script, table.target, *options, *["--regression"] * table.regression]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python", help="the Python of an environment that has AutoGluon")
    parser.add_argument("work", type=Path, help="a scratch folder outside any git repository")
    parser.add_argument("--half", choices=["tuned", "untuned"], default="tuned")
    parser.add_argument("--effort", choices=PEER_OPTIONS, default="fast")
    parser.add_argument("--ways", nargs="*", default=["pipeline", "python"], help="of calling it")
    parser.add_argument("--reuse-peer", action="store_true", help="keep the peer's last results")
    options, rows = parser.parse_args(), []
    for table in (each for each in drawn_tables() if each.tuned_on == (options.half == "tuned")):
        folder = options.work / options.effort / table.name
        earlier = folder / "peer" / "result.json"
        if options.reuse_peer and earlier.exists():
            peer = json.loads(earlier.read_text())
        else:
            commands = peer_commands(table, options.peer_python, PEER_OPTIONS[options.effort])
            peer = run(table, folder / "peer", commands)
        rows.append({"table": table.name, "peer's seconds": peer["seconds"]})
        for way in options.ways:
            ours = run(table, folder / way, fairfit_commands(table, options.effort)[way])
            rows[-1] |= {f"{way} {name}": ours[name] / peer[name] for name in ours}
        print(rows[-1], flush=True)
    ratios = pd.DataFrame(rows).set_index("table")
    print(pd.concat([ratios, ratios.agg([gmean, "median", "max"])]).round(3).to_string())


if __name__ == "__main__":
    main()
