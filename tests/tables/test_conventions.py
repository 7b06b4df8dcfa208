"""What may prove a file's decimal mark or date order, and what may not."""

import numpy as np
import pandas as pd
import pytest

import fairfit
from fairfit import UserError, read_table

SIZES = np.random.default_rng(0).integers(1000, 9000, 60)
GERMAN, AMERICAN = ([f"{size:,}".replace(",", mark) for size in SIZES] for mark in ".,")


def read(here, name="t.csv", sep=",", **columns):
    table = pd.DataFrame({"k": "a", **columns})
    if name.endswith("xlsx"):
        table.to_excel(here / name, index=False)
    else:
        table.to_csv(here / name, index=False, sep=sep)
    return read_table(here / name)


@pytest.mark.parametrize(
    "file",
    [
        {"sep": "\t", "x": [f"{each} €" for each in GERMAN]},
        {"sep": ";", "x": GERMAN, "version": ["1.1", "1.2"] * 30},
        {"x": AMERICAN, "rooms": ["1,5", "2,5"] * 30},
        {"x": AMERICAN, "rooms": ["2,5", *SIZES[1:] % 7]},
        {"name": "t.xlsx", "x": GERMAN, "rate": SIZES / 100},
    ],
)
def test_weak_evidence_does_not_settle_the_decimal_mark(here, file):
    with pytest.raises(UserError, match=r"'x'.*`decimal`"):
        read(here, **file)


@pytest.mark.parametrize(
    "file",
    [
        {"sep": ";", "x": GERMAN, "rooms": ["1,5", "2,5"] * 30},
        {"x": AMERICAN, "days": ["1", "2", "3", "1,3", "2,4"] * 12},
        {"name": "t.xlsx", "x": AMERICAN, "rate": SIZES / 100},
        {"x": [f"CHF {size}.\u2013" for size in SIZES]},
    ],
)
def test_the_usual_convention_holds_where_nothing_speaks_against_it(here, file):
    assert read(here, **file)["x"].tolist() == SIZES.tolist()


def test_dates_with_the_year_first(here):
    days = pd.date_range("2023-11-01", periods=90)
    assert read(here, x=days.strftime("%y/%m/%d"))["x"].tolist() == days.tolist()


@pytest.mark.parametrize(
    "labels",
    [
        [f"{n} {'MBps' if n % 2 else 'Mbps'}" for n in SIZES],
        ["2020.1", "2020.10"] * 30,
        ["1", "2", "3", "1,10", "2,3"] * 12,
    ],
)
@pytest.mark.filterwarnings("ignore:.*mixes the units")
def test_what_only_looks_equal_is_not_merged(here, labels):
    assert read(here, x=labels)["x"].tolist() == labels


def test_one_cell_gives_no_column_a_unit(project):
    table = pd.DataFrame({"pets": ["1 Rottweiler", *SIZES[1:] % 2], "y": SIZES})
    assert "Rottweiler" not in project(table, "y").text("schema.yaml")


def test_a_percent_sign_in_a_column_of_larger_numbers_is_named():
    table = pd.DataFrame({"x": SIZES / 100, "y": SIZES + SIZES[::-1]})
    model = fairfit.fit(table, "y", train={"model": "linear"}).model
    warnings = model.predict(pd.DataFrame({"x": ["35%", "35", "80%"]}))["warning"]
    assert warnings.str.contains("unit").tolist() == [True, False, True]


def test_a_column_that_the_model_ignores_does_not_swap_day_and_month():
    days = pd.date_range("2024", periods=60, freq="5D").strftime("%d/%m/%Y")
    table = pd.DataFrame({"sold": days, "y": SIZES})
    model = fairfit.fit(table, "y", train={"model": "linear"}).model
    with pytest.raises(UserError, match="`dates`"):
        model.predict(pd.DataFrame({"sold": ["09/06/2024"], "exported": ["10/25/2024"]}))


def test_a_second_header_in_another_order_is_refused(here):
    (here / "t.csv").write_text("k,a,b\nx,1,2\nx,3,4\nx,3,5\nk,b,a\nx,6,5\n")
    with pytest.raises(UserError, match=r"line 5.*another order"):
        read_table("t.csv")


def test_a_table_whose_name_starts_with_an_underscore_is_read(here):
    for name in ("2023.csv", "_2024.csv", "_SUCCESS"):
        (here / name).write_text("k,n\na,1\nb,2\n")
    assert len(read_table(here)) == 4
