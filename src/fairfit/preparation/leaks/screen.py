"""Gathering the suspects, and holding them against what the other columns can do."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.preparation import unexplained
from fairfit.preparation.exclusions import Exclusion
from fairfit.preparation.leaks import copies, formulas, honest, patterns
from fairfit.preparation.leaks.suspect import Suspect
from fairfit.tables.schema import Kind
from fairfit.tasks.task import Task

_FORMULA_ROWS = 2000
_MAX_FORMULAS = 3
# A suspect is a leak where honest predictors leave this many times as much unexplained.
_NUMBER_FACTOR = 4
_CLASS_FACTOR = 2
_CLASS_MARGIN = 0.05  # and this much more: easy classes are told apart in many honest ways
_TWIN_CORRELATION = 0.95  # Spearman's
_COPY = Exclusion("target_copy")


def find_leaks(
    table: pd.DataFrame, kinds: Mapping[str, Kind], y: Array, task: Task
) -> dict[str, Exclusion]:
    """Return an exclusion for each leak in `kinds`. `table` holds each distinct row once."""
    classes: Array = y if task.is_classifier else (y != 0).astype(int)
    labels: patterns.Outcomes = [*task.classes] if task.is_classifier else [None, ""]
    found = {name: patterns.telling_pattern(table[name], classes, labels) for name in kinds}
    leaks = {name: each for name, each in found.items() if each}
    table = table[[name for name, kind in kinds.items() if kind != "text"]]
    others = table.drop(columns=list(leaks), errors="ignore")
    # A term of a sum may be zero wherever the target is, and is needed to find the other terms.
    suspects = list(_of_classes(others, y) if task.is_classifier else _of_numbers(table, y))
    honest_share = 1.0
    if any(each.unexplained for each in suspects):
        suspected = [name for each in suspects for name in each.exclusions]
        others = others.drop(columns=suspected, errors="ignore")
        targets = unexplained.target_columns(y, task.is_classifier)
        honest_share = honest.left_by_other_columns(others, targets)
    if task.is_classifier:
        most = max(honest_share - _CLASS_MARGIN, 0) / _CLASS_FACTOR
    else:
        most = min(honest_share, honest.left_by_previous_row(y)) / _NUMBER_FACTOR
    for each in suspects:
        # A formula of all the columns there are is what the user wants learnt.
        if each.unexplained <= most and not 1 < len(each.exclusions) == len(kinds):
            leaks = each.exclusions | leaks
    return leaks | (_twins(table, leaks) if task.is_classifier else {})


def _twins(table: pd.DataFrame, leaks: Mapping[str, Exclusion]) -> dict[str, Exclusion]:
    """Return the numbers that all but repeat a leak, as a sum spent does over an income."""
    numbers = _numbers(table).iloc[sample_rows(len(table), _FORMULA_ROWS)]
    sources = [
        n for n in numbers if n in leaks and not leaks[n].columns and numbers[n].nunique() > 2
    ]
    ranks, found = numbers.rank() if sources else numbers, dict[str, Exclusion]()
    for source in sources:
        with np.errstate(invalid="ignore", divide="ignore"):
            alike = ranks.corrwith(ranks[source]).abs() >= _TWIN_CORRELATION
        found |= dict.fromkeys(ranks.columns[alike], Exclusion("derived_from_leak", [source]))
    return {name: each for name, each in found.items() if name not in leaks}


def _of_classes(table: pd.DataFrame, y: Array) -> Iterator[Suspect]:
    found = {name: copies.as_class_copy(values, y) for name, values in table.items()}
    shares = {name: share for name, share in found.items() if share is not None}
    # Several measurements that each part the classes show that the classes are easy to part.
    measured = [name for name in shares if shares[name] and copies.is_continuous(table[name])]
    if len(measured) > 1:
        shares = {name: share for name, share in shares.items() if name not in measured}
    yield from (Suspect({name: _COPY}, share) for name, share in shares.items())
    table = table.drop(columns=list(shares))
    if flags := patterns.find_flags(table, y):
        yield flags
    elif y.max() == 1:
        rows = sample_rows(len(y), _FORMULA_ROWS)
        if rule := formulas.find_threshold_rule(_numbers(table).iloc[rows], y[rows]):
            yield rule


def _of_numbers(table: pd.DataFrame, y: Array) -> Iterator[Suspect]:
    singles = []
    for name, values in table.items():
        if (share := copies.as_number_copy(values, y)) is not None:
            singles.append(Suspect({name: _COPY}, share))
        elif copies.is_binned_target(values, y):
            singles.append(Suspect({name: Exclusion("target_bins")}, 0))
    yield from singles
    rows = sample_rows(len(y), _FORMULA_ROWS)
    # A suspect that is no exact copy may be the largest term of a sum.
    exact = [name for each in singles if not each.unexplained for name in each.exclusions]
    numbers = _numbers(table.drop(columns=exact)).iloc[rows]
    for _ in range(_MAX_FORMULAS):
        if not (formula := formulas.find_formula(numbers, y[rows])):
            break
        yield formula
        numbers = numbers.drop(columns=list(formula.exclusions))


def _numbers(table: pd.DataFrame) -> pd.DataFrame:
    return table.select_dtypes(np.number)
