"""Which estimator classes a command may load."""

from pathlib import Path

from fairfit.config.params import load_params
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.storage import load


def load_trusted(path: Path, trust: list[str] | None) -> Predictor:
    """Those named with --trust and, for a project's own models, those in its params.yaml."""
    own = path.resolve().parent == Path("models").resolve() and Path("params.yaml").exists()
    named = load_params().train.model if own else []
    return load(path, [*named, *(trust or [])])
