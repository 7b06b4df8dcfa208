"""The model file: a zip of JSON, arrays and estimators, none of which is code."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from fairfit import __version__
from fairfit.errors import UserError
from fairfit.files import save_bytes
from fairfit.models.archives import unzipped, zipped
from fairfit.models.stored import Entries
from fairfit.predictor.predictor import Predictor

FORMAT = 1
_LIBRARIES = ["lightgbm", "numpy", "pandas", "scikit-learn", "scipy", "skops"]
_CHECK_ROWS = 8


@cache
def _adapter() -> TypeAdapter[Predictor]:
    return TypeAdapter(Predictor)


def _versions() -> dict[str, str]:
    return {"fairfit": __version__} | {name: version(name) for name in _LIBRARIES}


def _answers(predictor: Predictor) -> Any:
    return predictor.scores(predictor.typical(_CHECK_ROWS))


def save(predictor: Predictor, path: str | Path) -> None:
    entries = Entries()
    document = {
        "format": FORMAT,
        "versions": _versions(),
        "may_hold_training_rows": predictor.ensemble.recipe.may_hold_rows,
        "answers_for_made_up_rows": _answers(predictor).tolist(),
        "predictor": _adapter().dump_python(predictor, mode="json", context=entries),
    }
    save_bytes(zipped({"model.json": json.dumps(document).encode(), **entries.contents}), path)


def load(path: str | Path, trust: Iterable[str] = ()) -> Predictor:
    """Open a model file. `trust` names other estimator classes that may be loaded."""
    if not Path(path).is_file():
        raise UserError(
            f"There is no model at {path}. Make it with dvc repro, or name one with --model."
        )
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
        predictor = _adapter().validate_python(
            document["predictor"], context=Entries(contents, tuple(trust))
        )
        expected, found = np.array(document["answers_for_made_up_rows"]), _answers(predictor)
        if not np.allclose(found, expected, rtol=1e-5, atol=1e-6 * np.abs(expected).max()):
            raise ValueError("it does not give the predictions that it gave when it was saved")
    except Exception as error:  # a damaged file can trip any library in any way
        raise _refusal(path, error, saved) from error
    return predictor


def _refusal(path: str | Path, error: Exception, saved: dict[str, str]) -> UserError:
    if hasattr(error, "errors"):  # pydantic wraps what its validators raise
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
