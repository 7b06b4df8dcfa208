import pandas as pd
import pandera.pandas as pa
import pytest

from fairfit.tables.rules import broken_rules

FIRST_ONLY = pa.Check.ge(0, n_failure_cases=1)


@pytest.mark.parametrize(
    "checks",
    [
        pa.DataFrameSchema({"x": pa.Column(checks=pa.Check.ge(0))}, drop_invalid_rows=True),
        pa.DataFrameSchema({"x": pa.Column(checks=pa.Check.ge(0), drop_invalid_rows=True)}),
        pa.DataFrameSchema({"x": pa.Column(checks=FIRST_ONLY)}),
        pa.DataFrameSchema(checks=pa.Check(lambda table: table["x"] >= 0, n_failure_cases=1)),
    ],
)
def test_no_option_of_pandera_hides_a_bad_row(checks):
    found = broken_rules(pd.DataFrame({"x": [1, -1, 2, -2, -3]}), {}, checks)
    assert sorted(cell.row for cell in found) == [1, 3, 4]


def test_the_users_checks_are_left_as_they_were():
    checks = pa.DataFrameSchema({"x": pa.Column(checks=FIRST_ONLY)}, drop_invalid_rows=True)
    broken_rules(pd.DataFrame({"x": [-1]}), {}, checks)
    assert checks.drop_invalid_rows
    assert checks.columns["x"].checks[0].n_failure_cases == 1
