"""Groups: the rows that must share a side of the split, a fold and a bootstrap draw."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Split
from fairfit.preparation.hashing import combine, made_distinct, row_hashes
from fairfit.preparation.near_copies import first_linked, firsts
from fairfit.preparation.plan import Plan
from fairfit.tables.cells import with_columns

# The column in which `clean` gives a row another group than that of its key, and other rows 0:
# a near-copy has that of its original, and a row from before a change of columns its earlier one.
LINKED = "_group"


def row_groups(table: pd.DataFrame, plan: Plan, split: Split) -> Array:
    """Return a hash for each row, shared by the rows of one group."""
    groups = row_hashes(table, plan.key)
    if split.duplicates == "apart":
        groups = case_hashes(table, groups, plan)
    elif len(plan.key) == 1 and (no_key := table[plan.key[0]].isna().to_numpy()).any():
        # Rows with no identifier are not all one case.
        groups[no_key] = row_hashes(
            table[no_key], [name for name in plan.blank_key if name in table]
        )
    if split.group:
        groups = np.where(table[split.group].isna(), groups, row_hashes(table, [split.group]))
    if LINKED in table:
        groups = np.where(table[LINKED] == 0, groups, table[LINKED].to_numpy().view(np.uint64))
    return groups


def with_near_copies_linked(
    table: pd.DataFrame, originals: Array, plan: Plan, split: Split
) -> pd.DataFrame:
    groups, rows = row_groups(table, plan, split), np.arange(len(table))
    ends = np.hstack([[rows, firsts(groups)], [rows, firsts(originals)]])
    linked = groups[first_linked(ends, len(table))]
    return with_columns(table, {LINKED: np.where(linked == groups, 0, linked.view(np.int64))})


def with_earlier_groups(
    table: pd.DataFrame, earlier: pd.DataFrame, plan: Plan, split: Split
) -> pd.DataFrame:
    """`earlier` has the group that a row had, by the hash of its case or else of today's group."""
    groups, known = row_groups(table, plan, split), pd.Index(earlier["hash"])
    by_case, by_group = (
        known.get_indexer(each) for each in (case_hashes(table, groups, plan), groups)
    )
    found = np.where(by_case < 0, by_group, by_case)
    linked = np.append(earlier["group"].to_numpy().view(np.int64), 0)[found]
    return with_columns(table, {LINKED: np.where(found < 0, table.get(LINKED, 0), linked)})


def case_hashes(table: pd.DataFrame, groups: Array, plan: Plan) -> Array:
    """Return a hash for each row, which tells apart those of one group."""
    return made_distinct(combine(groups, row_hashes(table, [plan.target])))
