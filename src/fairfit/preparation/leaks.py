"""The screen for columns that give the answer away. A merely strong column passes it."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.errors import some
from fairfit.tables.profiles import as_floats
from fairfit.tables.schema import Kind

_MISLABELLED = 0.02  # of the errors of a blind guess; the best honest columns we know leave 0.03
_UNEXPLAINED = 0.002  # of the variance of the target's ranks
_FEW_VALUES = 20
_LEAST_ROWS = 10
_MOST_PARTS = 8


def find_leaks(
    table: pd.DataFrame, kinds: Mapping[str, Kind], y: Array, classes: list[str]
) -> dict[str, str]:
    """Each leaking column with the reason. `table` holds each distinct row once."""
    leaks = {}
    ranks = pd.Series(y).rank().to_numpy()
    for name, kind in kinds.items():
        values = table[name]
        x = _codes(values) if kind in ("category", "text") else as_floats(values)
        reason = _blank_gives_away(x, kind, y, classes)
        if not reason and kind != "text":
            ordered = kind != "category" and values.nunique() > _FEW_VALUES
            exact = (
                _determines_class(x, ordered, y) if classes else _determines_rank(x, ordered, ranks)
            )
            if exact and (classes or not ordered or not _only_trend_together(x, y)):
                reason = "it is a copy of the target, or determines it almost exactly"
            elif not classes and _is_bands_of(x, y):
                reason = "it is the target cut into bands"
        if reason:
            leaks[name] = f"a leak: {reason}"
    if not classes:
        numeric = [name for name, kind in kinds.items() if kind == "number" and name not in leaks]
        leaks |= _arithmetic_leaks(table[numeric].head(5000), y[:5000])
    return leaks


def _codes(values: pd.Series) -> Array:
    codes = pd.factorize(values.array)[0]
    return np.where(codes < 0, np.nan, codes)


def _blank_gives_away(x: Array, kind: Kind, y: Array, classes: list[str]) -> str | None:
    blank = np.isnan(x)
    patterns = {"blank": blank}
    # A zero in a yes-or-no column is just its "no".
    if kind == "number" and len(np.unique(x[~blank][:5000])) > 2:
        patterns |= {"zero": x == 0, "blank or zero": blank | (x == 0)}
    labels = y if classes else (y == 0).astype(int)
    names = [repr(label) for label in classes] or ["not zero", "zero"]
    sizes = np.bincount(labels, minlength=len(names))
    smaller = np.minimum(sizes, len(y) - sizes)
    for pattern, marked in patterns.items():
        both = np.bincount(labels[marked], minlength=len(names))
        wrong = marked.sum() + sizes - 2 * both
        errors = np.where(
            smaller >= _LEAST_ROWS, ratio(np.minimum(wrong, len(y) - wrong), smaller), 1
        )
        # Errors count half where the pattern has no exception in one direction.
        errors[(both == 0) | (both == sizes) | (both == marked.sum())] /= 2
        if errors.min() <= 0.05:
            return f"its being {pattern} tells whether the target is {names[errors.argmin()]}"
    return None


def _neighbours(x: Array) -> Array:
    """For each row, a row with a next-nearest value. Not an equal one, which may be its twin."""
    distinct, first, inverse = np.unique(x, return_index=True, return_inverse=True)
    gaps = np.nan_to_num(np.diff(distinct), nan=np.inf)
    upward = np.append(gaps, np.inf) < np.append(np.inf, gaps)
    nearest = np.clip(np.arange(len(distinct)) + np.where(upward, 1, -1), 0, len(distinct) - 1)
    found: Array = first[nearest][inverse]
    return found


def _determines_class(x: Array, ordered: bool, y: Array) -> bool:
    blind_errors = len(y) - np.bincount(y).max()
    present = ~np.isnan(x)
    counts = pd.DataFrame({"x": x, "y": y}).value_counts(dropna=False)
    best = counts[~counts.index.get_level_values("x").duplicated()].sort_index()
    if ordered:
        # Along the number, the class should change no more often than there are classes.
        along = best.index.get_level_values("y")[best.index.get_level_values("x").notna()]
        strays = max((np.diff(along) != 0).sum() - (len(np.unique(y)) - 1), 0) / 2
        errors = len(y) - best.sum() + strays * present.sum() / len(along)
    else:
        errors = len(y) - best[best > 1].sum()  # a value seen once proves nothing
    # Blank cells hide the label in some rows, and do not make a copy of it honest.
    if errors > _MISLABELLED * blind_errors and 0.2 < present.mean() < 1:
        return _determines_class(x[present], ordered, y[present])
    return bool(blind_errors >= _LEAST_ROWS and errors <= _MISLABELLED * blind_errors)


def _determines_rank(x: Array, ordered: bool, ranks: Array) -> bool:
    present = ~np.isnan(x)
    if present.sum() < max(_LEAST_ROWS, 0.2 * len(x)):
        return False
    x, ranks = x[present], ranks[present]
    if ranks.var() == 0:
        return False
    if ordered:
        monotone = np.corrcoef(pd.Series(x).rank(), pd.Series(ranks).rank())[0, 1] ** 2
        unexplained = np.mean((ranks - ranks[_neighbours(x)]) ** 2) / 2
        return bool(min(1 - monotone, unexplained / ranks.var()) <= _UNEXPLAINED)
    groups = pd.Series(ranks).groupby(x)
    spare = len(x) - groups.ngroups
    within = ((ranks - groups.transform("mean")) ** 2).sum()
    return bool(
        spare >= max(_LEAST_ROWS, len(x) / 4) and within / spare <= _UNEXPLAINED * ranks.var()
    )


def _only_trend_together(x: Array, y: Array) -> bool:
    """Any two series that grow over the years agree in rank. A copy agrees in each step too."""
    steps = pd.DataFrame({"x": x, "y": y}).dropna().diff().dropna()
    trending = abs(pd.Series(y).rank().corr(pd.Series(range(len(y))))) > 0.95
    sorted_by_target = (steps["y"] >= 0).all() or (steps["y"] <= 0).all()
    agreement = (np.sign(steps["x"]) * np.sign(steps["y"]))[steps["y"] != 0].mean()
    return bool(trending and not sorted_by_target and abs(agreement) < 0.98)


def _is_bands_of(x: Array, y: Array) -> bool:
    """Each value covers its own stretch of the target, with no gap between. A cause leaves gaps."""
    present = ~np.isnan(x)
    order = np.argsort(y[present], kind="stable")
    x, y = x[present][order], y[present][order]
    cuts = np.flatnonzero(np.diff(x)) + 1
    if not 0 < len(cuts) < min(50, len(np.unique(x))) or (y[cuts] == y[cuts - 1]).any():
        return False
    bands = np.split(y, cuts)
    seams = [
        above[2] - below[-3] <= min(np.ptp(below), np.ptp(above)) / 4 > 0
        for below, above in pairwise(bands)
        if min(len(below), len(above)) >= _LEAST_ROWS
    ]
    return bool(seams) and sum(seams) > len(seams) / 2


def _arithmetic_leaks(table: pd.DataFrame, y: Array) -> dict[str, str]:
    if table.shape[1] < 2 or len(y) < 2 * _LEAST_ROWS or len(np.unique(y)) < _LEAST_ROWS:
        return {}
    x = table.to_numpy(float, na_value=0)
    if parts := list(table.columns[_signed_sum(x, y, 0.002 * np.abs(y) + 1e-4 * y.std())]):
        return dict.fromkeys(parts, f"a leak: {some(parts, _MOST_PARTS)} add up to the target")
    positive, rows = (x > 0).mean(axis=0) > 0.9, y > 0
    rows &= (x[:, positive] > 0).all(axis=1)
    if positive.sum() < 2 or rows.sum() < 2 * _LEAST_ROWS:
        return {}
    logs = np.log(np.column_stack([x[rows][:, positive], y[rows]]))
    logs -= logs.mean(axis=0)  # any constant factor will do
    found = _signed_sum(logs[:, :-1], logs[:, -1], np.full(len(logs), 0.015 * logs[:, -1].std()))
    factors = list(table.columns[positive][found])
    if not factors:
        return {}
    # In price = area * price per area, the computed column has the longest decimals.
    computed = max(factors, key=lambda name: _decimals(table[name]))
    return {computed: f"a leak: the target is a product or ratio of {some(factors, _MOST_PARTS)}"}


def _decimals(values: pd.Series) -> tuple[int, int]:
    some_values = values.dropna().head(200)
    places = sum(len(f"{value:.7g}".partition(".")[2]) for value in some_values)
    return places, some_values.nunique()


def _signed_sum(x: Array, y: Array, slack: Array) -> list[int]:
    """The few columns that give `y`, added or subtracted, in nine rows of ten. Found greedily."""
    scale = np.abs(y) + np.median(np.abs(y)) + 1e-12  # so that one huge row does not decide
    a, b = x / scale[:, None], y / scale
    remaining, chosen = a.copy(), []
    least = 1e-12 * (a**2).sum(axis=0)
    for _ in range(min(2 * _MOST_PARTS, x.shape[1], len(y) // 4)):
        norms = (remaining**2).sum(axis=0)
        gains = np.where(norms > least, ratio((b @ remaining) ** 2, norms, 0), 0)
        if not gains.any():
            break
        chosen.append(int(gains.argmax()))
        direction = remaining[:, chosen[-1]] / np.sqrt(norms[chosen[-1]])
        remaining -= np.outer(direction, direction @ remaining)
        misfit = np.abs(b - a[:, chosen] @ np.linalg.lstsq(a[:, chosen], b)[0])
        sound = misfit <= np.quantile(misfit, 0.9)
        signs = np.linalg.lstsq(a[sound][:, chosen], b[sound])[0].round()
        exact = np.abs(x[:, chosen] @ signs - y) <= slack
        parts = [column for column, sign in zip(chosen, signs, strict=True) if sign]
        if (
            np.abs(signs).max() == 1
            and 1 < len(parts) <= _MOST_PARTS
            and exact[y != 0].mean() >= 0.9
        ):
            return sorted(parts)
    return []
