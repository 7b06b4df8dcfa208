"""Opening a model for a command: in a project, only the one that dvc.lock names."""

from contextlib import chdir
from pathlib import Path

import pandas as pd

from fairfit.config.params import load_params
from fairfit.errors import UserError, require_columns, some
from fairfit.files import file_md5
from fairfit.predictor.predictor import Predictor
from fairfit.process import import_lightgbm_alone
from fairfit.project.locks import Lock
from fairfit.project.staleness import stale_reasons
from fairfit.serving.model import Model, load
from fairfit.terminal import say

_CLEAN = Path("data/clean.parquet")
_MADE_BY_STAGES = ("models/model.fairfit", "models/final.fairfit")


def load_trusted(path: Path, trust: list[str] | None) -> Model:
    """Open a model, trusting `trust` and, for a project's own, the classes in its params.yaml."""
    # The file itself may be a link into DVC's cache.
    is_own = path.parent.resolve() == Path("models").resolve() and Path("params.yaml").exists()
    project = (folder := path.parent.resolve()).parent
    is_output = f"{folder.name}/{path.name}" in _MADE_BY_STAGES and path.is_file()
    if is_output and all((project / name).exists() for name in ("dvc.yaml", "params.yaml")):
        with chdir(project):
            _require_current(Path(folder.name, path.name))
    trusted = [*(load_params().train.model if is_own else []), *(trust or [])]
    import_lightgbm_alone(trusted)
    return load(path, trusted)


def _require_current(path: Path) -> None:
    if file_md5(path) != Lock.read().md5(path.as_posix()):
        raise UserError(
            f"{path} is not the model that dvc.lock names, so it is another revision's. Run"
            " dvc checkout (or dvc pull) for this revision's model, or dvc repro to make it."
        )
    if stale := stale_reasons():
        say(
            f"Note: this model is from an earlier run. Since then, {some(stale, 3)}. Run dvc repro"
            " for a current one.",
            aside=True,
        )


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
