import numpy as np
import pandas as pd
import pytest

from fairfit import UserError
from fairfit.preparation.expressions import Expression

TABLE = pd.DataFrame(
    {
        "a": [1.0, 4.0, np.nan],
        "lot area": [10, 20, 30],
        "town": pd.array(["Ash", "Elm", None], "str"),
        "sold": pd.to_datetime(["2024-01-31", "2023-12-25", None]),
    }
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`lot area` / a + 1", [11, 6, None]),
        ("sqrt(a) ** 2 - max(a, 2)", [-1, 0, None]),
        ("log(a - 1) > 0", [False, True, None]),
        ("1 / (a - 1)", [None, 1 / 3, None]),
        ("0 < a < 2 or `lot area` == 30", [True, False, True]),
        ("town in ['ash', 'Oak'] and not blank(a)", [True, False, False]),
        ("'big' if a > 2 else '`small`'", ["`small`", "big", None]),
        ("sold - '2023-12-24'", [38, 1, None]),
        ("year(sold + 7)", [2024, 2024, None]),
        ("sold >= '2024-01-01'", [True, False, None]),
        ("9 ** 9 ** 9 ** 9", [None] * 3),
    ],
)
def test_values(text, expected):
    found = Expression(text, "test").evaluate(TABLE)
    assert [None if pd.isna(value) else value for value in found] == expected


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "a.__class__",
        "[x for x in a]",
        "(lambda: 1)()",
        "a[0]",
        "town * 9",
        "lot area",
        "b + 1",
        "-" * 1900 + "a",
        "a+" * 2000,
        "log(a, a)",
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(UserError):
        Expression(text, "test").evaluate(TABLE)
