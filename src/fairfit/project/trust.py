"""Which estimator classes a command may load."""

from pathlib import Path

from fairfit.config.params import load_params
from fairfit.serving.model import Model, load


def load_trusted(path: Path, trust: list[str] | None) -> Model:
    """Open a model, trusting `trust` and, for a project's own, the classes in its params.yaml."""
    own = path.resolve().parent == Path("models").resolve() and Path("params.yaml").exists()
    named = load_params().train.model if own else []
    return load(path, [*named, *(trust or [])])
