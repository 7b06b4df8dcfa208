"""The command line. Each command imports what it needs, so that `--help` answers at once."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairfit import __version__
from fairfit.cli.options import (
    FINAL_MODEL,
    AsJson,
    ModelFile,
    Positive,
    Sensitive,
    Text,
    Texts,
    Trust,
    column,
    option,
    with_reading_options,
)
from fairfit.errors import UserError, user_errors
from fairfit.process import cap_library_threads, collect_garbage_seldom, stop_quietly_on_ctrl_c
from fairfit.terminal import heartbeat, plain_errors, say

if TYPE_CHECKING:
    from fairfit.config.params import Reading
    from fairfit.tables.notes import Note

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def root(version: Annotated[bool, option("Print the version.", "--version")] = False) -> None:
    """From a labelled table to a model, and to honest evidence about it."""
    if version:
        say(f"fairfit {__version__}")


@app.command()
@with_reading_options
@heartbeat()
def init(
    reading: Reading,
    data: Annotated[Text, typer.Argument(help="A file, a folder of files or a URL.")] = None,
    target: Annotated[Text, column("The column to predict.")] = None,
    task: Annotated[Text, option("regression or classification.")] = None,
    positive: Positive = None,
    id_column: Annotated[Text, column("The column that names each row.", "--id")] = None,
    drop: Annotated[Texts, column("A column not to learn from. May be repeated.")] = None,
    keep: Annotated[Texts, column("One to use though it looks like an id or a leak.")] = None,
    sensitive: Sensitive = None,
    time: Annotated[Text, column("Test on the latest rows by this column.")] = None,
    group: Annotated[Text, column("Keep each group's rows on one side.")] = None,
    weight: Annotated[Text, column("The column of sample weights.")] = None,
    exposure: Annotated[Text, column("The time or size that a count or a cost is over.")] = None,
    test: Annotated[Text, option("A separate labelled test file.", metavar="FILE")] = None,
    remote: Annotated[Text, option("A DVC remote for data and models.", metavar="URL")] = None,
    effort: Annotated[str, option("fast, the default, or thorough.")] = "fast",
    example: Annotated[Text, option("Start from a public table: ames or adult.")] = None,
) -> None:
    """Set up this folder as a project for a table."""
    from fairfit.project import creation

    options = creation.InitOptions(
        target,
        task,
        positive,
        id_column,
        weight,
        time,
        group,
        drop,
        keep,
        sensitive,
        effort,
        exposure,
    )
    if example and not (data or test):
        said = creation.init_example(example, options, remote)
    elif data and target and not example:
        said = creation.init(data, options, reading, test, remote)
    else:
        raise UserError(
            "Give a table and its target (fairfit init DATA --target COL), or --example ames."
        )
    say("\n".join(said))


@app.command()
@with_reading_options
@heartbeat()
def explore(
    reading: Reading,
    data: Annotated[str, typer.Argument(help="A file, a folder of files or a URL.")],
    output: Annotated[Path, option("The .html file to write.", metavar="FILE")],
    target: Annotated[Text, column("A column to hold the others against.")] = None,
) -> None:
    """Write a page on a table's columns, and on what looks wrong. It needs no project."""
    from fairfit.exploration.sources import explore_source
    from fairfit.files import save_text
    from fairfit.project.outputs import require_writable
    from fairfit.report.pages import exploration_page

    require_writable(output, [".html"], inputs=[Path(data)])
    explored, notes = explore_source(data, reading, target)
    save_text(exploration_page(explored, data, notes), output)
    say(f"Wrote {output}.")


@app.command()
@heartbeat()
def redraft() -> None:
    """Renew schema.yaml after an intended change in the data. Your edits stay."""
    from fairfit.project import redrafting

    say("\n".join(redrafting.redraft()))


@app.command()
@with_reading_options
@heartbeat()
def predict(
    reading: Reading,
    data: Annotated[str, typer.Argument(help="The table to predict for.")],
    output: Annotated[Path, option("A .csv or .parquet file to write.", metavar="FILE")],
    model: ModelFile = FINAL_MODEL,
    submission: Annotated[
        bool, option("Write only the id and the target.", "--submission")
    ] = False,
    reasons: Annotated[
        bool, option("Add what pushed each prediction up and down.", "--reasons")
    ] = False,
    partial: Annotated[bool, option("Take absent columns as unknown.", "--partial")] = False,
    similar: Annotated[
        int, typer.Option(min=0, max=100, metavar="N", help="Add the N most similar past rows.")
    ] = 0,
    trust: Trust = None,
) -> None:
    """Predict for each row of a table."""
    from fairfit.project.outputs import require_writable
    from fairfit.project.trust import load_trusted, past_rows
    from fairfit.serving.batches import FilePredictions, as_submission
    from fairfit.serving.output import Options
    from fairfit.tables.writing import PARQUET_SUFFIXES, save_batches

    require_writable(output, [".csv", *PARQUET_SUFFIXES], inputs=[Path(data), model])
    predictor = load_trusted(model, trust).predictor
    options = Options(reasons, partial, similar, past_rows(predictor) if similar else None)
    batches, plan = FilePredictions(predictor, data, reading, options), predictor.plan
    save_batches((as_submission(each, plan) if submission else each for each in batches), output)
    say("\n".join([batches.count(), *batches.notes(), f"Wrote {output}."]))


@app.command()
def compare(
    old: Annotated[str, typer.Argument(help="A commit, branch, tag or experiment.")] = "HEAD",
    new: Annotated[str, typer.Argument(help="Another, or the workspace.")] = "workspace",
    markdown: Annotated[bool, option("Print Markdown.", "--md")] = False,
    json: AsJson = False,
) -> None:
    """Say whether NEW is really better than OLD."""
    from fairfit.files import as_json
    from fairfit.project import comparing
    from fairfit.report.comparison import comparison_document, comparison_markdown, comparison_text

    found, as_text = (
        comparing.compare(old, new),
        comparison_markdown if markdown else comparison_text,
    )
    say(as_json(comparison_document(found)) if json else as_text(found))


@app.command()
def check(
    against: Annotated[
        Text, option("Also fail if worse than this revision.", metavar="REV")
    ] = None,
    stale: Annotated[bool, option("Check only that the results are current.", "--stale")] = False,
) -> None:
    """Fail on stale results, a broken limit, a bias finding or a regression."""
    from fairfit.project.gate import failures

    found = failures(against, stale)
    say("\n".join(found) or "All checks pass.")
    raise typer.Exit(bool(found))


@app.command()
@with_reading_options
@heartbeat()
def audit(
    reading: Reading,
    data: Annotated[str, typer.Argument(help="A labelled table.")],
    target: Annotated[str, column("The column with the true values.")],
    prediction: Annotated[Text, column("A column of anybody's labels, scores or numbers.")] = None,
    threshold: Annotated[float | None, option("The least score that counts as positive.")] = None,
    model: Annotated[
        Path | None, option("A fairfit model to predict with.", metavar="FILE")
    ] = None,
    sensitive: Sensitive = None,
    positive: Positive = None,
    id_column: Annotated[Text, column("Rows that share it count as one case.", "--id")] = None,
    tolerance: Annotated[float | None, option("The largest gap; 0.1 by default.")] = None,
    criterion: Annotated[Texts, option("Another measure that counts. May be repeated.")] = None,
    json: AsJson = False,
    trust: Trust = None,
) -> None:
    """Score predictions and check them for bias. It needs no project."""
    from fairfit.bias.audit import audit_request, run_audit
    from fairfit.files import as_json
    from fairfit.project.trust import load_trusted
    from fairfit.report.audit import audit_document, audit_text
    from fairfit.tables.ingestion import read_cells

    predictor = load_trusted(model, trust).predictor if model else None
    settings = {"sensitive": sensitive or None, "tolerance": tolerance, "criteria": criterion}
    request = audit_request(target, prediction, predictor, threshold, positive, id_column, settings)
    notes: list[Note] = []
    cells = read_cells(data, reading, notes, request.known_columns)
    result = run_audit(cells, reading, notes, request)
    say(as_json(audit_document(result)) if json else audit_text(result))


@app.command()
@with_reading_options
@heartbeat()
def monitor(
    reading: Reading,
    data: Annotated[str, typer.Argument(help="New rows, with or without their labels.")],
    model: ModelFile = FINAL_MODEL,
    target: Annotated[Text, column("The labels, if not under the target's name.")] = None,
    time: Annotated[Text, column("The column to form periods by.")] = None,
    period: Annotated[Text, option("day, week, month, quarter or year.")] = None,
    output: Annotated[Path | None, option("Also write this .html page.", metavar="FILE")] = None,
    json: AsJson = False,
    trust: Trust = None,
) -> None:
    """Say whether a model still works: holding, decayed or unknown. Decay exits with 1."""
    from fairfit.files import as_json, save_text
    from fairfit.monitoring import monitoring
    from fairfit.project.outputs import require_writable
    from fairfit.project.trust import load_trusted
    from fairfit.report.monitoring import monitoring_document, monitoring_page, monitoring_text
    from fairfit.report.summary import file_name
    from fairfit.tables.ingestion import read_cells
    from fairfit.tables.reading import type_cells

    if output:
        require_writable(output, [".html"], inputs=[Path(data), model])
    predictor = load_trusted(model, trust).predictor
    notes: list[Note] = []
    known = predictor.plan.columns
    known = known | ({target: known[predictor.plan.target]} if target else {})
    cells = read_cells(data, reading, notes, known)
    typed = type_cells(cells, reading, known)
    found = monitoring.monitor(predictor, typed, target, time, period)
    notes += typed.all_notes()
    if output:
        save_text(monitoring_page(found, notes, file_name(data)), output)
    say(as_json(monitoring_document(found, notes)) if json else monitoring_text(found, notes))
    raise typer.Exit(found.verdict == "decayed")


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    model: ModelFile = FINAL_MODEL,
    trust: Trust = None,
) -> None:
    """Write a folder for an engineer: the model, its requirements, a Dockerfile and an MLmodel."""
    from fairfit.project import exporting
    from fairfit.project.trust import load_trusted

    exporting.export(load_trusted(model, trust), model, folder)
    say(f"Wrote {folder}. Its README.md says how to use it.")


@app.command()
def serve(
    model: ModelFile = FINAL_MODEL,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        Texts, option("Another name by which the page is reached.", metavar="NAME")
    ] = None,
    trust: Trust = None,
) -> None:
    """Serve a page and a JSON endpoint for a model."""
    from fairfit.project.trust import load_trusted

    try:
        import uvicorn

        from fairfit.serving.app import create_app
    except ImportError:
        raise UserError(
            "This needs the `serve` extra: pip install fastapi python-multipart uvicorn"
        ) from None
    uvicorn.run(
        create_app(load_trusted(model, trust), allow_host or []),
        host=host,
        port=port,
        access_log=False,
    )


@app.command()
def upgrade() -> None:
    """Move this project to the installed version of fairfit."""
    from fairfit.project import upgrading

    say("\n".join(upgrading.upgrade()))


def main() -> None:
    cap_library_threads()
    collect_garbage_seldom()
    stop_quietly_on_ctrl_c()
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would write JSON in its own code page
    with plain_errors(), user_errors(ModuleNotFoundError, "This command needs the whole fairfit"):
        app()
