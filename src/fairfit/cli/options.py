"""Command line options that several commands share."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

FINAL_MODEL = Path("models/final.fairfit")


def option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


def column(text: str, *names: str) -> Any:
    return option(text, *names, metavar="COL")


Text = str | None
Texts = list[str] | None
Positive = Annotated[Text, option("Of two classes, the one to find.", metavar="LABEL")]
Sensitive = Annotated[Texts, column("A column whose groups to check for bias. May be repeated.")]
ModelFile = Annotated[Path, option(f"The model file; {FINAL_MODEL} by default.", metavar="FILE")]
Trust = Annotated[
    Texts, option("An estimator class that the model file may hold.", metavar="CLASS")
]
AsJson = Annotated[bool, option("Print JSON.", "--json")]

_READING = {
    "sheet": Annotated[Text, option("The sheet of a workbook.")],
    "encoding": Annotated[Text, option("The text encoding, such as cp1251.")],
    "separator": Annotated[Text, option("The character between cells, or tab.")],
    "header_row": Annotated[int | None, option("The line that holds the names; 0 if none does.")],
    "columns": Annotated[Text, option("The column names, with commas between.")],
    "dates": Annotated[Text, option("day-first or month-first.")],
    "decimal": Annotated[Text, option("The decimal mark: point or comma.")],
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say how to read a file. The command gets them as its first argument."""

    @wraps(command)
    def wrapped(**given: Any) -> None:
        from fairfit.config.documents import checked
        from fairfit.config.params import Reading

        settings = {name: given.pop(name) for name in _READING}
        if names := settings["columns"]:
            settings["columns"] = [name.strip() for name in names.split(",")]
        command(checked(Reading, settings, "The options"), **given)

    # Typer makes a command's options from its signature and its annotations.
    signature = inspect.signature(command, annotation_format=Format.FORWARDREF)
    _, *parameters = signature.parameters.values()
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _READING.items()
    ]
    wrapped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapped.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapped
