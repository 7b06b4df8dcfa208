"""Prediction reads a cell as training did, and answers for every row."""

import numpy as np
import pandas as pd
import pytest
from support import houses

import fairfit


def from_file(model, path="new.csv"):
    return model.predict_file(path)


def fitted(**columns):
    table = houses(300).assign(**columns)
    table["price"] += np.arange(300) * 1000
    return fairfit.fit(table, "price", train={"model": "linear"}).model


def test_every_line_under_the_header_has_its_row(priced, here):
    lines = ["A,80,3,Ash,10", "", "B,90,,,", ",,,,", "C,70,2,Ash,5,9", "Total,170,3,,10", "D,,,,"]
    lines += ["Source: the land registry,,,,"]
    (here / "new.csv").write_text("\n".join(["house_id,area,rooms,town,garden", *lines]))
    found = from_file(priced.model())
    assert found["prediction"].notna().tolist() == [1, 0, 1, 0, 0, 1, 1, 1]
    words = ["^$", "blank", "blank", "blank", "6 cells", "total", "blank", "note"]
    assert [w for n, w in enumerate(words) if not found["warning"].str.contains(w)[n]] == []


@pytest.mark.parametrize(
    ("trained", "written", "meant"),
    [
        (
            pd.date_range("1930", periods=300, freq="60D").strftime("%d%b%y"),
            "16MAR39",
            "1939-03-16",
        ),
        (
            pd.date_range("2024", periods=300, freq="7h"),
            "2024-02-01 08:00-05:00",
            "2024-02-01 8:00",
        ),
        (pd.date_range("2024", periods=300).strftime("%m/%d/%Y"), "02/03/2024", "2024-02-03"),
        ([f"{n},5" for n in range(1000, 1300)], "1.200", 1200),
        ([f"{n}.5" for n in range(300)], "3,458", 3458),
        ([f"{n / 10}%" for n in range(300)], "12%", 0.12),
    ],
)
def test_a_cell_that_proves_nothing_is_read_as_in_training(here, trained, written, meant):
    model, row = fitted(x=trained), houses(1).assign(area=80, garden=10, price=0)
    row.assign(x=written).to_csv("new.csv", index=False)
    meant = pd.Timestamp(meant) if isinstance(meant, str) else meant
    expected = model.predict(row.assign(x=meant))["prediction"]
    assert model.predict(row.assign(x=None))["prediction"][0] != expected[0]
    assert from_file(model)["prediction"][0] == expected[0]
    assert model.predict(row.assign(x=written))["prediction"][0] == expected[0]
    read = fairfit.read_table("new.csv", dates="month-first")
    assert model.predict(read)["prediction"][0] == expected[0]


def test_a_value_that_was_edited_after_reading_is_the_one_predicted_for(here):
    model, rows = fitted(x=np.repeat(["250.10", "250.1", "V27"], 100)), houses(2, seed=4)
    rows.assign(x="250.10").to_csv("new.csv", index=False)
    read = fairfit.read_table("new.csv").astype({"x": object})
    read.loc[1, "x"] = "V27"
    pd.testing.assert_frame_equal(
        model.predict(read), model.predict(rows.assign(x=["250.10", "V27"]))
    )


def test_a_first_row_of_placeholders_keeps_its_place(priced, here):
    lines = ["house_id,area,rooms,town,garden", "A,TBD,TBD,,", *["B,80,3,Ash,10"] * 5]
    (here / "new.csv").write_text("\n".join(lines))
    assert from_file(priced.model())["house_id"].tolist() == ["A", *"BBBBB"]


def test_joined_files_with_byte_order_marks_and_a_comma_after_the_header(priced, here):
    text = '\ufeff"house_id",area,rooms,town,garden,\nA,80,3,Ash,10\nB,80,3,Ash,10\n'
    (here / "new.csv").write_text(text * 2, encoding="utf-8")
    assert from_file(priced.model())["prediction"].notna().tolist() == [1, 1, 0, 1, 1]
