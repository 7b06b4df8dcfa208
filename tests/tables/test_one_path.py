"""A generated table gives the same values and predictions, whatever form it is saved in."""

import io
from contextlib import chdir
from datetime import time

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from support import Project, days_after
from typer.testing import CliRunner

import fairfit
from fairfit.cli import app
from fairfit.serving.app import create_app

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")


def generated(seed, rows, sparse=0.1):
    random = np.random.default_rng(seed)
    firms = ["Total", "Shell", "Average", "All", "Müller; Söhne", 'The "Best", Inc']
    table = pd.DataFrame(
        {
            "firm": pd.array(random.choice(firms, rows), "str"),
            # Few reach a thousand, so their size cannot tell what the mark in 3,458 means.
            "visits": random.lognormal(3, 2, rows).round(),
            "fee": random.lognormal(5, 2, rows).round(2),
            "discount": random.integers(0, 1200, rows) / 1000,
            "area": random.lognormal(7, 0.5, rows).round(),
            "code": pd.array(random.choice(["250.10", "250.1", "V27", "008"], rows), "str"),
            "opens": pd.array(random.choice(["09:30", "10:00", "14:15"], rows), "str"),
            "day": days_after("2019-01-01", random.integers(0, 900, rows)).astype("M8[us]"),
            "member": pd.array(random.random(rows) < 0.5, "boolean"),
        }
    )
    signal = table["area"] * (1.5 - table["discount"]) + 300 * (table["code"] == "250.10")
    table = table.mask(random.random(table.shape) < sparse)
    return table.assign(price=(signal * random.lognormal(2, 0.2, rows)).round(1))


def as_written(table, marks=",.", date="%m/%d/%Y"):
    """The table as a spreadsheet shows it."""

    def number(pattern, scale=1):
        swap = str.maketrans(",.", marks)
        return lambda value: pattern.format(round(value * scale, 6)).translate(swap)

    shown = {
        "visits": number("{:,.0f}"),
        "fee": number("${:,.2f}"),
        "discount": number("{:.1f}%", 100),
        "area": number("{:,.0f}"),
        "price": number("{:,.1f}"),
        "opens": lambda value: value.lstrip("0"),
        "day": lambda value: value.strftime(date),
    }
    return table.assign(
        **{name: table[name].map(show, "ignore") for name, show in shown.items() if name in table}
    )


def with_time_cells(table):
    return table.assign(opens=table["opens"].map(time.fromisoformat, "ignore"))


def as_workbook(table, path):
    with pd.ExcelWriter(path) as book:
        table.to_excel(book, index=False, startrow=2)
        sheet = book.sheets["Sheet1"]
        sheet["A1"] = "Offers of this year"
        for row, value in enumerate(with_time_cells(table)["opens"], 4):
            if pd.notna(value):
                sheet.cell(row, table.columns.get_loc("opens") + 1).value = value


def american(table, path):
    as_written(table).to_csv(path, index=False)


def german(table, path):
    as_written(table, ".,", "%d.%m.%Y").to_csv(path, index=False, sep=";", encoding="cp1252")


def as_folder(table, path):
    path.mkdir()
    half = len(table) // 2
    german(table[:half], path / "a.csv")
    american(table[half:], path / "b.csv")


FORMS = {
    "plain.csv": lambda table, path: table.to_csv(path, index=False),
    "american.csv": american,
    "german.csv": german,
    "british.txt": lambda table, path: as_written(table, date="%d/%m/%y").to_csv(
        path, index=False, sep="\t", encoding="utf-16"
    ),
    "folder": as_folder,
    "typed.xlsx": as_workbook,
    "typed.parquet": lambda table, path: with_time_cells(table).to_parquet(path),
    "records.jsonl": lambda table, path: table.to_json(
        path, orient="records", lines=True, date_format="iso"
    ),
}


def saved(table, form, path):
    FORMS[form](table, path := path.with_name(f"{path.name}-{form}"))
    return path


def started(folder, table, form):
    folder.mkdir()
    return Project.of(folder, saved(table, form, folder / "table"), "price")


@pytest.mark.parametrize("form", FORMS)
def test_validate_gives_the_table_that_was_saved(tmp_path, form):
    for seed in range(4):
        table = generated(seed, 120, sparse=0.1 * seed)
        made = started(tmp_path / str(seed), table, form).run(last="validate")
        found = made.table("validated").reset_index(drop=True)
        pd.testing.assert_frame_equal(found, table, check_dtype=False)


def by_command(made, path):
    with chdir(made.folder):
        done = CliRunner().invoke(app, ["predict", str(path), "--output", "out.parquet"])
    assert done.exit_code == 0, done.output
    return pd.read_parquet(made.folder / "out.parquet")["prediction"]


def by_python(made, path):
    return made.model().predict(fairfit.read_table(path))["prediction"]


def by_page(made, path):
    client = TestClient(create_app(made.model(), []), base_url="http://localhost")
    download = client.post("/batch", files={"file": (path.name, path.read_bytes())})
    return pd.read_csv(io.BytesIO(download.content))["prediction"]


@pytest.mark.parametrize("seed", range(len(FORMS)))
def test_any_two_forms_give_the_same_predictions(tmp_path, seed):
    table, new = generated(seed, 200), generated(100 + seed, 60, sparse=0.3).drop(columns="price")
    new.iloc[5] = None
    new.iloc[-3:, 1:], new.iloc[-3:, 0] = None, ["Shell", "All", "Total"]
    expected = fairfit.fit(table, "price", train={"model": "linear"}).model.predict(new)
    assert expected["prediction"].isna().tolist() == [row == 5 for row in range(60)]

    made = started(tmp_path / "project", table, list(FORMS)[seed])
    made.run(last="finalize", train={"model": "linear"})
    for form in FORMS:
        path = saved(new, form, tmp_path / "new")
        for predict in [by_command, by_python, *[by_page] * path.is_file()]:
            np.testing.assert_allclose(
                predict(made, path), expected["prediction"], err_msg=f"{form} {predict.__name__}"
            )
