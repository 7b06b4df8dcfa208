"""A file that is uploaded to the page, and the one that comes back."""

import codecs
import io
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.predictor.predictor import Predictor
from fairfit.serving.batches import FilePredictions
from fairfit.serving.output import Options
from fairfit.tables.labels import column_names
from fairfit.tables.writing import write_csv

# The settings for reading a file: each one's label on the page, and its choices if it has any.
READING: Mapping[str, tuple[str, list[str]]] = {
    "sheet": ("Sheet", []),
    "header_row": ("Header row", []),
    "dates": ("Dates", ["day-first", "month-first"]),
    "decimal": ("Decimal mark", ["point", "comma"]),
    "separator": ("Separator", []),
    "encoding": ("Encoding", []),
    "columns": ("Column names", []),
}


def template(predictor: Predictor) -> bytes:
    """Return a CSV file with only the header, the columns that matter most first."""
    names = dict.fromkeys([*filter(None, [predictor.plan.id]), *predictor.ranked_inputs])
    return _as_csv(pd.DataFrame(columns=list(names)))


def predict_upload(predictor: Predictor, data: bytes, form: Mapping[str, str]) -> bytes:
    """Return the file's own columns and their predictions, with the reader's notes beside them."""
    settings: dict[str, object] = {name: form.get(name, "").strip() for name in READING}
    settings["columns"] = [each.strip() for each in form.get("columns", "").split(",") if each]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(data)
        try:
            reading = checked(Reading, settings, "How to read the file")
            options = Options(partial=True, own_columns=True)
            batches = FilePredictions(predictor, str(path), reading, options)
            table = pd.concat(batches, ignore_index=True)
        except UserError as error:
            raise UserError(_for_the_page(str(error), path)) from None
    if notes := batches.notes():
        name = column_names([*table.columns, "notes on the file"])[-1]
        table[name] = pd.Series([_for_the_page(" ".join(notes), path)], dtype="str")
    return _as_csv(table)


def _for_the_page(message: str, path: Path) -> str:
    """Return the message with the page's own fields in place of a command's options."""
    message = re.sub(r" \(--[^)]*\)", "", message.replace(str(path), "The file"))
    for name, (label, _) in READING.items():
        message = message.replace(f"`{name}`", f"“{label}”")
    return message


def _as_csv(table: pd.DataFrame) -> bytes:
    # With the mark by which a spreadsheet knows UTF-8, where that matters.
    write_csv([table], output := io.BytesIO())
    data = output.getvalue()
    return data if data.isascii() else codecs.BOM_UTF8 + data
