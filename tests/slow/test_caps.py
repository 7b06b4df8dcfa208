"""Commands under a cap on memory and processor time: huge input is streamed or refused."""

import gzip
import resource
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import ROOT, houses, run

pytestmark = pytest.mark.slow

MEMORY = 1_200_000_000


def capped(*command, seconds=20):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    return run(*command, check=False, preexec_fn=cap)


@pytest.fixture(autouse=True)
def _two_threads_and_no_huge_files_left(here, monkeypatch):
    # The cap counts each thread's buffers, and there is a thread for each core.
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    yield
    for path in here.glob("table*"):
        path.unlink()


def write(path, opening, piece, times):
    with path.open("wb") as file:
        file.write(opening)
        for _ in range(times):
            file.write(piece)


def many_columns(path):
    write(path, b"y" + b",a" * 300_000 + b"\n", b"1" + b",2" * 300_000 + b"\n", 600)


def many_keys(path):
    path.write_text("".join(f'{{"y": 1, "k{n}": 1}}\n' for n in range(500_000)))


def many_classes(path):
    pd.DataFrame({"x": range(50_000), "y": [f"c{n % 5000}" for n in range(50_000)]}).to_csv(path)


def one_endless_line(path):
    write(path, b"x,y\n1,", b"a" * 10_000_000, 130)


def one_endless_cell(path):
    write(path, b'x,y\n1,"', b"word word\n" * 1_000_000, 130)


def gzip_of_zeros(path):
    write(path, b"", gzip.compress(b"0,0\n" * 10_000_000), 100)


def zip_of_zeros(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("table.csv", "w") as member,
    ):
        for _ in range(32):
            member.write(b"0,0\n" * 10_000_000)


def parquet_of_zeros(path):
    zeros = pa.table(dict.fromkeys("xy", pa.repeat(0, 10_000_000)))
    with pq.ParquetWriter(path, zeros.schema, max_rows_per_page=10_000_000) as writer:
        for _ in range(20):
            writer.write_table(zeros)


def sheet_with_a_far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "y", 1
    book.save(path)


@pytest.mark.parametrize(
    "make",
    [
        many_columns,
        many_keys,
        many_classes,
        one_endless_line,
        one_endless_cell,
        gzip_of_zeros,
        zip_of_zeros,
        parquet_of_zeros,
        sheet_with_a_far_cell,
    ],
)
def test_a_table_past_a_limit_is_refused(here, make):
    make(here / "table")
    done = capped("fairfit", "init", "table", "--target", "y")
    assert (done.returncode, "limit" in done.stderr) == (1, True), done.stderr
    assert [path.name for path in here.iterdir()] == ["table"]


@pytest.mark.parametrize("name", ["params.yaml", "schema.yaml"])
def test_aliases_that_multiply_are_refused(project, name):
    project(houses(100), "price")
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    Path(name).write_text("\n".join(["a0: &a0 [x]", *levels]))
    assert "past the limit" in capped("fairfit", "redraft").stderr


def test_a_huge_grid_is_refused(project):
    names = ["max_depth", "max_leaf_nodes", "min_samples_leaf", "min_samples_split", "random_state"]
    search = {name: list(range(2, 100)) for name in names}
    project(houses(100), "price").run(last="split", train={"model": "tree", "search": search})
    assert "past the limit" in capped("python", ROOT / "stages/train.py").stderr


def test_a_model_that_unpacks_to_gigabytes_is_refused(here):
    zip_of_zeros(here / "table")
    done = capped("fairfit", "predict", "new.csv", "--output", "out.csv", "--model", "table")
    assert "past the limit" in done.stderr


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_predict_streams_a_file_larger_than_its_memory(priced, here, suffix):
    rows, path = houses(500), here / f"table.{suffix}"
    part = rows.assign(notes=[f"{row} " + "word " * 2000 for row in range(len(rows))])
    times = 2 + MEMORY // len(part.to_csv())
    if suffix == "parquet":
        table = pa.Table.from_pandas(part)
        with pq.ParquetWriter(path, table.schema, compression="none") as writer:
            for _ in range(times):
                writer.write_table(table)
    elif suffix == "csv":
        opening, piece = part.to_csv(index=False).encode().split(b"\n", 1)
        write(path, opening + b"\n", piece, times)
    else:
        write(path, b"", part.to_json(orient="records", lines=True).encode(), times)
    assert path.stat().st_size > MEMORY
    model = priced.folder / "models/final.fairfit"
    done = capped("fairfit", "predict", path, "--output", "out.pq", "--model", model, seconds=300)
    assert done.returncode == 0, done.stderr
    expected = pd.concat([priced.model().predict(rows)] * times, ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_parquet("out.pq"), expected)
