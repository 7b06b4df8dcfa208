"""Time and peak memory of every stage on one table, beside AutoGluon if it is given."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from measuring import measure
from race import error_of, peer_commands
from tables import Table, from_r, public


def mixed(rows: int, columns: int = 30, classes: int = 0) -> pd.DataFrame:
    """Numbers with blanks, categories of 3 to 2,000 levels and a date, with curves and crosses."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(rows, columns - 9)).astype(np.float32)
    table = pd.DataFrame(numbers.round(3)).add_prefix("x")
    signal = np.sin(2 * numbers[:, 0]) + numbers[:, 1] * numbers[:, 2] + np.abs(numbers[:, 3])
    signal += (numbers[:, 4:12] > 0.5) @ np.linspace(0.1, 0.8, 8)
    for position, levels in enumerate([3, 5, 8, 20, 50, 300, 2000]):
        codes = random.integers(0, levels, rows)
        table[f"c{position}"] = pd.Categorical.from_codes(
            codes, [f"v{chr(97 + position)}{n}" for n in range(levels)]
        )
        signal += random.normal(0, 0.4, levels)[codes] * (1 + (position == 1) * numbers[:, 5])
    days = random.integers(0, 1500, rows)
    table["day"] = np.datetime64("2020-01-01") + days.astype("m8[D]")
    table["x4"] = table["x4"].mask(random.random(rows) < 0.1)
    y = signal + 0.5 * (days % 7 < 2) + random.normal(size=rows)
    return table.assign(
        y=(
            "class " + pd.qcut(pd.Series(y), classes, labels=False).astype(str)
            if classes
            else y.round(3)
        )
    )


def flights() -> pd.DataFrame:
    table = from_r("nycflights13", "flights").dropna(subset="arr_delay")
    return table.drop(columns=["arr_time", "air_time"]).rename(columns={"arr_delay": "y"})


def comments(rows: int) -> pd.DataFrame:
    """Real comments joined in pairs, so that all differ. This is for timing, not for accuracy."""
    real = pd.read_csv(public("civil_comments.csv"))
    first, second = (
        real.sample(rows, replace=True, random_state=seed).reset_index() for seed in (0, 1)
    )
    return pd.DataFrame(
        {
            "text": first["comment_text"] + " " + second["comment_text"],
            "y": first["target"] | second["target"],
        }
    )


# A fifth of each table is held back for `predict`.
CASES = {
    "small": Table("small", "y", True, False, lambda: mixed(2500, 21)),
    "100k": Table("100k", "y", True, False, lambda: mixed(125_000)),
    "1m": Table("1m", "y", True, False, lambda: mixed(1_250_000)),
    "10m": Table("10m", "y", True, False, lambda: mixed(12_500_000)),
    "flights": Table("flights", "y", True, False, flights),
    "wide": Table("wide", "y", True, False, lambda: mixed(6250, 2000)),
    "classes": Table("classes", "y", False, False, lambda: mixed(25_000, classes=100)),
    "text": Table("text", "y", False, False, lambda: comments(250_000)),
}
ONE_ROW = """
import statistics, timeit, pandas
{load}
row = pandas.read_csv("new.csv", nrows=1)
seconds = timeit.repeat(lambda: model.predict(row), number=1, repeat=50)
print("one row, ms:", round(1000 * statistics.median(seconds), 1))
"""
LOAD_OURS = "import fairfit; model = fairfit.load('models/final.fairfit')"
LOAD_PEER = (
    "from autogluon.tabular import TabularPredictor as P; model = P.load('model'); model.persist()"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("work", type=Path, help="a scratch folder outside any git repository")
    parser.add_argument("--peer-python", help="also run AutoGluon, for at most 600 s")
    options = parser.parse_args()
    case, folder = CASES[options.case], options.work / options.case
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    table = case.load()
    new = table.sample(frac=0.2, random_state=0)
    table.drop(new.index).to_csv(folder / "train.csv", index=False)
    new.drop(columns="y").to_csv(folder / "new.csv", index=False)
    new.to_csv(folder / "labelled.csv", index=False)
    del table

    seconds = measure("init", ["fairfit", "init", "train.csv", "--target", "y"], folder)
    for stage in yaml.safe_load((folder / "dvc.yaml").read_text())["stages"]:
        seconds += measure(stage, ["dvc", "repro", "--single-item", stage], folder)
    seconds += measure("predict", ["fairfit", "predict", "new.csv", "--output", "out.csv"], folder)
    print(
        f"fairfit: {seconds:.1f} s, error {error_of(case, new['y'], folder / 'out.csv'):.4f}",
        flush=True,
    )
    subprocess.run([sys.executable, "-c", ONE_ROW.format(load=LOAD_OURS)], cwd=folder, check=True)
    if options.peer_python:
        seconds = measure(
            "AutoGluon", peer_commands(case, options.peer_python, ["--seconds", "600"])[0], folder
        )
        print(
            f"AutoGluon: {seconds:.1f} s, error {error_of(case, new['y'], folder / 'out.csv'):.4f}",
            flush=True,
        )
        subprocess.run(
            [options.peer_python, "-c", ONE_ROW.format(load=LOAD_PEER)], cwd=folder, check=True
        )


if __name__ == "__main__":
    main()
