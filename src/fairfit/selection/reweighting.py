"""Sample weights that remove the association between a subgroup and the label."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.errors import require_columns
from fairfit.preparation.identities import all_forms, count_mentions
from fairfit.preparation.plan import Plan
from fairfit.preparation.sensitive import subgroup_labels

_MAX_MENTIONS = 3
_MAX_WEIGHT = 10  # times the median, so that a handful of rows cannot steer the model


def balancing_weights(
    table: pd.DataFrame, plan: Plan, columns: list[str], terms: list[str]
) -> Array:
    """Return Kamiran and Calders's reweighing: each subgroup gets the whole table's class shares.

    In regression, each subgroup gets the same total weight instead. Texts are grouped by how
    often they mention an identity.
    """
    require_columns(columns, table.columns, "train.mitigate.reweight")
    if not columns:
        return np.ones(len(table))
    subgroups = [
        count_mentions(table[name], all_forms(terms)).clip(max=_MAX_MENTIONS)
        if plan.features.get(name) == "text"
        else subgroup_labels(table[name])
        for name in columns
    ]
    weights = pd.Series(plan.sample_weight(table))

    def share(keys: list[Array]) -> Array:
        shares: Array = (weights.groupby(keys).transform("sum") / weights.sum()).to_numpy()
        return shares

    factors = 1 / share(subgroups)
    if plan.task.is_classifier:
        label = [plan.y(table)]
        factors = share(subgroups) * share(label) / share(subgroups + label)
    capped: Array = np.minimum(factors / np.median(factors), _MAX_WEIGHT)
    return capped
