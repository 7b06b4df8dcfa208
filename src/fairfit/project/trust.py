"""Which estimator classes a command may load."""

from pathlib import Path

import pandas as pd

from fairfit.config.params import load_params
from fairfit.errors import UserError, require_columns
from fairfit.predictor.predictor import Predictor
from fairfit.serving.model import Model, load

_CLEAN = Path("data/clean.parquet")


def load_trusted(path: Path, trust: list[str] | None) -> Model:
    """Open a model, trusting `trust` and, for a project's own, the classes in its params.yaml."""
    own = path.resolve().parent == Path("models").resolve() and Path("params.yaml").exists()
    named = load_params().train.model if own else []
    return load(path, [*named, *(trust or [])])


def past_rows(predictor: Predictor) -> pd.DataFrame:
    """Return the rows that this project's model has learnt from."""
    if not _CLEAN.exists():
        raise UserError(
            "--similar needs the project's rows, since a model file holds none. Run it in the"
            " project, after dvc repro or dvc pull."
        )
    table = pd.read_parquet(_CLEAN)
    require_columns([*predictor.plan.inputs, predictor.plan.target], table.columns, "--similar")
    return table
