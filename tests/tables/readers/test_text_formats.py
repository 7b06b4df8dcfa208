import json

import pytest

from fairfit import UserError, read_table
from fairfit.tables.notes import Decoded

TABLE = [["size", "colour", "cost"], ["8", "red", "1.5"], ["120", "blue", "22.5"]]
TABLE += [["35", "red", "3.25"], ["4", "green", "7.5"]]
RECORDS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]


@pytest.mark.parametrize("layout", ["{} {} {}\n", "{:>6} {:>8} {:>7}\n", "{:<7}{:<9}{}\r\n"])
def test_spaces_with_and_without_a_header(rows, layout):
    lines = [layout.format(*row) for row in TABLE]
    assert rows("".join(lines)) == TABLE
    assert rows("".join(lines[1:]), header_row=0)[1:] == TABLE[1:]
    with pytest.raises(UserError, match="no header"):
        rows("".join(lines[1:]))


def test_aligned_cells_may_hold_a_space(rows):
    found = rows("town      n\nNew York  1\nOslo      2\nSan Jose  3\n")
    assert found == [["town", "n"], ["New York", "1"], ["Oslo", "2"], ["San Jose", "3"]]


def test_padded_commas_are_still_the_separator(rows):
    assert rows("a,  b\n1,  2\n3,  4\n") == [["a", "b"], ["1", "2"], ["3", "4"]]


@pytest.mark.parametrize(
    "lines",
    [
        ["Full name", "Ada Lovelace", "Alan Turing", "Grace Hopper"],
        ["review", "It was good", "Not for me", "I had 2 of them"],
        ["Room name", "Room 1", "Room 2", "Room 3"],
        ["Street address", "12 Elm", "7 Oak Road", "9 Ash Lane"],
        ["start time", "2024-01-31 09:00", "2024-02-01 10:30", "2024-02-02 11:00"],
    ],
)
def test_one_column_of_text_stays_one(rows, lines):
    assert rows("\n".join(lines)) == [[line] for line in lines]


ARFF = """% a comment
@RELATION shop
@attribute 'unit price' numeric
@attribute kind {a,'b, c'}
@ATTRIBUTE day date "yyyy-MM-dd HH:mm:ss"
@data
1.5, 'b, c', "2024-01-31 09:00:00"
% another
?,'it\\'s 5%',?
3,'?','2024-02-01 10:00:00' % and one more
"""


def test_arff(rows, saved):
    assert rows(ARFF) == [
        ["unit price", "kind", "day"],
        ["1.5", "b, c", "2024-01-31 09:00:00"],
        ["", "it's 5%", ""],
        ["3", "?", "2024-02-01 10:00:00"],
    ]
    assert str(read_table(saved(ARFF))["day"].iloc[0]) == "2024-01-31 09:00:00"
    with pytest.raises(UserError, match="sparse ARFF"):
        rows(ARFF + "{0 1}\n")


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("document", [RECORDS, {"n": 4, "tags": ["a"], "data": RECORDS, "z": {}}])
def test_json_arrays(rows, monkeypatch, document, indent):
    monkeypatch.setattr("fairfit.tables.readers.json_documents._CHUNK_CHARACTERS", 7)
    assert rows(json.dumps(document, indent=indent)) == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"a": RECORDS, "b": RECORDS}), "several arrays"),
        (json.dumps(RECORDS)[:-1], "ends too soon"),
        ("[[1, 2], [3, 4]]", "without records"),
    ],
)
def test_json_that_is_not_one_table_is_refused(rows, text, message):
    with pytest.raises(UserError, match=message):
        rows(text)


def test_qualtrics(rows):
    ids = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in (1, 2))
    found = rows(f'Q1,Q2\nYour age?,"Why,\nthen?"\n{ids}\n31,a\n45,b\n')
    assert found == [["Q1", "Q2"], ["31", "a"], ["45", "b"]]


def test_surveymonkey(rows):
    found = rows("Respondent ID,Age,Pets,\n,Response,Cat,Dog\n1,31,Cat,\n2,45,,Dog\n")
    assert found[0] == ["Respondent ID", "Age", "Pets: Cat", "Pets: Dog"]
    assert found[1:] == [["1", "31", "Cat", ""], ["2", "45", "", "Dog"]]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["północ", "południe", "wschód"]),
        ("cp1251", ["север", "центр", "восток"]),
        ("cp1252", ["Zürich", "crème", "España"]),
        ("cp1253", ["βόρεια", "κέντρο", "ανατολικά"]),
        ("cp932", ["東京", "ひがし", "センター"]),
    ],
)
def test_a_code_page_is_detected_and_noted(rows, encoding, words):
    table = [["n", "area"], *([str(n), word] for n, word in enumerate(words * 20))]
    text, notes = "\n".join(map(",".join, table)), []
    assert rows(text.encode(encoding), notes) == table
    assert rows(text.encode(encoding), notes, encoding=encoding) == rows(text, notes) == table
    assert notes == [Decoded("table", encoding, words)]
