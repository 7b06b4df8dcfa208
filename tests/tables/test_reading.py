import csv
import functools
import gzip
import json
import threading
import zipfile
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
from support import days_after, houses, public

from fairfit import UserError, read_table

pytestmark = pytest.mark.filterwarnings("ignore:.*left out", "ignore:.*is read as")


@pytest.fixture
def read(tmp_path):
    def read_text(text, **settings):
        (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / "t.csv", **settings)

    return read_text


def column(values):
    return "k,x\n" + "".join(f'r{row},"{value}"\n' for row, value in enumerate(values))


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["$1,200", "(300)", "7e+05", "\u22125"], [1200, -300, 700_000, -5]),
        (["8.9%", "120 %", "0"], [0.089, 1.2, 0]),
        (["1.234,5", "2,5", "1.000"], [1234.5, 2.5, 1000]),
        (["1 234,50 €", "12'000,1"], [1234.5, 12000.1]),
        (["1", "NA", "N/A", "?", "-", " ", "2"], [1, *[np.nan] * 5, 2]),
        (["1,200", "950"], [1200, 950]),
        (["12,34,567", "-$5", "300-"], [1234567, -5, -300]),
    ],
)
def test_numbers_as_people_write_them(read, written, values):
    np.testing.assert_array_equal(read(column(written))["x"], values)


@pytest.mark.parametrize(
    "written",
    [
        ["NA", "DE", "None"],
        ["02139", "10001"],
        ["12345678901234567891", "2"],
        ["0", "1", "3+", "3+"],
        ["4", "6"] * 20 + ["rotary"],
    ],
)
def test_labels_and_codes_stay_as_written(read, written):
    assert read(column(written))["x"].tolist() == written


def test_spellings_of_a_label_are_one(read):
    assert read(column(["Yes", "yes ", "YES", "Yes", "No"]))["x"].tolist() == ["Yes"] * 4 + ["No"]


def test_blanks_do_not_change_the_type(read):
    table = read("n,b,k\n1,True,a\n2,,b\n,FALSE,c\n")
    assert table["n"].tolist()[:2] == [1, 2]
    assert table["b"].tolist() == [True, pd.NA, False]


def test_a_late_decimal_is_kept(read):
    assert read(column([*range(60_000), 1.6]))["x"].iloc[-1] == 1.6


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-31",
        "31/03/2024",
        "3/31/24",
        "31.3.2024",
        "31MAR24",
        "31-Mar-2024",
        "March 31st, 2024",
        "Sun, 31 Mar 2024",
        "2024/03/31",
        "2024-03-31T02:00:00+02:00",
        "03/31/2024 12:00 AM",
    ],
)
def test_date_spellings(read, written):
    assert read(column([written] * 3))["x"].iloc[0] == pd.Timestamp("2024-03-31")


@pytest.mark.parametrize(
    ("text", "message", "setting", "first"),
    [
        (
            column(["01/02/2024", "03/04/2024"]),
            "'x'.*`dates`",
            {"dates": "month-first"},
            pd.Timestamp("2024-01-02"),
        ),
        ("k;x\na;1.234\nb;2.500\n", "'x'.*`decimal`", {"decimal": "comma"}, 1234),
        ("a,1.5\nb,2.5\na,7\n", "no header.*`columns`", {"columns": ["k", "x"]}, 1.5),
    ],
)
def test_ambiguity_names_its_setting(read, text, message, setting, first):
    with pytest.raises(UserError, match=message):
        read(text)
    assert read(text, **setting)["x"].iloc[0] == first


@pytest.mark.parametrize("row", ["3,c", "3,c,9,9", "3,c,9,"])
def test_a_ragged_row_is_reported_and_the_rest_are_read(read, row):
    with pytest.warns(UserWarning, match="line 4 has"):
        assert read(f"n,k,m\n1,a,7\n2,b,8\n{row}\n4,d,6\n")["n"].tolist() == [1, 2, 4]


def test_a_stray_quote_does_not_swallow_rows(read):
    table = read('n,k,m\n1,a,7\n2,"b,8\n3,c,9\n4,d,6\n')
    assert table["k"].tolist() == ["a", '"b', "c", "d"]
    assert table["m"].tolist() == [7, 8, 9, 6]


def test_names_are_the_users_own(read):
    assert list(read('"distance, km",a[0]<b, two\u00a0 words ,x,x\n1,2,3,4,5\n')) == [
        "distance, km",
        "a[0]<b",
        "two words",
        "x",
        "x (2)",
    ]


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Sales,,\nfor 2024,,\n,,\n", ""),
        ("Exported,2024-01-31\n\n", "\nSource: the shop\n"),
        ("sep=,\n", "Total,21,12\n"),
        ("# made by hand, in May\n", ",21,12\n* prices in euros,,\n"),
        ("", "k,n,m\n,,\n"),
    ],
)
def test_what_surrounds_a_table_is_left_out_and_counted(read, above, below):
    body = "k,n,m\na,1,2\nb,2,2\nc,3,1\nd,4,3\ne,5,2\nf,6,2\n"
    with pytest.warns(UserWarning, match="left out"):
        pd.testing.assert_frame_equal(read(above + body + below), read(body))


def test_a_last_row_that_is_merely_sparse_or_called_total_stays(read):
    assert len(read("firm,n,m\nShell,1,2\nEsso,5,2\nAral,2,9\nTotal,4,4\n")) == 4
    assert len(read("firm,n,m\nShell,1,2\nEsso,5,2\nAral,,\n")) == 3


def test_years_can_be_names(read):
    assert list(read("land,2020,2021\nChad,5,7\nPeru,8,3\nMali,1,1\n")) == ["land", "2020", "2021"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"\x89PNG\0\0\0\1" * 9, "not a table|Cannot read"),
        (b"PK\x03\x04junk", "Cannot read"),
    ],
)
def test_what_is_not_a_table_is_refused(read, data, message):
    with pytest.raises(UserError, match=message):
        read(data)


def test_limits(read):
    with pytest.raises(UserError, match=r"columns.*limit"):
        read(",".join(f"c{n}" for n in range(10_001)) + "\n" + "1," * 10_000 + "1\n")
    with pytest.raises(UserError, match=r"line 2.*limit"):
        read("a,b\n1," + "x" * 1_000_001)
    with pytest.raises(UserError, match=r"unpacked.*limit"):
        read(gzip.compress(bytes(10_000_000)) * 40)


def generated(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(15, 60))
    words = ["café", 'say "hi"', "a;b", "x, y", "NA", "Zürich", "a|b"]
    table = pd.DataFrame(
        {
            "whole": random.integers(-5000, 5000, rows),
            "größe, m²": np.append(
                random.normal(0, 1000, rows - 1).round(random.integers(1, 5)), 0.5
            ),
            "label": pd.array(random.choice(words, rows), "str"),
            "code": pd.array([f"0{n}" for n in random.integers(100, 999, rows)], "str"),
            "day": days_after("2021-03-13", np.arange(rows) * 9).astype("M8[us]"),
            "flag": pd.array(random.random(rows) < 0.5, "boolean"),
        }
    )
    for name in ["größe, m²", "label", "day", "flag"]:
        table.loc[random.integers(1, rows - 1, 2), name] = None
    return table[random.permutation(table.columns)]


def as_zip(table, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("inner.csv", table.to_csv(index=False))


def as_folder(table, path):
    path.mkdir()
    table[:9].to_csv(path / "a.csv", index=False)
    table[9:].iloc[:, ::-1].to_parquet(path / "b.parquet")


def as_csv(**options):
    return lambda table, path: table.to_csv(path, index=False, **options)


FORMS = {
    "plain.csv": as_csv(),
    "german.csv": as_csv(sep=";", decimal=",", encoding="cp1252", date_format="%d.%m.%Y"),
    "excel.txt": as_csv(sep="\t", encoding="utf-16", lineterminator="\r\n", date_format="%m/%d/%y"),
    "quoted.csv": as_csv(sep="|", encoding="utf-8-sig", quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "t.csv.gz": as_csv(date_format="%d %b %Y"),
    "t.zip": as_zip,
    "folder": as_folder,
    "t.xlsx": lambda table, path: table.to_excel(path, index=False, startrow=2, startcol=1),
    "t.ods": lambda table, path: table.astype({"flag": object}).to_excel(path, index=False),
    "t.parquet": lambda table, path: table.to_parquet(path),
    "t.jsonl": lambda table, path: table.to_json(
        path, orient="records", lines=True, date_format="iso"
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_table_in_any_form_reads_back_equal(tmp_path, name):
    for seed in range(8):
        table, path = generated(seed), tmp_path / f"{seed}{name}"
        FORMS[name](table, path)
        pd.testing.assert_frame_equal(read_table(path), table)


def test_a_workbook_with_two_tables_asks_which(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        houses(10).to_excel(book, sheet_name="Old", index=False)
        houses(20).to_excel(book, sheet_name="New", index=False)
    with pytest.raises(UserError, match=r"Old, New.*`sheet`"):
        read_table(tmp_path / "t.xlsx")
    assert len(read_table(tmp_path / "t.xlsx", sheet="New")) == 20


def test_a_url(tmp_path):
    houses(20).to_csv(tmp_path / "t.csv", index=False)
    with HTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.handle_request).start()
        assert read_table(f"http://127.0.0.1:{server.server_port}/t.csv").shape == (20, 6)


@pytest.mark.parametrize("position", range(6))
def test_real_messy_files(position):
    expected = json.loads(public("messy/expected.json").read_text(encoding="utf-8"))[position]
    headless = "no header" in expected["quirks"]
    table = read_table(public(f"messy/{expected['file']}"), header_row=0 if headless else None)

    def named(name):
        return table.iloc[:, int(name)] if headless else table[" ".join(name.split())]

    assert list(table.shape) == expected["shape"]
    assert all(named(name).dtype.kind in "if" for name in expected["numeric_columns"])
    for name, dates in expected["date_columns"].items():
        assert [str(day.date()) for day in named(name).agg(["min", "max"])] == [
            dates["min"],
            dates["max"],
        ]
    for name, sums in expected["checksums"].items():
        assert (named(name).sum(), named(name).count()) == (
            pytest.approx(sums["sum"]),
            sums["non_missing"],
        )


def test_ames_is_the_same_in_a_workbook():
    pd.testing.assert_frame_equal(
        read_table(public("AmesHousing.xls")), read_table(public("AmesHousing.csv"))
    )


def test_a_line_of_units_is_not_a_row(read):
    with pytest.warns(UserWarning, match=r"1 note \(line 2"):
        table = read("k,n,m\n,kg,cm\na,1,2\nb,\uff12,2\nc,3,1\nd,4,3\n")
    assert table["n"].tolist() == [1, 2, 3, 4]


def test_aligned_columns_may_hold_blanks_and_two_words(read):
    table = pd.DataFrame({"city": ["Boston", "New York", "Apt 12"] * 3, "rooms": [1, 2, None] * 3})
    table["price"] = np.arange(9) * 250
    pd.testing.assert_frame_equal(read(table.to_string(index=False, na_rep="")), table)
