"""Loading and saving models in a stage."""

from pathlib import Path

from fairfit.config.params import Params
from fairfit.formats.model_file import load_predictor
from fairfit.formats.model_file import save_predictor as save_model
from fairfit.predictor.predictor import Predictor
from fairfit.process import import_lightgbm_alone

__all__ = ["load_model", "save_model"]


def load_model(path: str | Path, params: Params) -> Predictor:
    """Open a model. An estimator that params.yaml names is one that the user trusts."""
    import_lightgbm_alone(params.train.model)
    return load_predictor(path, trust=params.train.model)
