"""Which estimator classes a command may load."""

from pathlib import Path

from fairfit.config.params import load_params
from fairfit.errors import UserError
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.storage import load


def load_trusted(path: Path, trust: list[str] | None) -> Predictor:
    """Those named with --trust and, inside a project, those that its params.yaml names."""
    try:
        named = load_params().train.model
    except UserError:
        named = []
    return load(path, [*named, *(trust or [])])
