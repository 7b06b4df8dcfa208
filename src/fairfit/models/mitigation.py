"""Weights that take away the tie between a group and the label."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.errors import require_columns
from fairfit.preparation.identities import all_forms, count_mentions
from fairfit.preparation.plan import Plan
from fairfit.preparation.sensitive import subgroup_labels


def balancing_weights(
    table: pd.DataFrame, plan: Plan, columns: list[str], terms: list[str]
) -> Array:
    """Kamiran and Calders's reweighing: each group gets the label shares of the whole table.

    For an amount, each group gets the same total weight instead. A text column is grouped by
    how often a text mentions an identity: never, once, twice or more.
    """
    require_columns(columns, table.columns, "train.mitigate.reweight")
    if not columns:
        return np.ones(len(table))
    parts = [
        count_mentions(table[name], all_forms(terms)).clip(max=3)
        if plan.kinds.get(name) == "text"
        else subgroup_labels(table[name])
        for name in columns
    ]
    weights = pd.Series(plan.weights(table))

    def share(keys: list[Array]) -> Array:
        shares: Array = (weights.groupby(keys).transform("sum") / weights.sum()).to_numpy()
        return shares

    label = [plan.truth(table)]
    factors = (
        share(parts) * share(label) / share(parts + label) if plan.classes else 1 / share(parts)
    )
    # Capped, so that a handful of rows cannot steer the model.
    capped: Array = np.minimum(factors / np.median(factors), 10)
    return capped
