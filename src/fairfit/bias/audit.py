"""Metrics and the bias check without a project: for anybody's predictions, or a saved model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import get_args

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.bias.checking import BiasResult, check_bias
from fairfit.bias.estimates import MIN_CLUSTERS
from fairfit.bias.predictions import PredictionColumn, read_predictions
from fairfit.bias.scored import ScoredRows
from fairfit.config.documents import checked, fill, updated
from fairfit.config.params import BiasCheck, Reading
from fairfit.errors import UserError, require_columns
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.metrics.intervals import Estimate, estimates
from fairfit.metrics.metric import Response
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.hashing import row_hashes
from fairfit.preparation.identifiers import find_identifiers
from fairfit.preparation.keys import coarsest_grouping
from fairfit.preparation.plan import with_derived
from fairfit.preparation.sensitive import propose_sensitive, subgroup_labels
from fairfit.tables.cells import Cells, with_columns
from fairfit.tables.notes import Note
from fairfit.tables.reading import type_cells
from fairfit.tables.schema import Column

_MAX_UNSCORED_SHARE = 0.5


@dataclass(frozen=True)
class AuditRequest:
    target: str
    subject: Predictor | PredictionColumn
    settings: BiasCheck
    id: str | None = None

    @property
    def known_columns(self) -> Mapping[str, Column]:
        return self.subject.plan.columns if isinstance(self.subject, Predictor) else {}

    @property
    def required(self) -> list[str]:
        """The columns in which a row needs a value."""
        own = [] if isinstance(self.subject, Predictor) else [self.subject.name]
        return [self.target, *own]


def audit_request(
    target: str,
    prediction: str | None,
    predictor: Predictor | None,
    threshold: float | None,
    positive: str | None,
    id_column: str | None,
    settings: Mapping[str, object],
) -> AuditRequest:
    """Return the request, if the options go together. `settings` are those of `bias_check`."""
    if threshold is not None and not (isinstance(threshold, Real) and np.isfinite(threshold)):
        raise UserError(f"The threshold must be a number, not {threshold!r}.")
    subject: Predictor | PredictionColumn
    if prediction is not None and predictor is None:
        subject = PredictionColumn(prediction, threshold, positive)
    elif predictor and prediction is None and threshold is None and positive is None:
        subject = predictor
    else:
        raise UserError(
            "Give either `prediction` (--prediction COL), with `threshold` and `positive` if"
            " needed, or `model` (--model FILE)."
        )
    given = checked(BiasCheck, settings, "The options")
    return AuditRequest(target, subject, given, id_column)


@dataclass(frozen=True)
class Cutoff:
    column: str
    threshold: float
    positive: str


@dataclass(frozen=True)
class AuditResult:
    metrics: dict[str, Estimate]
    bias: BiasResult
    at_training: dict[str, float] | None  # a model's own test scores
    notes: list[Note]
    scored: ScoredRows
    settings: BiasCheck
    # What was decided on the way:
    proposed_sensitive: list[str]
    required: list[str]
    n_incomplete: int
    clustered_by: str | None
    cutoff: Cutoff | None
    absent_sensitive: list[str]  # that training checked, and the table lacks
    absent_weight: str | None  # the model's weight column, where the table lacks it


def run_audit(
    cells: Cells, reading: Reading, notes: list[Note], request: AuditRequest
) -> AuditResult:
    typed = type_cells(cells, reading, request.known_columns)
    return audit_table(typed.table, typed.columns, notes + typed.all_notes(), request)


def audit_table(
    whole: pd.DataFrame, columns: Mapping[str, Column], notes: list[Note], request: AuditRequest
) -> AuditResult:
    subject, settings, required = request.subject, request.settings, request.required
    if isinstance(subject, Predictor):
        require_columns(subject.plan.inputs, whole.columns, "The model")
        whole = with_derived(whole, subject.plan.derive)
    named = {"target": required[:1], "prediction": required[1:], "sensitive": settings.sensitive}
    for option, names in named.items():
        require_columns(names, whole.columns, option)
    require_columns([request.id], whole.columns, "id")
    is_named, absent = "sensitive" in settings.model_fields_set, list[str]()
    if isinstance(subject, Predictor) and subject.bias_check:
        is_named, (settings, absent) = True, _as_in_training(settings, subject.bias_check, whole)
    proposed = [] if is_named else propose_sensitive(whole, request.target)
    settings = settings.model_copy(update={"sensitive": settings.sensitive or proposed})
    if (table := whole.dropna(subset=required)).empty:
        raise UserError(f"No row has a value in {' and '.join(required)}.")

    others = [name for name in table if name not in required and not name.startswith("proba_")]
    texts = [name for name in others if name in columns and columns[name].kind == "text"]
    identifiers = list(find_identifiers(table, [name for name in others if name not in texts]))
    predictor = subject if isinstance(subject, Predictor) else None
    (key, clusters), cutoff = row_clusters(table, predictor, request.id, identifiers), None
    if isinstance(subject, Predictor):
        scored = _scored_by(subject, table, request.target, clusters)
    else:
        read = read_predictions(table, request.target, subject)
        features = [name for name in others if name not in (*texts, *identifiers)]
        scored = ScoredRows(
            table, read.outcomes, clusters, read.task, features, texts, read.response
        )
        if read.threshold is not None:
            cutoff = Cutoff(subject.name, read.threshold, read.task.classes[1])

    weight = predictor.plan.weight if predictor else None
    rank = get_args(Response).index
    known = predictor.metrics if predictor else scored.task.metrics
    metrics = [each for each in known if rank(each.response) <= rank(scored.response)]
    return AuditResult(
        estimates(metrics, scored.outcomes, clusters),
        _with_unscored(check_bias(scored, settings, predictor), whole, required),
        at_training=predictor.performance.test if predictor else None,
        notes=notes,
        scored=scored,
        settings=settings,
        proposed_sensitive=proposed,
        required=required,
        n_incomplete=len(whole) - len(table),
        clustered_by=key if key and not table[key].dropna().is_unique else None,
        cutoff=cutoff,
        absent_sensitive=absent,
        absent_weight=None if weight in table else weight,
    )


def _with_unscored(bias: BiasResult, whole: pd.DataFrame, required: list[str]) -> BiasResult:
    """A group whose labelled rows mostly lack a prediction has not been checked."""
    labelled, unscored = whole.dropna(subset=required[:1]), []
    lacks = labelled[required].isna().any(axis=1)
    for name in bias.sensitive if lacks.any() else ():
        groups = lacks.groupby(subgroup_labels(labelled[name])).agg(["sum", "mean"])
        is_lost = (groups["sum"] >= MIN_ROWS_IN_GIT) & (groups["mean"] > _MAX_UNSCORED_SHARE)
        unscored += [f"{name} is {group}" for group in groups.index[is_lost]]
    verdict = "inconclusive" if unscored and bias.verdict == "pass" else bias.verdict
    return replace(bias, verdict=verdict, unscored=unscored)


def _as_in_training(
    given: BiasCheck, stored: BiasCheck, table: pd.DataFrame
) -> tuple[BiasCheck, list[str]]:
    """Return the model's settings under the options, and its columns that the table lacks."""
    settings = fill(given, **dict(stored))
    absent = [name for name in settings.sensitive if name not in table]
    sensitive = [name for name in settings.sensitive if name in table]
    is_named = "sensitive" in given.model_fields_set
    checked_now = sensitive if is_named else table.columns
    return updated(
        settings,
        sensitive=sensitive,
        justified=[each for each in settings.justified if each.column in checked_now],
        reference=[each for each in settings.reference if each.column in sensitive],
    ), absent


def _scored_by(
    predictor: Predictor, table: pd.DataFrame, target: str, clusters: Array
) -> ScoredRows:
    plan = predictor.plan
    plan.task.require_known(table[target])
    table = with_columns(table, {plan.target: table[target]})
    return ScoredRows.by_plan(plan, table, predictor.outcomes(table), clusters)


def _model_key(predictor: Predictor | None, table: pd.DataFrame) -> str | None:
    key = predictor.plan.key if predictor else []
    return key[0] if len(key) == 1 and key[0] in table else None


def _repeated_identifier(table: pd.DataFrame, identifiers: list[str]) -> str | None:
    """Return the column that names people with several rows. One with few values does not."""
    repeated = [n for n in identifiers if 2 * MIN_CLUSTERS <= table[n].nunique() < table[n].count()]
    return coarsest_grouping(table, repeated) if repeated else None


def row_clusters(
    table: pd.DataFrame, predictor: Predictor | None, named: str | None, identifiers: list[str]
) -> tuple[str | None, Array]:
    """Return the column whose rows count as one case, if there is one, and each row's case."""
    record, rows = predictor.record if predictor else None, np.arange(len(table), dtype=np.uint64)
    key = named or (record.group if record and record.group in table else None)
    if key := key or _model_key(predictor, table) or _repeated_identifier(table, identifiers):
        return key, np.where(table[key].isna(), rows, row_hashes(table, [key]))
    if predictor and record and record.rows.tells_rows_apart:  # so equal rows are copies
        return None, row_hashes(table, predictor.plan.inputs)
    return None, rows
