"""Exploring a file, with its kinds and its kind of target guessed as `init` guesses them."""

from fairfit.config.params import Ingest, Reading
from fairfit.errors import require_columns
from fairfit.exploration.exploring import Exploration, Target, explore
from fairfit.preparation.guessing import given_params, real_name, require_usable_target
from fairfit.preparation.roles import with_task
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import Note
from fairfit.tables.reading import type_cells
from fairfit.tasks import make_task


def explore_source(
    source: str, reading: Reading, name: str | None
) -> tuple[Exploration, list[Note]]:
    """Return the exploration, with the target `name` if there is one, and the reader's notes."""
    notes: list[Note] = []
    typed, target = type_cells(read_cells(source, reading, notes), reading), None
    if name:
        require_columns([name := real_name(name, typed.table)], typed.table.columns, "--target")
        sections = {"code": source, "task": {"target": name}, "ingest": Ingest(source=source)}
        params = given_params(sections, "fairfit explore")
        require_usable_target(params, typed)
        task = make_task(typed.table[name].dropna(), with_task(params, typed.table).task)
        target = Target.of(typed.table[name], task)
    kinds = {name: column.kind for name, column in typed.columns.items()}
    return explore(typed.table, kinds, target), notes + typed.all_notes()
