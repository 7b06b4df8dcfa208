"""How one version of a table differs from another."""

import numpy as np
import pandas as pd

from fairfit.files import Json
from fairfit.preparation.units import row_hashes, told_apart
from fairfit.tables.profiles import drifted, kind_of, profile


def data_changes(old: pd.DataFrame, new: pd.DataFrame, key: list[str]) -> Json:
    """A row is edited where its key stays and another of its cells changes."""
    shared = [name for name in new if name in old]
    keys = [
        row_hashes(table, [name for name in key if name in shared] or shared)
        for table in (old, new)
    ]
    contents = [row_hashes(table, shared) for table in (old, new)]
    before, after = map(told_apart, contents)
    only_old, only_new = ~np.isin(before, after), ~np.isin(after, before)
    gone, come = told_apart(keys[0][only_old]), told_apart(keys[1][only_new])
    edited = len(np.intersect1d(gone, come))
    alike = [
        name
        for name in shared
        if kind_of(old[name]) == kind_of(new[name]) and name not in key[:1] * (len(key) == 1)
    ]
    profiles = {name: profile(old[name], kind_of(old[name])) for name in alike}
    # The new rows are judged on their own too: a few among many old ones would hide their drift.
    views = (new, new[only_new])
    moved = [
        drifted(profiles, {name: profiles[name].tally(view[name]) for name in alike})
        for view in views
    ]
    return {
        "rows_added": len(come) - edited,
        "rows_removed": len(gone) - edited,
        "rows_edited": edited,
        "columns_added": [name for name in new if name not in old],
        "columns_removed": [name for name in old if name not in new],
        "drifted": list(moved[0] | moved[1]),
    }
