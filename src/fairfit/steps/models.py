"""Loading and saving models in a stage."""

from pathlib import Path

from fairfit.config.params import Params
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.storage import load
from fairfit.predictor.storage import save as save_model

__all__ = ["load_model", "save_model"]


def load_model(path: str | Path, params: Params) -> Predictor:
    """An estimator that params.yaml names is one that the user trusts."""
    return load(path, trust=params.train.model)
