"""A model as Python users hold it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Reading
from fairfit.errors import as_path, user_errors
from fairfit.formats.model_file import load_predictor, save_predictor
from fairfit.predictor.predictor import Predictions, Predictor
from fairfit.predictor.reasons import Reason, reasons_for
from fairfit.report.predictions import describe_model, describe_reason, warning_column
from fairfit.tables.cells import Cells, from_frame, with_index_columns, with_names
from fairfit.tables.conventions import Conventions
from fairfit.tables.originals import reread
from fairfit.tables.rows import Role, is_filled

_AS_THE_CELLS_SHOW = Reading()


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    predictor: Predictor

    def __repr__(self) -> str:
        return describe_model(self.predictor)

    @property
    def threshold(self) -> float:
        """The probability from which a binary classifier predicts the positive class."""
        return self.predictor.threshold

    def predict(self, frame: pd.DataFrame, *, reasons: bool = False) -> pd.DataFrame:
        """Return one row of predictions for each row of `frame`, with the same index.

        `reasons` adds the columns that pushed each prediction up and down.
        """
        return self.to_frame(self.predictions_for(frame), reasons)

    def predict_file(
        self, path: str | Path, *, reasons: bool = False, **settings: Any
    ) -> pd.DataFrame:
        """Return what `fairfit predict` writes. `settings` are those of `read_table`."""
        from fairfit.serving.batches import FilePredictions  # late, since that imports this

        reading = checked(Reading, settings, "predict_file")
        return pd.concat(FilePredictions(self, str(path), reading, reasons), ignore_index=True)

    def save(self, path: str | Path) -> None:
        save_predictor(self.predictor, as_path(path))

    def predictions_for(self, frame: pd.DataFrame) -> Predictions:
        with user_errors(UnicodeError, "The table holds text that is not valid Unicode"):
            cells = from_frame(with_index_columns(reread(frame, self.predictor.input_columns)))
            cells = with_names(cells, self.predictor.plan.read_columns)
            return self.predictor.predict(Cells(cells), Conventions(_AS_THE_CELLS_SHOW))

    def to_frame(self, predictions: Predictions, reasons: bool) -> pd.DataFrame:
        inputs, columns = predictions.inputs, dict(predictions.columns)
        warnings = columns["warning"] = pd.array(
            warning_column(len(inputs), predictions.warnings), "str"
        )
        if reasons:
            found = reasons_for(self.predictor, inputs)
            columns["pushed_up"] = ["; ".join(self.in_words(each.up)) for each in found]
            columns["pushed_down"] = ["; ".join(self.in_words(each.down)) for each in found]
        if empty := predictions.rows_of_role(Role.BLANK, Role.HEADER, Role.MALFORMED):
            columns = {n: _blanked(each, empty) for n, each in columns.items()} | {
                "warning": warnings
            }
        if (name := self.predictor.plan.id) and predictions.ids is not None:
            ids = predictions.ids.mask(~is_filled(predictions.ids)) if empty else predictions.ids
            columns = {name + " (id)" * (name in columns): ids.array} | columns
        return pd.DataFrame(columns, inputs.index)

    def in_words(self, reasons: list[Reason]) -> list[str]:
        return [describe_reason(each, self.predictor.task.is_classifier) for each in reasons]


def _blanked(values: Any, rows: list[int]) -> Any:
    """Return the values with none in these rows. Whole numbers and booleans stay what they are."""
    column = pd.Series(values)
    column = column.convert_dtypes() if column.dtype.kind in "ib" else column.copy()
    column.iloc[rows] = None
    return column.array


def load(path: str | Path, trust: Iterable[str] = ()) -> Model:
    """Open a model file. `trust` names other estimator classes that may be loaded."""
    return Model(load_predictor(as_path(path), [trust] if isinstance(trust, str) else trust))
