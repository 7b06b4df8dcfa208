import numpy as np
import pandas as pd
import pytest
from support import houses, public

from fairfit.config.params import Ingest, Reading
from fairfit.files import load_result
from fairfit.report.reading import describe_note
from fairfit.tables.ingestion import read_cells
from fairfit.tables.reading import type_cells
from fairfit.tables.results import ValidateResult
from fairfit.tables.schema import Column, parse_schema
from fairfit.tables.schema_file import redraft, schema_text
from fairfit.tables.seen import spike, with_seen
from fairfit.tables.validation import validate_cells


@pytest.fixture
def drafted(project):
    return project(houses(400), "price")


def with_data(made, table):
    table.to_csv(made.folder / "table.csv", index=False)
    return made


def edit_schema(made, name, lines):
    text = made.text("schema.yaml").replace(f"  {name}:\n", f"  {name}:\n    {lines}\n")
    (made.folder / "schema.yaml").write_text(text)


def test_new_extremes_and_levels_are_accepted_and_noted(drafted):
    table = houses(400, seed=1)
    table.loc[:4, ["area", "town"]] = 900, "Elm"
    with_data(drafted, table).run(last="validate")
    assert drafted.metrics("validate") == {"rows": 400, "rejected": 0}
    notes = " ".join(map(describe_note, load_result(ValidateResult, "reports/validate.json").notes))
    assert "'Elm'" in notes
    assert "to 900" in notes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="rooms"), "lacks 'rooms'"),
        (lambda t: t.assign(price=t["price"] / 1000), "'price' seems to have another unit"),
        (lambda t: t.assign(area=t["area"] * 10.76), "'area' seems to have another unit"),
        (lambda t: t.assign(garden=None), "'garden' is now wholly blank"),
        (lambda t: t.assign(rooms="many"), "'rooms' should be a number"),
        (lambda t: t.assign(town=t["rooms"]), "'town' held labels"),
    ],
)
def test_breakage_is_refused(drafted, capsys, change, message):
    assert message in with_data(drafted, change(houses(400, seed=1))).refusal(capsys)


def test_bad_rows_are_set_aside_with_their_place(drafted, capsys):
    table = houses(400).astype({"area": object})
    table.loc[[3, 7], "area"] = "=big", -5
    edit_schema(drafted, "area", "min: 0")
    with_data(drafted, table).run(last="validate")
    assert pd.read_csv(drafted.folder / "reports/rejected.csv").to_numpy().tolist() == [
        ["table.csv", 5, "area", "'=big", "is not a number"],
        ["table.csv", 9, "area", "-5", "is below the min of 0"],
    ]
    assert len(drafted.table("validated")) == 398
    assert "line 5" in drafted.refusal(capsys, validate={"max_bad_rows": 0.001})


@pytest.mark.parametrize(
    ("name", "rule", "breaks"),
    [
        ("town", "allowed: [ash, Birch]", lambda t: t["town"] == "Cedar"),
        ("garden", "required: true", lambda t: t["garden"].isna()),
        ("garden", "unique: true", lambda t: t["garden"].duplicated() & t["garden"].notna()),
        ("rooms", "max: 4", lambda t: t["rooms"] > 4),
    ],
)
def test_rules(drafted, name, rule, breaks):
    edit_schema(drafted, name, rule)
    drafted.run(last="validate", validate={"max_bad_rows": 1})
    assert drafted.metrics("validate")["rejected"] == breaks(houses(400)).sum()


def test_the_users_own_pandera_checks(drafted):
    (drafted.folder / "checks.py").write_text(
        "import pandera.pandas as pa\nchecks = pa.DataFrameSchema(checks=pa.Check(lambda t: t.area"
        " > 20 * t.rooms, error='cramped'))"
    )
    drafted.run(last="validate", validate={"max_bad_rows": 1})
    assert (
        drafted.metrics("validate")["rejected"] == len(houses(400).query("area <= 20 * rooms")) > 0
    )
    assert "cramped" in drafted.text("reports/rejected.csv")


def test_a_spike_is_noticed_and_can_be_declared_missing(project):
    table = houses(400)
    assert spike(table["area"]) is None
    table.loc[:19, "area"] = -200
    assert spike(table["area"]) == -200
    made = project(table, "price")
    edit_schema(made, "area", "missing: [-200]")
    assert made.run(last="validate").table("validated")["area"].isna().sum() == 20


def test_redrafting_keeps_edits_and_comments(drafted):
    edit_schema(drafted, "price", "min: 1  # never free")
    with_data(
        drafted,
        houses(400).assign(price=lambda t: t["price"] / 1000, floor=2).drop(columns="rooms"),
    )
    text, changes, _ = redraft(drafted.text("schema.yaml"), Ingest(source="table.csv"))
    (drafted.folder / "schema.yaml").write_text(text)
    assert "min: 1  # never free" in text
    assert [describe_note(change) for change in changes] == [
        "Removed 'rooms', with its rules.",
        "Added 'floor' (number).",
        "'price' seems to have a new unit.",
    ]
    assert drafted.run(last="validate").metrics("validate")["rejected"] == 0


def test_the_schema_lists_no_value_that_belongs_to_one_row(drafted):
    assert "H0-" not in drafted.text("schema.yaml")


@pytest.mark.slow
def test_a_draft_on_half_of_any_public_table_accepts_the_other_half():
    paths = [path for path in public(".").rglob("*.*") if path.suffix not in (".md", ".json")]
    assert len(paths) > 10
    for path in paths:
        reading = Reading(header_row=0 if path.name in ("adult.data", "auto_imports.csv") else None)
        cells = read_cells(str(path), reading, [])
        half = np.random.default_rng(0).random(len(cells.frame)) < 0.5
        typed = type_cells(cells.with_frame(cells.frame[half]), reading)
        drafted = {name: with_seen(each, typed.table[name]) for name, each in typed.columns.items()}
        schema = parse_schema(schema_text(drafted))
        result = validate_cells(cells.with_frame(cells.frame[~half]), schema, reading)
        assert result.rejected.empty, path.name


def test_any_name_or_label_survives_the_schema_file():
    marks = [*"?:-#&*!|>%@`'\",[]{}=<~\\ a1é.", "\x7f", "\x01", "\U0001f600", "null", "no"]
    texts = sorted({(first + last).strip() for first in marks for last in ["", *marks]} - {""})
    columns = {
        text: Column(kind="category", missing=[text], seen={"levels": ["x", text]})
        for text in [*texts, "long name " * 30 + "?"]
    }
    assert parse_schema(schema_text(columns)).columns == columns


def test_numbers_among_which_some_have_a_letter_are_codes(project):
    table = houses(400).assign(room=[f"{n % 100}" + "a" * (n % 25 == 0) for n in range(400)])
    assert project(table, "price").run(last="validate").metrics("validate")["rejected"] == 0
