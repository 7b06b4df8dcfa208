"""The model file: a zip of JSON, arrays and estimators, none of which is code."""

import json
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from fairfit import __version__
from fairfit.archives import unzipped, zipped
from fairfit.arrays import Array
from fairfit.errors import UserError
from fairfit.features.sentences import offer_folder
from fairfit.files import save_bytes
from fairfit.formats import format_1
from fairfit.formats.entries import Entries
from fairfit.formats.format_2 import StoredPredictor
from fairfit.formats.stored import restore, store
from fairfit.predictor.predictor import Predictor

FORMAT = 2
_MIGRATIONS = {1: format_1.migrate}  # each to the next format
_LIBRARIES = ["lightgbm", "numpy", "pandas", "scikit-learn", "scipy", "skops"]
_CHECK_ROWS = 8


def _versions() -> dict[str, str]:
    found = {"fairfit": __version__}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):  # an export has only those that it needs
            found[name] = metadata.version(name)
    return found


def _check_scores(predictor: Predictor) -> Array:
    """Return the scores of some made-up rows, which must be the same wherever the file opens."""
    return predictor.scores(predictor.typical(_CHECK_ROWS))


def save_predictor(predictor: Predictor, path: str | Path) -> None:
    save_bytes(dump_predictor(predictor), path)


def dump_predictor(predictor: Predictor) -> bytes:
    entries = Entries()
    document = {
        "format": FORMAT,
        "versions": _versions(),
        "may_hold_training_rows": predictor.ensemble.recipe.may_hold_rows,
        "check_scores": _check_scores(predictor).tolist(),
        "predictor": store(predictor).model_dump(mode="json", context=entries),
    }
    return zipped({"model.json": json.dumps(document).encode(), **entries.contents})


def load_predictor(path: str | Path, trust: Iterable[str] = ()) -> Predictor:
    """Open a model file of any format. `trust` names other estimator classes that may be loaded."""
    if not Path(path).is_file():
        raise UserError(
            f"There is no model at {path}. Make it with dvc repro, or name one with --model."
        )
    offer_folder(Path(path).parent)
    data, saved = Path(path).read_bytes(), {}
    try:
        contents = unzipped(data)
        document = json.loads(contents["model.json"])
        saved = {name: str(document["versions"].get(name)) for name in _versions()}
        if document["format"] > FORMAT:
            raise UserError(
                f"{path} has format {document['format']} (fairfit {saved['fairfit']}), and this "
                f"fairfit {__version__} reads up to format {FORMAT}. Upgrade fairfit."
            )
        while document["format"] < FORMAT:
            document = _MIGRATIONS[document["format"]](document)
        entries = Entries(contents, tuple(trust))
        stored = StoredPredictor.model_validate(document["predictor"], context=entries)
        predictor: Predictor = restore(stored)
        expected, found = np.array(document["check_scores"]), _check_scores(predictor)
        if not np.allclose(found, expected, rtol=1e-5, atol=1e-6 * np.abs(expected).max()):
            raise ValueError("it does not give the predictions that it gave when it was saved")
    except Exception as error:  # a damaged file can trip any library in any way
        raise _refusal(path, error, saved) from error
    return predictor


def _refusal(path: str | Path, error: Exception, saved: dict[str, str]) -> UserError:
    if isinstance(error, ValidationError):  # pydantic wraps what its validators raise
        fault = error.errors()[0]
        error = fault.get("ctx", {}).get("error", ValueError(fault["msg"]))
    if isinstance(error, UserError):
        return error
    if other := [f"{name}=={was}" for name, was in saved.items() if was != _versions()[name]]:
        return UserError(
            f"{path} does not work here ({error}). It was made with {' '.join(other)}: install"
            " that."
        )
    return UserError(f"{path} is damaged or is not a fairfit model ({error}).")
