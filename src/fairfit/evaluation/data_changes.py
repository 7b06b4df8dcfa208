"""How one version of a table differs from another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.preparation.hashing import made_distinct, row_hashes
from fairfit.tables.profiles import drifted, kind_of, profile


@dataclass(frozen=True)
class DataChanges:
    rows_added: int
    rows_removed: int
    rows_edited: int  # whose key stayed while another cell changed
    columns_added: list[str]
    columns_removed: list[str]
    drifted: list[str]


def data_changes(old: pd.DataFrame, new: pd.DataFrame, key: list[str]) -> DataChanges | None:
    """Return the changes, or None if there are none."""
    shared = [name for name in new if name in old]
    shared_key = [name for name in key if name in shared] or shared
    before, after = (made_distinct(row_hashes(table, shared)) for table in (old, new))
    only_old, only_new = old[~np.isin(before, after)], new[~np.isin(after, before)]
    gone, come = (made_distinct(row_hashes(rows, shared_key)) for rows in (only_old, only_new))
    edited = len(np.intersect1d(gone, come))

    profiles = {
        name: profile(old[name], kind_of(old[name]))
        for name in shared
        if kind_of(old[name]) == kind_of(new[name]) and [name] != key
    }
    # The new rows are judged on their own too: a few among many old ones would hide their drift.
    moved = [
        name
        for rows in (new, only_new)
        for name in drifted(profiles, {n: each.histogram(rows[n]) for n, each in profiles.items()})
    ]
    changes = DataChanges(
        rows_added=len(come) - edited,
        rows_removed=len(gone) - edited,
        rows_edited=edited,
        columns_added=[name for name in new if name not in old],
        columns_removed=[name for name in old if name not in new],
        drifted=list(dict.fromkeys(moved)),
    )
    return changes if any(vars(changes).values()) else None
