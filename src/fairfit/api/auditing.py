"""`fairfit.audit`: the command `fairfit audit`, for a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairfit.api.arguments import SOURCE, column_name, plain
from fairfit.bias.audit import AuditResult, audit_request, run_audit
from fairfit.config.documents import checked
from fairfit.config.params import Reading
from fairfit.files import Json
from fairfit.report.audit import audit_document, audit_text
from fairfit.serving.model import Model, load
from fairfit.tables.cells import with_index_columns
from fairfit.tables.ingestion import frame_cells
from fairfit.tables.originals import reread


class Audit(Mapping[str, Any]):
    """It prints as the command does, and has the keys of `fairfit audit --json`."""

    def __init__(self, result: AuditResult) -> None:
        self.result, self._document = result, audit_document(result)

    def __repr__(self) -> str:
        return audit_text(self.result)

    def __getitem__(self, key: str) -> Any:
        return self._document[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._document)

    def __len__(self) -> int:
        return len(self._document)

    @property
    def verdict(self) -> str:
        return self.result.bias.verdict

    @property
    def metrics(self) -> Json:
        """Each metric's `value`, and the `low` and `high` of its 95% interval."""
        return dict(self["metrics"])

    @property
    def findings(self) -> pd.DataFrame:
        """A row for each finding, the gravest first."""
        columns = ["id", "status", "counts", "value", "low", "high", "limit", "sentence"]
        return pd.DataFrame(self["findings"], columns=columns)

    @property
    def groups(self) -> pd.DataFrame:
        """A row for each subgroup, with its metrics."""
        return pd.DataFrame(
            {
                key: value["value"] if isinstance(value, dict) else value
                for key, value in row.items()
            }
            for row in self["groups"]
        )


def audit(
    frame: pd.DataFrame,
    target: str,
    *,
    prediction: str | None = None,
    model: Model | str | Path | None = None,
    threshold: float | None = None,
    positive: Any = None,
    sensitive: Iterable[str] | None = None,
    id: str | None = None,
    tolerance: float | None = None,
    criteria: Iterable[str] | None = None,
    dates: str | None = None,
    decimal: str | None = None,
) -> Audit:
    """Score predictions against the column `target`, and check them for bias.

    `prediction` names a column of anybody's labels, scores or numbers. Or `model`, a fairfit model
    or its file, makes the predictions. The other keywords are the command's options.
    """
    if not (model is None or isinstance(model, Model)):
        model = load(model)
    settings = {"sensitive": sensitive, "tolerance": tolerance, "criteria": criteria}
    cells = with_index_columns(reread(frame, model.predictor.plan.columns if model else {}))
    if isinstance(threshold, float | np.floating) and _is_float32(cells, prediction):
        threshold = float(str(np.float32(threshold)))  # as the scores are read: 0.3, not 0.30000001
    request = audit_request(
        column_name(target, "target"),
        None if prediction is None else column_name(prediction, "prediction"),
        model.predictor if model else None,
        threshold,
        None if positive is None else str(positive),
        None if id is None else column_name(id, "id"),
        {name: plain(value, name) for name, value in settings.items()},
    )
    reading = checked(Reading, {"dates": dates, "decimal": decimal}, "fairfit.audit")
    return Audit(run_audit(frame_cells(cells, SOURCE), reading, [], request))


def _is_float32(frame: pd.DataFrame, name: object) -> bool:
    narrow = [n for n, dtype in frame.dtypes.items() if dtype.name.lower() == "float32"]
    return str(name) in narrow
