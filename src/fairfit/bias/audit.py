"""Metrics and the bias check without a project: for anybody's predictions, or a saved model."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.bias.checking import Scored, check_bias, scored_by
from fairfit.bias.groups import LEAST_UNITS
from fairfit.bias.predictions import Predictions, read_outcomes
from fairfit.config.params import BiasCheck, Reading
from fairfit.errors import UserError, require_columns, some
from fairfit.evidence.evaluation import scores_with_intervals
from fairfit.files import Json
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.identifiers import find_identifiers
from fairfit.preparation.keys import coarsest_grouping
from fairfit.preparation.plan import with_derived
from fairfit.preparation.sensitive import propose_sensitive
from fairfit.preparation.units import row_hashes
from fairfit.tables.cells import with_columns
from fairfit.tables.profiles import kind_of
from fairfit.tables.reading import read_typed
from fairfit.wording import count


def audit_source(
    source: str,
    reading: Reading,
    target: str,
    subject: Predictor | Predictions,
    settings: BiasCheck,
    id_column: str | None = None,
) -> Json:
    notes: list[str] = []
    table, columns = read_typed(
        source, reading, notes, subject.plan.columns if isinstance(subject, Predictor) else None
    )
    require_columns([target], table.columns, "--target")
    require_columns(settings.sensitive, table.columns, "--sensitive")
    require_columns([id_column], table.columns, "--id")
    if not settings.sensitive and (proposed := propose_sensitive(table, target)):
        settings = settings.model_copy(update={"sensitive": proposed})
        notes.append(f"Sensitive columns, proposed from their names: {some(proposed, 10)}.")
    needed = [target] if isinstance(subject, Predictor) else [target, subject.column]
    require_columns(needed[1:], table.columns, "--prediction")
    table = _complete(table, needed, notes)
    others = [name for name in table if name not in needed and not name.startswith("proba_")]
    texts = [name for name in others if columns[name].kind == "text"]
    identifiers = list(find_identifiers(table, [name for name in others if name not in texts]))
    if isinstance(subject, Predictor):
        units = _units(table, id_column or _key_of(subject, table), identifiers, notes)
        notes.append("These scores hold only if the model was not trained on these rows.")
        return _audit_model(table, target, subject, units, settings) | {"notes": notes}
    outcomes, classes, absent = read_outcomes(table, target, subject, notes)
    units = _units(table, id_column, identifiers, notes)
    features = [name for name in others if name not in (*texts, *identifiers)]
    scored = Scored(table, outcomes, units, classes, features, texts, chances=not absent)
    return _audit(scored, settings, absent) | {"notes": notes}


def _key_of(predictor: Predictor, table: pd.DataFrame) -> str | None:
    first, *more = predictor.plan.key or [""]
    return first if first in table and not more else None


def _audit_model(
    table: pd.DataFrame, target: str, predictor: Predictor, units: Array, settings: BiasCheck
) -> Json:
    plan = predictor.plan
    require_columns(plan.inputs, table.columns, "The model")
    table = with_derived(table, plan.derive)
    table = with_columns(table, {plan.target: table[target]})
    if not plan.classes and kind_of(table[target]) != "number":
        raise UserError(f"The model predicts an amount, and {target!r} does not hold numbers.")
    if plan.classes and (unknown := plan.truth(table) < 0).any():
        raise UserError(
            f"{target!r} has labels that the model lacks: {some(table[target][unknown].unique())}."
        )
    scored = scored_by(predictor, table, predictor.outcomes(table), units)
    return _audit(scored, settings, set(), predictor) | {"at_training": predictor.record.test}


def _complete(table: pd.DataFrame, needed: list[str], notes: list[str]) -> pd.DataFrame:
    complete = table.dropna(subset=needed)
    if complete.empty:
        raise UserError(f"No row has a value in {' and '.join(needed)}.")
    if len(complete) < len(table):
        notes.append(
            f"Left out {count(len(table) - len(complete))} with a blank in {' or '.join(needed)}."
        )
    return complete


def _units(table: pd.DataFrame, named: str | None, ids: list[str], notes: list[str]) -> Array:
    """Rows of one person are one case. Unasked, a column with a few values does not count."""
    found = [name for name in ids if 2 * LEAST_UNITS <= table[name].nunique() < table[name].count()]
    rows = np.arange(len(table), dtype=np.uint64)
    if not (named or found):
        return rows
    name = named or coarsest_grouping(table, found)
    if not table[name].dropna().is_unique:
        notes.append(f"Rows with the same {name} count as one case. --id names another column.")
    return np.where(table[name].isna(), rows, row_hashes(table, [name]))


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
