from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from fairfit import UserError, limits
from fairfit.config.params import Reading
from fairfit.tables.cells import Cells, from_frame
from fairfit.tables.ingestion import frame_cells, read_cells
from fairfit.tables.reading import type_cells

DAY, NOON = pd.Timestamp("2024-01-02"), pd.Timestamp("2024-01-02 12:00")
TOKYO, TOKYO_IN_UTC = DAY.tz_localize("Asia/Tokyo"), pd.Timestamp("2024-01-01 15:00")


def case(values, dtype, kind, expected=None):
    dtype = pd.ArrowDtype(dtype) if isinstance(dtype, pa.DataType) else dtype
    frame = pd.DataFrame({"x": pd.Series(values, dtype=dtype)})
    return pytest.param(frame, kind, expected or list(values), id=f"{dtype}-{kind}")


STORABLE = [
    case([3, 1], "category", "number"),
    case([3, None, 1], "category", "number"),
    case([1.234, None], "category", "number"),
    case(np.float32([0.1, 2]), "category", "number", [0.1, 2]),
    case([" a", None, "b"], "category", "category", ["a", None, "b"]),
    case([1, 2], "Int64", "number"),
    case([1, None], "Int64", "number"),
    case([2**60 + 1, None], "Int64", "category", [str(2**60 + 1), None]),
    case([2**60 + 1, None], object, "category", [str(2**60 + 1), None]),
    case([0.1, None], "Float32", "number"),
    case([True, None], "boolean", "boolean"),
    case(["a", None], "string[python]", "category"),
    case([1, None], pa.int64(), "number"),
    case([0.1, None], pa.float32(), "number"),
    case([True, None], pa.bool_(), "boolean"),
    case(["a", None], pa.string(), "category"),
    case([DAY.date(), None], pa.date32(), "date", [DAY, None]),
    case([Decimal("1.25"), None], pa.decimal128(5, 2), "number"),
    case([[1], None], pa.list_(pa.int64()), "category", ["[1]", None]),
    case([1, 200], "uint8", "number"),
    case([2**64 - 1, 2], "uint64", "category", [str(2**64 - 1), "2"]),
    case([1, None, 2.5], object, "number"),
    case([1, pd.NA, pd.NaT], object, "number", [1, None, None]),
    case([Decimal("2.5"), Decimal("NaN"), None], object, "number", [2.5, None, None]),
    case([date(2024, 1, 2), pd.NaT], object, "date", [DAY, None]),
    case([NOON, None, pd.NaT, pd.NA], object, "date", [NOON, None, None, None]),
    case([TOKYO, None], object, "date", [TOKYO_IN_UTC, None]),
    case([True, pd.NA, False], object, "boolean", [True, None, False]),
    case([None, None], object, "number"),
    case([" a ", np.nan, " "], object, "category", ["a", None, None]),
    case([" 1.5 ", np.nan], "str", "number", [1.5, None]),
    case([" 2024-01-02 ", np.nan], "str", "date", [DAY, None]),
    case([TOKYO, None], "datetime64[s, Asia/Tokyo]", "date", [TOKYO_IN_UTC, None]),
    case([pd.Timedelta(days=1), None], "m8[us]", "number", [1, None]),
    case(["2024-01-02", None], "period[D]", "date", [DAY, None]),
    case(pd.interval_range(0, 2), "interval", "category", ["(0, 1]", "(1, 2]"]),
]
# Parquet refuses these, or changes their values or time zone.
UNSTORABLE = [
    case([TOKYO, None], "category", "date", [TOKYO_IN_UTC, None]),
    case([1.5, None, 0], "Sparse[float]", "number"),
    case([0.1, None], "Sparse[float32]", "number"),
    case([True, False], "Sparse[bool]", "boolean"),
    case(pd.cut([1, np.nan], [0, 3]), "category", "category", ["(0, 3]", None]),
    case([1, "a", None], object, "category", ["1", "a", None]),
    case([10**30, 1], object, "category", [str(10**30), "1"]),
    case([date(2024, 1, 2), datetime(2024, 1, 2, 12)], object, "date", [DAY, NOON]),
]


@pytest.mark.parametrize("to_cells", [frame_cells, lambda frame: Cells(from_frame(frame))])
@pytest.mark.parametrize(("frame", "kind", "expected"), STORABLE + UNSTORABLE)
def test_any_dtype_is_read_and_the_frame_is_unchanged(to_cells, frame, kind, expected):
    before = frame.copy()
    typed = type_cells(to_cells(frame.assign(n=1)), Reading())
    assert (typed.columns["x"].kind, typed.bad) == (kind, [])
    assert [None if pd.isna(value) else value for value in typed.table["x"]] == expected
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(("frame", "kind", "expected"), STORABLE)
def test_a_frame_gives_the_cells_of_its_parquet_file(here, frame, kind, expected):
    frame = frame.assign(column_2=None, __index_level_0__=1).set_axis(["row"] * len(frame))
    frame.to_parquet("t.parquet", index=False)
    pd.testing.assert_frame_equal(
        frame_cells(frame, "t.parquet").frame, read_cells("t.parquet", Reading(), []).frame
    )


def test_decimals_are_not_read_with_another_columns_decimal_comma():
    frame = pd.DataFrame({"x": [Decimal("1.234"), Decimal("2.500")], "text": ["2,5", "3,5"]})
    table = type_cells(frame_cells(frame), Reading()).table
    assert table.to_dict("list") == {"x": [1.234, 2.5], "text": [2.5, 3.5]}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([0, 1], ["0", "1"]),
        (["x", "x"], ["x", "x (2)"]),
        ([" self ", ""], ["self", "column_2"]),
        (pd.MultiIndex.from_product([["a"], ["b", "c"]]), ["('a', 'b')", "('a', 'c')"]),
    ],
)
def test_column_names_become_unique_strings(names, expected):
    frame = pd.DataFrame([[1, "a"], [2, "b"]], index=[7, 7], columns=names)
    table = type_cells(frame_cells(frame), Reading()).table
    assert table.to_dict("list") == dict(zip(expected, [[1, 2], ["a", "b"]], strict=True))
    assert table.index.tolist() == [("DataFrame", 1, ""), ("DataFrame", 2, "")]
    assert list(frame) == list(names)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame({"x": []}), "no rows"),
        (pd.DataFrame(index=[1, 2]), "no columns"),
        (pd.DataFrame(np.zeros((1, limits.COLUMNS + 1))), "columns.*limit"),
        (pd.DataFrame({"x": ["\udc80"]}, dtype=object), "not valid Unicode"),
    ],
)
def test_an_unusable_frame_is_refused(frame, message):
    with pytest.raises(UserError, match=message):
        frame_cells(frame)
