"""Columns of mostly numbers, of dates in digits, and of labels that look like either."""

import numpy as np
import pandas as pd
import pytest
from support import houses

import fairfit
from fairfit.tables.schema import parse_schema

ROWS = 200
SIZES = np.random.default_rng(0).integers(500, 3000, ROWS)
DAYS = pd.Series(pd.Timestamp("2014-05-02") + pd.to_timedelta(SIZES, "D"), dtype="M8[us]")


@pytest.fixture
def validated(project):
    """Returns a column's entry in the schema, and its values after `validate`."""

    def validate(values, name="x"):
        made = project(houses(ROWS).assign(**{name: values}), "price").run(last="validate")
        return parse_schema(made.text("schema.yaml")).columns[name], made.table("validated")[name]

    return validate


@pytest.mark.parametrize(
    ("pattern", "unit"),
    [("{:,} sqft", "sqft"), ("{}kmpl", "kmpl"), ("₹ {} Lakh", "₹ Lakh"), ("${:,}.00", "$")],
)
def test_a_number_has_its_unit_in_the_schema(validated, pattern, unit):
    column, values = validated([pattern.format(size) for size in SIZES])
    assert (column.kind, column.unit) == ("number", unit)
    assert values.tolist() == SIZES.tolist()


@pytest.mark.parametrize("odd", ["€100", "¥100", "Free", "<5", "56 - 66", "1.8e308", "9 kg"])
def test_an_odd_cell_is_named_and_its_row_is_kept(validated, here, odd):
    _, values = validated([odd] * 12 + [f"${size}" for size in SIZES[12:]])
    np.testing.assert_array_equal(values, [np.nan] * 12 + SIZES[12:].tolist())
    assert pd.read_csv(here / "reports/rejected.csv", dtype=str)["value"].tolist() == [odd] * 12


def test_evenly_mixed_units_are_not_merged(validated):
    written = [f"{size} {unit}" for size, unit in zip(SIZES, ["kg", "lb"] * 100, strict=True)]
    column, values = validated(written)
    assert (column.kind, values.tolist()) == ("category", written)


def test_the_accountants_dash_is_zero(validated):
    _, values = validated([" $ -   "] * 120 + [f" $ {size:,} " for size in SIZES[120:]])
    assert values.tolist() == [0] * 120 + SIZES[120:].tolist()


def test_one_leading_zero_makes_no_code(validated):
    assert validated(["085", *SIZES[1:]])[1].tolist() == [85, *SIZES[1:]]


def test_a_column_that_was_blank_takes_numbers(project):
    made = project(houses(ROWS).assign(x=None), "price")
    houses(ROWS).assign(x=SIZES).to_csv("table.csv", index=False)
    assert made.run(last="validate").table("validated")["x"].tolist() == SIZES.tolist()


@pytest.mark.parametrize(
    "labels",
    [
        ["1", "2", "1,10", "1,2", "2,3", "3,10", "1,3", "10", "3"],
        ["4.2.10", "4.2.9", "4.3.10", "5.1.12"],
    ],
)
def test_ticked_options_and_versions_are_labels(validated, labels):
    written = np.resize(labels, ROWS).tolist()
    column, values = validated(written)
    assert (column.kind, values.tolist()) == ("category", written)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("x", DAYS.dt.strftime("%Y%m%dT%H%M%S")),
        ("sale_date", DAYS.dt.strftime("%Y%m%d")),
        ("created_at", DAYS.astype("M8[s]").astype(int)),
    ],
)
def test_dates_in_digits(validated, name, written):
    assert validated(written, name)[1].tolist() == DAYS.tolist()


def test_a_target_with_a_unit_is_a_regression():
    table = houses(ROWS).assign(price=lambda t: (t["price"] / 1e5).map("{:.2f} Lakh".format))
    run = fairfit.fit(table, "price", train={"model": "linear"})
    assert run.metrics["evaluate"]["test"]["mae"] < 0.5
