"""Columns that are filled in after the outcome, and only for one outcome."""

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.preparation import unexplained
from fairfit.preparation.exclusions import Exclusion, Pattern
from fairfit.preparation.leaks.suspect import MIN_ROWS, Suspect
from fairfit.tables.labels import by_value, fold
from fairfit.tables.numbers import MISSING
from fairfit.tables.profiles import kind_of

_MAX_PATTERN_ERROR = 0.05  # relative to the size of the class, or of the rest if that is smaller
_MAX_EXCEPTIONS = 0.02  # of the filled cells, over the share that chance would put in other classes
_MIN_COVERAGE = 0.1  # of the class
_MIN_ZERO_COVERAGE = 0.4  # higher, since a large honest amount may well settle the outcome
_MAX_CHANCE = 1e-9  # that so many filled cells fall in one class
_MAX_FLAG_CHANCE = 1e-3  # for each of several, which are then judged together
_MAX_FLAGS_LEFT = 0.3  # unexplained by flags that each mean one class
_MAX_LEVELS = 200  # to look for words such as "none"

Outcomes = list[str | None]  # each class, or None for a target of zero


def telling_pattern(values: pd.Series, y: Array, labels: Outcomes) -> Exclusion | None:
    """Return the exclusion of a column whose blanks or zeros reveal a class of `y`."""
    sizes = np.bincount(y, minlength=len(labels))
    minority = np.minimum(sizes, len(y) - sizes)
    masks = {pattern: mask for pattern, mask in _empty_cells(values).items() if mask.any()}
    for pattern, mask in masks.items():
        overlap = np.bincount(y[mask], minlength=len(labels))
        wrong = mask.sum() + sizes - 2 * overlap
        errors = np.where(
            minority >= MIN_ROWS, ratio(np.minimum(wrong, len(y) - wrong), minority), 1
        )
        # Errors count half where the pattern has no exception in one direction.
        errors[(overlap == 0) | (overlap == sizes) | (overlap == mask.sum())] /= 2
        if errors.min() <= _MAX_PATTERN_ERROR:
            return Exclusion("telling_pattern", pattern=pattern, label=labels[errors.argmin()])
    for pattern, mask in masks.items():
        coverage = _MIN_COVERAGE if pattern == "blank" else _MIN_ZERO_COVERAGE
        index = _only_class(~mask, y, _MAX_CHANCE)
        if index is not None and (~mask).sum() >= max(MIN_ROWS, coverage * sizes[index]):
            return Exclusion("one_outcome", label=labels[index])
    return None


def _empty_cells(values: pd.Series) -> dict[Pattern, Array]:
    blank, n_values = np.asarray(values.isna()), values.nunique()
    if kind_of(values) == "category" and 2 < n_values <= _MAX_LEVELS:
        return {"blank": by_value(values, lambda cell: fold(str(cell)) in MISSING, True, bool)}
    is_amount = kind_of(values) == "number" and n_values > 2  # of two, zero is an ordinary value
    if is_amount and (zero := np.asarray(values == 0)).any():
        return {"blank": blank, "zero": zero, "blank or zero": blank | zero}
    return {"blank": blank}


def _only_class(rows: Array, y: Array, max_chance: float) -> int | None:
    """Return the class that all but a few of these rows have, beyond chance."""
    if not (n_rows := int(rows.sum())):
        return None
    index = int(np.bincount(y[rows]).argmax())
    share, n_others = (y == index).mean(), (y[rows] != index).sum()
    is_pure = n_others <= _MAX_EXCEPTIONS * n_rows * (1 - share)
    return index if is_pure and share ** (n_rows - n_others) <= max_chance else None


def find_flags(table: pd.DataFrame, y: Array) -> Suspect | None:
    """Return columns of which any one, where it is set, means the same class, as causes of failure
    do, if together they all but give that class."""
    by_class: dict[int, dict[str, Array]] = {}
    for name, values in table.items():
        codes = values.factorize(use_na_sentinel=False)[0]
        is_set = codes != np.bincount(codes).argmax()
        if (index := _only_class(is_set, y, _MAX_FLAG_CHANCE)) is not None:
            by_class.setdefault(index, {})[name] = is_set
    for index, flags in by_class.items():
        targets = np.asarray(y == index, float)[:, None]
        share = unexplained.by_level(np.any(list(flags.values()), axis=0), targets)
        if len(flags) > 1 and share <= _MAX_FLAGS_LEFT and targets.mean() <= 0.5:
            return Suspect(dict.fromkeys(flags, Exclusion("target_rule", list(flags))), share)
    return None
