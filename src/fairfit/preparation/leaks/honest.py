"""How well the target can be predicted without the suspect columns."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.preparation import unexplained
from fairfit.preparation.leaks.copies import is_sorted
from fairfit.tables.profiles import kind_of

_ROWS = 3000
_FOLDS = 3
_ROUNDS = 40
_MAX_TARGET_COLUMNS = 5
_PARAMS = {
    "learning_rate": 0.15,
    "num_leaves": 12,
    "min_data_in_leaf": 4,
    "min_data_in_bin": 1,
    "min_data_per_group": 4,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


def left_by_other_columns(table: pd.DataFrame, targets: Array) -> float:
    """Return the share that boosted trees leave unexplained, out of fold."""
    rows = sample_rows(len(table), _ROWS)
    table, targets = table.iloc[rows], targets[rows, :_MAX_TARGET_COLUMNS]
    if table.empty:
        return 1
    import lightgbm  # late: most tables have no suspect

    x = np.column_stack([unexplained.as_numbers(values) for _, values in table.items()])
    categorical = [i for i, name in enumerate(table) if kind_of(table[name]) == "category"]
    folds, predicted = np.random.default_rng(0).permutation(len(x)) % _FOLDS, targets.copy()
    for is_test in (folds == fold for fold in range(_FOLDS)):
        for index, y in enumerate(targets.T):
            data = lightgbm.Dataset(x[~is_test], y[~is_test], categorical_feature=categorical)
            predicted[is_test, index] = lightgbm.train(_PARAMS, data, _ROUNDS).predict(x[is_test])
    return min(unexplained.share_left(targets, predicted), 1)


def left_by_previous_row(y: Array) -> float:
    """In a series, the last value is an honest predictor, and so is a column that holds it."""
    y = y[np.append(True, np.diff(y) != 0)]  # runs of one value are groups, and no series
    return 1 if is_sorted(y) else unexplained.between(y[1:], y[:-1])
