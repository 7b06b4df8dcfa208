"""Putting a predictor together around a fitted model."""

import pandas as pd

from fairfit.models.ensemble import Ensemble
from fairfit.models.ranges import Ranges
from fairfit.predictor.familiarity import learn_familiarity
from fairfit.predictor.predictor import Predictor, Record
from fairfit.preparation.plan import Plan
from fairfit.tables.profiles import as_floats, profile


def build_predictor(
    table: pd.DataFrame,
    plan: Plan,
    ensemble: Ensemble,
    threshold: float,
    ranges: Ranges | None,
    record: Record,
) -> Predictor:
    """`table` holds the rows that the ensemble was fitted on."""
    kinds = {name: plan.columns[name].kind for name in plan.inputs}
    dates = {n: table[n].dropna() for n in kinds if kinds[n] == "date"}
    return Predictor(
        plan,
        ensemble,
        threshold,
        ranges,
        learn_familiarity(table, kinds),
        {name: profile(table[name], kind) for name, kind in kinds.items()},
        {name: float(as_floats(values).max()) for name, values in dates.items() if len(values)},
        record,
    )
