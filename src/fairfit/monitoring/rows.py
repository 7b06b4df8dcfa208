"""How new rows stand to those of training: filtered alike, later in time, or the same ones."""

from contextlib import suppress

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.errors import UserError
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.expressions import Expression
from fairfit.preparation.plan import with_derived
from fairfit.preparation.times import date_column
from fairfit.tables.profiles import as_floats, kind_of


def as_in_training(predictor: Predictor, table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that training would have used. Its scores say nothing of the others."""
    plan, record = predictor.plan, predictor.record
    for name in (plan.weight, plan.exposure):
        table = table[table[name] > 0] if name in table else table
    if not (record and record.filter):
        return table
    setting = f"The model was trained on rows where {record.filter}"
    passes = Expression(record.filter, setting).evaluate(with_derived(table, record.derive))
    return table[passes.fillna(table[plan.target].isna()).to_numpy(bool)]


def times_of(predictor: Predictor, table: pd.DataFrame, name: str | None) -> pd.Series | None:
    trained = predictor.record.time if predictor.record else None
    if not name and predictor.record and trained and trained not in table:
        with suppress(UserError):  # the table may lack the columns
            derived = with_derived(table, predictor.record.derive)
            return Expression(trained, "split.time").evaluate(derived).rename(trained)
    # Of a date of signing up and one of the event, the event's is later.
    dates = [each for each in table if date_column(table[[each]])]
    is_usable = trained in table and kind_of(table[trained]) in ("date", "number")
    first = trained if is_usable else next(iter(dates), None)
    if (
        not name
        and first
        and are_before_training_ended(predictor, table[first], len(table)).mean() > 1 / 2
    ):
        first = max(dates, key=lambda each: table[each].median(), default=first)
    name = name or first
    return table[name] if name else None


def are_before_training_ended(predictor: Predictor, times: pd.Series | None, n_rows: int) -> Array:
    record = predictor.record
    if times is None or not record or times.name != record.time or record.last_time is None:
        return np.zeros(n_rows, bool)
    return as_floats(times) <= record.last_time


def were_trained_on(predictor: Predictor, table: pd.DataFrame) -> bool:
    plan = predictor.plan
    rows = table.dropna(subset=plan.target)
    if not predictor.record or rows.empty:
        return False
    return predictor.record.rows.seen_share(plan.hashes(rows)) > 0
