"""Groups: the rows that must share a side of the split, a fold and a bootstrap draw."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Split
from fairfit.preparation.hashing import combine, made_distinct, row_hashes
from fairfit.preparation.plan import Plan


def row_groups(table: pd.DataFrame, plan: Plan, split: Split) -> Array:
    """Return a hash for each row, shared by the rows of one group."""
    groups = row_hashes(table, plan.key)
    if split.duplicates == "apart":
        groups = made_distinct(combine(groups, row_hashes(table, [plan.target])))
    elif len(plan.key) == 1 and (no_key := table[plan.key[0]].isna().to_numpy()).any():
        # Rows with no identifier are not all one case.
        groups[no_key] = row_hashes(table[no_key], [name for name in plan.inputs if name in table])
    if split.group:
        groups = np.where(table[split.group].isna(), groups, row_hashes(table, [split.group]))
    return groups
