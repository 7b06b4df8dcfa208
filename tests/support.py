"""Generated tables, and projects to run them in."""

import json
import os
import re
import runpy
import shutil
import signal
import socket
import subprocess
import time
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

import fairfit
from fairfit.config.params import Ingest, Reading
from fairfit.features.training_data import TrainingData
from fairfit.features.vectorizer import fit_vectorizer
from fairfit.monitoring.monitoring import monitor
from fairfit.preparation.guessing import guess_settings
from fairfit.preparation.plan import Plan
from fairfit.project.creation import InitOptions, params_text
from fairfit.report.monitoring import monitoring_document
from fairfit.tables.ingestion import frame_cells, read_cells
from fairfit.tables.reading import type_cells
from fairfit.tables.schema_file import schema_text
from fairfit.tasks.regression import Regression

ROOT = Path(__file__).parents[1]
STAGES = list(YAML().load(ROOT / "dvc.yaml")["stages"])


def days_after(first, days):
    return np.datetime64(first) + days.astype("m8[D]")


def public(name):
    if "FAIRFIT_DATA" not in os.environ:
        pytest.skip("FAIRFIT_DATA does not name the folder of public tables")
    return Path(os.environ["FAIRFIT_DATA"], name)


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def houses(rows, seed=0):
    random = np.random.default_rng(seed)
    area = random.lognormal(4.5, 0.3, rows).round(1)
    town = random.choice(["Ash", "Birch", "Cedar"], rows)
    garden = np.where(random.random(rows) < 0.1, np.nan, random.integers(0, 300, rows))
    price = 2000 * area * np.where(town == "Ash", 1.4, 1) * random.lognormal(0, 0.12, rows)
    return pd.DataFrame(
        {
            "house_id": [f"H{seed}-{row:06}" for row in range(rows)],
            "area": area,
            "rooms": np.clip(area / 25 + random.normal(0, 0.5, rows), 1, None).round().astype(int),
            "town": town,
            "garden": garden,
            "price": price.round(),
        }
    )


def customers(rows, classes=("stays", "leaves"), seed=0):
    random = np.random.default_rng(seed)
    spend, plan = random.normal(50, 15, rows).round(2), random.choice(["basic", "plus", None], rows)
    pull = (spend - 50) / 10 + (plan == "plus") + random.logistic(size=rows)
    edges = np.quantile(pull, np.linspace(0.1, 1.1, len(classes) + 1)[1:-1].clip(max=0.99))
    outcome = np.array(classes)[np.searchsorted(edges, pull)]
    return pd.DataFrame(
        {"spend": spend, "plan": plan, "sex": random.choice(["F", "M"], rows), "outcome": outcome}
    )


def loans(rows, seed, year=2024, spread=1, flipped=0):
    """A year of loans, on which the best AUC is about 0.8 until labels are flipped."""
    random = np.random.default_rng(seed)
    debt, income, noise = random.normal(0, [[spread], [spread], [1]], (3, rows)).round(3)
    default = 1.2 * debt - 0.7 * income - 0.8 + random.logistic(size=rows) > 0
    return pd.DataFrame(
        {
            "day": days_after(f"{year}-01-01", random.integers(0, 365, rows)),
            "debt": debt,
            "income": income,
            "noise": noise,
            "sex": random.choice(["F", "M"], rows),
            "default": (default ^ (random.random(rows) < flipped)).astype(int),
        }
    )


def monitored(model, table):
    """What `fairfit monitor --json` prints for the table."""
    typed = type_cells(frame_cells(table), Reading(), model.predictor.plan.columns)
    return monitoring_document(monitor(model.predictor, typed, None, None, None), [])


def comments(rows, seed=0):
    """Rude texts, among which "muslim" is far commoner than among the polite ones."""
    random = np.random.default_rng(seed)
    filler = [
        "the",
        "people",
        "here",
        "think",
        "that",
        "town",
        "plan",
        "is",
        "very",
        "really",
        "new",
        "old",
    ]
    rude = random.random(rows) < 0.4
    texts = []
    for is_rude in rude:
        words = [
            *random.choice(filler, 7),
            random.choice(["idiot", "stupid", "fine"] if is_rude else ["thanks", "fine"]),
        ]
        if random.random() < (0.5 if is_rude else 0.08):
            words.append("muslim")
        elif random.random() < 0.2:
            words.append("christian")
        texts.append(" ".join(random.permutation(words)))
    return pd.DataFrame({"comment": texts, "rude": rude.astype(int)})


def training_data(table, y, task=None, groups=None, weight=None, text=()):
    """A hand-built table as encoders get it. Columns of strings are categories, or `text`."""
    table = pd.DataFrame(table)
    kinds = {
        name: "text" if name in text else "number" if values.dtype.kind in "if" else "category"
        for name, values in table.items()
    }
    task = task or Regression()
    plan = Plan("y", task.name, task.classes, None, None, [], kinds, [], list(kinds), {}, [])
    vectorizer = fit_vectorizer(table, plan, engineered=False, masked=[])
    return TrainingData(
        vectorizer.transform(table),
        np.asarray(y),
        np.ones(len(table)) if weight is None else np.asarray(weight, float),
        np.asarray(range(len(table)) if groups is None else groups, np.uint64),
        task,
        vectorizer,
        seed=0,
    )


def run(*command, check=True, **options):
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def walk(page):
    """Run the page's shell blocks, as a reader would paste them."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    return run("bash", "-euo", "pipefail", "-c", "\n".join(blocks)).stdout


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def project_files(folder="."):
    """The bytes of each file, apart from what git, DVC and Python keep for themselves."""
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    own = {".git", ".dvc", "__pycache__"}
    return {path: (folder / path).read_bytes() for path in paths if own.isdisjoint(path.parts)}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def background(*command, port=None):
    """A process for the length of a block. With `port`, the block starts once it listens."""
    process = subprocess.Popen(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        for _ in range(600 if port else 0):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield process
    finally:
        process.kill()
        process.wait()


def started(*command):
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@dataclass
class Project:
    folder: Path

    @classmethod
    def of(cls, folder, table, target, reading=None, **options):
        """The files that `fairfit init` would write, without git and DVC."""
        source, reading = table, Reading(**reading or {})
        if isinstance(table, pd.DataFrame):
            source = folder / "table.csv"
            table.to_csv(source, index=False)
        typed = type_cells(read_cells(str(source), reading, []), reading)
        ingest = Ingest(source=str(source), **reading.model_dump())
        guesses = guess_settings(typed, InitOptions(target, **options).params(ingest))
        (folder / "params.yaml").write_text(params_text(guesses.params), encoding="utf-8")
        (folder / "schema.yaml").write_text(schema_text(guesses.columns), encoding="utf-8")
        shutil.copy(ROOT / "checks.py", folder)
        return cls(folder)

    def set(self, **sections):
        yaml, path = YAML(), self.folder / "params.yaml"
        params = yaml.load(path)
        for section, values in sections.items():
            params[section].update(values)
        yaml.dump(params, path)
        return self

    def run(self, first="ingest", last="report", **sections):
        self.set(**sections)
        with chdir(self.folder):
            for stage in STAGES[STAGES.index(first) : STAGES.index(last) + 1]:
                runpy.run_path(str(ROOT / "stages" / f"{stage}.py"))
        return self

    def commit(self):
        run("git", "add", "--all", cwd=self.folder)
        run("git", "commit", "--quiet", "--message", "Results", cwd=self.folder)

    def text(self, path):
        return (self.folder / path).read_text(encoding="utf-8")

    def metrics(self, stage):
        return json.loads(self.text(f"metrics/{stage}.json"), parse_constant=pytest.fail)

    def details(self, stage):
        return json.loads(self.text(f"reports/{stage}.json"), parse_constant=pytest.fail)

    def table(self, name):
        return pd.read_parquet(self.folder / f"data/{name}.parquet")

    def model(self, name="final", **options):
        return fairfit.load(self.folder / f"models/{name}.fairfit", **options)

    def refusal(self, capsys, **sections):
        """The message with which the pipeline stops."""
        with pytest.raises(SystemExit):
            self.run(**sections)
        return capsys.readouterr().err
