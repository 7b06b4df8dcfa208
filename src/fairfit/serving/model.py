"""A model as Python users hold it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Reading
from fairfit.errors import as_path, user_errors
from fairfit.files import file_md5
from fairfit.formats.model_file import dump_predictor, load_predictor, save_predictor
from fairfit.predictor.predictor import Predictions, Predictor
from fairfit.predictor.shapley import contributions
from fairfit.report.predictions import describe_model
from fairfit.serving.batches import FilePredictions
from fairfit.serving.output import Options, as_frame
from fairfit.tables.cells import Cells, from_frame, with_index_columns, with_names
from fairfit.tables.conventions import Conventions
from fairfit.tables.labels import column_names
from fairfit.tables.originals import reread

_AS_THE_CELLS_SHOW = Reading()


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    predictor: Predictor
    _file_md5: str | None = None

    @cached_property
    def md5(self) -> str:
        """The hash of its file, by which dvc.lock and the server name it."""
        if self._file_md5:
            return self._file_md5
        return hashlib.md5(dump_predictor(self.predictor), usedforsecurity=False).hexdigest()

    def __repr__(self) -> str:
        return describe_model(self.predictor)

    @property
    def threshold(self) -> float:
        """The probability from which a binary classifier predicts the positive class."""
        return self.predictor.threshold

    def predict(
        self, frame: pd.DataFrame, *, reasons: bool = False, partial: bool = False
    ) -> pd.DataFrame:
        """Return one row of predictions for each row of `frame`, with the same index.

        `reasons` adds what pushed each prediction up and down. With `partial`, absent columns are
        unknown.
        """
        return as_frame(self.predictor, self.predictions_for(frame, partial), Options(reasons))

    def explain(self, frame: pd.DataFrame, *, partial: bool = False) -> pd.DataFrame:
        """Return `base`, and a Shapley value for each input. Each row adds up to its prediction.

        For classes, that is the probability of the positive one, or else of the predicted one.
        """
        predictions = self.predictions_for(frame, partial)
        inputs = predictions.inputs
        base, values = contributions(self.predictor, inputs, predictions.unknown)
        names = column_names(["base", *inputs.columns])
        explained = pd.DataFrame(np.column_stack([base, values]), inputs.index, names)
        explained.iloc[predictions.empty_rows] = np.nan
        return explained

    def predict_file(
        self, path: str | Path, *, reasons: bool = False, partial: bool = False, **settings: Any
    ) -> pd.DataFrame:
        """Return what `fairfit predict` writes. `settings` are those of `read_table`."""
        reading = checked(Reading, settings, "predict_file")
        batches = FilePredictions(self.predictor, str(path), reading, Options(reasons, partial))
        return pd.concat(batches, ignore_index=True)

    def save(self, path: str | Path) -> None:
        save_predictor(self.predictor, as_path(path))

    def predictions_for(self, frame: pd.DataFrame, partial: bool = False) -> Predictions:
        with user_errors(UnicodeError, "The table holds text that is not valid Unicode"):
            cells = from_frame(with_index_columns(reread(frame, self.predictor.input_columns)))
            cells = with_names(cells, self.predictor.plan.read_columns)
            return self.predictor.predict(Cells(cells), Conventions(_AS_THE_CELLS_SHOW), partial)


def load(path: str | Path, trust: Iterable[str] = ()) -> Model:
    """Open a model file. `trust` names other estimator classes that may be loaded."""
    predictor = load_predictor(path := as_path(path), [trust] if isinstance(trust, str) else trust)
    return Model(predictor, file_md5(path))
