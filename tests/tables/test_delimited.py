import csv
import sys

import pytest
from support import run

from fairfit import UserError, limits
from fairfit.config.params import Reading
from fairfit.tables.ingestion import read_cells, stream_cells

CALLERS_LIMITS = [10, 2 * limits.CELL_CHARACTERS]


@pytest.fixture(params=CALLERS_LIMITS)
def callers_limit(request):
    before = csv.field_size_limit(request.param)
    yield request.param
    csv.field_size_limit(before)


def test_importing_leaves_the_csv_limit_alone():
    code = (
        "import csv; csv.field_size_limit(77); import fairfit.tables.readers.delimited, _csv;"
        "print(csv.field_size_limit(), _csv.field_size_limit())"
    )
    assert run(sys.executable, "-c", code).stdout.split() == ["77", "77"]


def test_the_callers_limit_holds_between_batches(here, callers_limit, monkeypatch):
    monkeypatch.setattr("fairfit.tables.cells._BATCH_BYTES", 1)
    (here / "t.csv").write_text("n;k\n" + "1;longer than ten\n" * 999 + "2;" + "x" * 200_000)
    found = [csv.field_size_limit() for _ in stream_cells("t.csv", Reading(), [])]
    assert len(found) > 1
    assert {*found, csv.field_size_limit()} == {callers_limit}


def test_a_cell_past_the_limit_is_refused_whatever_the_callers_limit(here, callers_limit):
    (here / "t.csv").write_text("a,b\n1," + "x" * (limits.CELL_CHARACTERS + 1))
    with pytest.raises(UserError, match=r"line 2.*limit"):
        read_cells("t.csv", Reading(), [])
    assert csv.field_size_limit() == callers_limit
