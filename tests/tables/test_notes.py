import json
from dataclasses import asdict
from typing import get_args

import pytest
from pydantic import TypeAdapter

from fairfit.config.params import Ingest, Reading
from fairfit.report.reading import describe_note
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import Decoded, MixedUnits, Note, UnversionedUrl
from fairfit.tables.reading import type_cells
from fairfit.tables.schema import parse_schema
from fairfit.tables.schema_file import redraft
from fairfit.tables.validation import validate_cells

SCHEMA = """
columns:
  k: {kind: category, seen: {levels: [a]}}
  n: {kind: number, seen: {range: [1, 2]}}
"""
OUTDATED_SCHEMA = """
columns:
  gone: {kind: number}
  k: {kind: date}
  n: {kind: number, seen: {sizes: [1000, 2000, 3000]}}
"""


@pytest.fixture
def notes(here):
    """One note of each kind, from reading, validating and redrafting."""
    rows = [f"{'abcdefgh'[n % 8]},{n * 7 % 23},1" for n in range(40)]
    messy = [
        "Sales,,",
        "k,n,m",
        *rows,
        "",
        "k,n,m",
        "a,1,2,3",
        "a,oops,1",
        *rows,
        f"Total,{2 * sum(n * 7 % 23 for n in range(40))},",
    ]
    (here / "t.csv").write_text("\n".join(messy))
    schema, found = parse_schema(SCHEMA), []
    cells = read_cells("t.csv", Reading(), found)
    found += type_cells(cells, Reading(), schema.columns).all_notes()
    found += validate_cells(cells, schema, Reading()).notes[-3:]
    found += redraft(OUTDATED_SCHEMA, Ingest(source="t.csv"))[1][:4]
    return [
        *found,
        MixedUnits("fee", ["$", "€"]),
        Decoded("t.csv", "cp1251", ["юг"]),
        UnversionedUrl(),
    ]


def test_each_note_has_its_sentence(notes):
    assert [describe_note(note) for note in notes] == [
        "t.csv: left out 1 line of titles.",
        "t.csv: left out 1 blank row (line 43).",
        "t.csv: left out 1 repeated header (line 44).",
        "t.csv: left out 1 total (line 87).",
        "Rows left out: t.csv line 45 has 4 cells where the header has 3.",
        "'n' has 1 cell that cannot be read, taken as blank: t.csv line 46: 'oops' is not a"
        " number.",
        "'k' has new values: 'b', 'c', 'd', 'e', 'f' and 2 more.",
        "'n' runs from 0 to 22: 74 rows outside its usual 1 to 2.",
        "Left out 'm': not in schema.yaml. To use it, run `fairfit redraft`.",
        "Removed 'gone', with its rules.",
        "Added 'm' (number).",
        "'k' is now a category; its rules for a date are gone.",
        "'n' seems to have a new unit.",
        "'fee' mixes the units $, €, so it is a category. To use it as a number, convert it to one"
        " of them.",
        "t.csv is read as cp1251, as in 'юг'. If that is wrong, set `encoding`.",
        "The server sends no ETag, so DVC may not notice when this table changes. To fetch it"
        " again, run: dvc repro --force",
    ]


def test_every_kind_of_note_round_trips_through_json(notes):
    assert {type(note) for note in notes} == set(get_args(Note.__value__))
    saved = json.dumps([asdict(note) for note in notes])
    assert TypeAdapter(list[Note]).validate_python(json.loads(saved)) == notes
