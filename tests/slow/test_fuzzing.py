"""Damaged input: every outcome is a result or a plain message."""

import warnings
from contextlib import suppress

import numpy as np
import pytest
from support import ROOT, houses

import fairfit
from fairfit import UserError
from fairfit.archives import unzipped, zipped
from fairfit.preparation.expressions import Expression

pytestmark = pytest.mark.slow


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


@pytest.mark.parametrize("saved_again", [False, True], ids=["format 1", "current format"])
def test_fuzzing_the_model_loader(tmp_path, saved_again):
    path = ROOT / "tests/format_1/amount.fairfit"
    if saved_again:
        fairfit.load(path).save(tmp_path / "current")
        path = tmp_path / "current"
    whole = path.read_bytes()
    contents, rows = unzipped(whole), houses(3)

    def attempt(random):
        name = random.choice(
            [*contents, *[name for name in contents if not name.endswith(".npy")] * 20]
        )
        inner = zipped(contents | {name: damaged(contents[name], random)})
        (tmp_path / "model").write_bytes(inner if random.random() < 0.9 else damaged(whole, random))
        fairfit.load(tmp_path / "model").predict(rows)

    assert outcomes(attempt, 500) < 500
