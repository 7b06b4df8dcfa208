"""Metrics and the bias check without a project: for anybody's predictions, or a saved model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array, all_whole
from fairfit.bias.checking import Scored, check_bias, scored_by
from fairfit.config.params import BiasCheck, Reading, Task
from fairfit.errors import UserError, require_columns, some
from fairfit.evidence.evaluation import scores_with_intervals
from fairfit.files import Json
from fairfit.metrics.decisions import outcomes_of
from fairfit.metrics.scores import Outcomes
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.groups import likely_sensitive
from fairfit.preparation.identifiers import find_identifiers
from fairfit.preparation.plan import truth_of, with_derived
from fairfit.preparation.targets import guess_task, target_classes
from fairfit.preparation.units import row_hashes
from fairfit.tables.cells import with_columns
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import as_floats, kind_of
from fairfit.tables.reading import read_typed
from fairfit.tables.schema import Column
from fairfit.wording import count

_NEED_CHANCES = {"log_loss"}
_NEED_SCORES = {"log_loss", "roc_auc", "average_precision"}


@dataclass(frozen=True)
class Predictions:
    """A column of somebody's labels, scores or amounts."""

    column: str
    threshold: float | None = None
    positive: str | None = None


def audit_source(
    source: str,
    reading: Reading,
    target: str,
    subject: Predictor | Predictions,
    settings: BiasCheck,
) -> Json:
    notes: list[str] = []
    table, columns = read_typed(
        source, reading, notes, subject.plan.columns if isinstance(subject, Predictor) else None
    )
    require_columns([target], table.columns, "--target")
    require_columns(settings.sensitive, table.columns, "--sensitive")
    if not settings.sensitive and (proposed := likely_sensitive(table, target)):
        settings = settings.model_copy(update={"sensitive": proposed})
        notes.append(f"Sensitive columns, proposed from their names: {some(proposed, 10)}.")
    if isinstance(subject, Predictor):
        return _audit_model(table, target, subject, settings, notes) | {"notes": notes}
    return _audit_predictions(table, columns, target, subject, settings, notes) | {"notes": notes}


def _audit_model(
    table: pd.DataFrame, target: str, predictor: Predictor, settings: BiasCheck, notes: list[str]
) -> Json:
    plan = predictor.plan
    require_columns(plan.inputs, table.columns, "The model")
    table = with_derived(_complete(table, [target], notes), plan.derive)
    table = with_columns(table, {plan.target: table[target]})
    if not plan.classes and kind_of(table[target]) != "number":
        raise UserError(f"The model predicts an amount, and {target!r} does not hold numbers.")
    if plan.classes and (unknown := plan.truth(table) < 0).any():
        raise UserError(
            f"{target!r} has labels that the model lacks: {some(table[target][unknown].unique())}."
        )
    scored = scored_by(predictor, table, predictor.outcomes(table), _units(table, plan.id))
    return _audit(scored, settings, set(), predictor) | {"at_training": predictor.record.test}


def _audit_predictions(
    table: pd.DataFrame,
    columns: Mapping[str, Column],
    name: str,
    predictions: Predictions,
    settings: BiasCheck,
    notes: list[str],
) -> Json:
    prediction, threshold = predictions.column, predictions.threshold
    require_columns([prediction], table.columns, "--prediction")
    table = _complete(table, [name, prediction], notes)
    task = _task_of(table[name], table[prediction], predictions.positive)
    given, target, weights = table[prediction], table[task.target], np.ones(len(table))
    classes = target_classes(target, task, {})
    if len(classes) > 2:  # a label may be predicted that no row truly has
        known = Spellings(classes)
        classes += sorted({label for label in labels_of(given) if known.find(label) is None})[:3]
    truth, absent = truth_of(target, classes), set[str]()
    answers = truth_of(given, classes)
    if not classes and threshold is not None:
        raise UserError(f"--threshold is for two classes, and {task.target!r} holds amounts.")
    if classes and threshold is None and (answers >= 0).all():
        outcomes, absent = (
            Outcomes(truth, np.eye(len(classes))[answers], answers, weights),
            _NEED_SCORES,
        )
    elif kind_of(given) != "number" or len(classes) > 2:
        raise UserError(
            f"{prediction!r} must hold {'the labels ' + some(classes) if classes else 'numbers'}."
        )
    elif classes:
        scores = as_floats(given)
        absent = set() if scores.min() >= 0 and scores.max() <= 1 else _NEED_CHANCES
        if absent and threshold is None:
            raise UserError(
                f"{prediction!r} is not a probability. Give --threshold: the least score of a yes."
            )
        cut = 0.5 if threshold is None else threshold
        outcomes = outcomes_of(truth, np.column_stack([1 - scores, scores]), weights, cut)
        notes.append(
            f"{prediction} of {cut:g} and up counts as {classes[1]!r}. --positive names the other"
            " class."
        )
    else:
        outcomes = outcomes_of(truth, as_floats(given), weights)

    others = [n for n in table if n not in (task.target, prediction) and not n.startswith("proba_")]
    texts = [n for n in others if columns[n].kind == "text"]
    identifiers = find_identifiers(table, [name for name in others if name not in texts])
    features = [name for name in others if name not in texts and name not in identifiers]
    scored = Scored(
        table, outcomes, _units(table, next(iter(identifiers), None)), classes, features, texts
    )
    return _audit(replace(scored, chances=not absent), settings, absent)


def _task_of(labels: pd.Series, given: pd.Series, positive: str | None) -> Task:
    target = str(labels.name)
    kind = guess_task(labels)
    if (
        labels.nunique() > 2
        and kind_of(labels) == kind_of(given) == "number"
        and not all_whole(given)
    ):
        kind = "regression"
    if positive is None and labels.nunique() == 2:
        # A score is for 1, true or yes, however common that is.
        known = Spellings(target_classes(labels, Task(target=target, type=kind), {}))
        positive = known.find("1") or known.find("yes")
    return Task(target=target, type=kind, positive=positive)


def _complete(table: pd.DataFrame, needed: list[str], notes: list[str]) -> pd.DataFrame:
    complete = table.dropna(subset=needed)
    if complete.empty:
        raise UserError(f"No row has a value in {' and '.join(needed)}.")
    if len(complete) < len(table):
        notes.append(
            f"Left out {count(len(table) - len(complete))} with a blank in {' or '.join(needed)}."
        )
    return complete


def _units(table: pd.DataFrame, identifier: str | None) -> Array:
    named = identifier is not None and identifier in table and not table[identifier].hasnans
    return row_hashes(table, [str(identifier)]) if named else np.arange(len(table), dtype=np.uint64)


def _audit(
    scored: Scored, settings: BiasCheck, absent: set[str], predictor: Predictor | None = None
) -> Json:
    scores = scores_with_intervals(scored.outcomes, scored.units)
    metrics = {
        name: {"value": value, "low": scores["low"][name], "high": scores["high"][name]}
        for name, value in scores["test"].items()
        if name not in absent
    }
    return check_bias(scored, settings, predictor) | {"metrics": metrics}
