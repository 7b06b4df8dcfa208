import json
import sys
from datetime import datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from fairfit import UserError, read_table
from fairfit.tables.ingestion import frame_cells

TABLE = pd.DataFrame({"x": [0.0, 1.5, -2.25], "kind": [1, 2, 1], "town": ["Oslo", "Bern", "Rom"]})
LABELS = {"kind": {1: "flat", 2: "house"}}
LABELLED = TABLE.assign(kind=["flat", "house", "flat"])
NESTED = [
    {"n": 1, "member": None},
    {"n": 2, "member": {"months": 5, "plan": {"name": "gold"}}},
    {"n": 3},
    {"n": 4, "member": {"months": 7, "plan": None}},
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table"


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize("version", [114, 118])
def test_stata(path, version):
    TABLE.to_stata(path, write_index=False, value_labels=LABELS, version=version)
    assert values(read_table(path)) == values(LABELLED)


def test_sas_transport(path):
    pyreadstat.write_xport(TABLE, path, file_format_version=5)
    assert values(read_table(path)) == values(TABLE)


def test_spss(path, monkeypatch):
    pyreadstat.write_sav(TABLE, path, variable_value_labels=LABELS)
    assert values(read_table(path)) == values(LABELLED)
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(UserError, match=r"pip install 'fairfit\[spss\]'"):
        read_table(path)


def test_a_damaged_stata_file_is_named(saved):
    with pytest.raises(UserError, match="as a Stata file"):
        read_table(saved(b"<stata_dta>junk"))


def test_nested_records_give_the_same_columns_in_any_form(saved, path):
    expected = {
        "n": [1, 2, 3, 4],
        "member.months": [None, 5, None, 7],
        "member.plan.name": [None, "gold", None, None],
    }
    pq.write_table(pa.Table.from_pylist(NESTED), path)
    lines = "\n".join(map(json.dumps, NESTED))
    for source in [path, saved(lines, "lines"), saved(json.dumps(NESTED), "array")]:
        assert values(read_table(source)) == expected
    for frame in [pd.DataFrame(NESTED), pd.read_parquet(path, dtype_backend="pyarrow")]:
        cells = frame_cells(frame).frame
        assert list(cells) == list(expected)
        assert cells["member.months"].tolist() == ["", "5", "", "7"]


def test_hive_partitions_are_columns(path):
    table = TABLE.assign(town=["a b/c", "Bern", None])
    table.to_parquet(path, partition_cols=["town"])
    assert values(read_table(path).sort_values("x")) == values(table.sort_values("x"))


@pytest.mark.parametrize("index", [pd.RangeIndex(1, 4), [7, 3, 9], ["a", "b", "c"]])
def test_a_named_index_is_a_column(path, index):
    TABLE.set_axis(pd.Index(index, name="id")).to_parquet(path)
    assert values(read_table(path)) == {**values(TABLE), "id": list(index)}


def test_long_ids_with_a_blank_keep_their_digits(path):
    TABLE.assign(id=pd.array([2**62 + 1, None, 2**62 + 2], "Int64")).to_parquet(path)
    assert values(read_table(path))["id"] == [str(2**62 + 1), None, str(2**62 + 2)]


def test_int96_holds_the_year_9999(path):
    ends = [datetime(9999, 12, 31), datetime(2024, 1, 31)]
    table = pa.table({"end": ends, "n": [1, 2]})
    pq.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read_table(path)["end"].tolist() == ends


def test_merged_cells_are_filled_but_a_merged_title_is_not(path):
    book = openpyxl.Workbook()
    body = [["north", 1, 5], [None, 2, 9], ["south", 4, 2], [None, 8, 1]]
    for row in [["Sales"], ["region", "n", "m"], *body]:
        book.active.append(row)
    for cells in ["A1:C1", "A3:A4", "A5:A6"]:
        book.active.merge_cells(cells)
    book.save(path)
    with pytest.warns(UserWarning, match="1 line of titles"):
        assert read_table(path)["region"].tolist() == ["north", "north", "south", "south"]
