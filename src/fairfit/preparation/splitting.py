"""Dividing rows into training and test."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Split
from fairfit.errors import UserError, nearest
from fairfit.preparation.plan import Plan
from fairfit.preparation.units import lottery, units_of
from fairfit.tables.profiles import as_floats
from fairfit.wording import count


class Sides(NamedTuple):
    """Row positions. A row may be on neither side, where it would join the two."""

    train: Array
    test: Array


def sides_table(sides: Sides) -> pd.DataFrame:
    rows = np.concatenate(sides)
    return pd.DataFrame({"row": rows, "test": np.arange(len(rows)) >= len(sides.train)})


def table_sides(table: pd.DataFrame) -> Sides:
    rows, held = table["row"].to_numpy(), table["test"].to_numpy()
    return Sides(rows[~held], rows[held])


def split_rows(table: pd.DataFrame, plan: Plan, split: Split) -> tuple[Sides, list[str]]:
    units, notes = units_of(table, plan, split), []
    if split.method == "stable":
        sides = stable_sides(units, split)
    elif split.method == "time":
        times = as_floats(table[split.time])
        sides = past_and_future(times, units, cut_time(times, 1 - split.test_size), split)
    elif split.method == "given":
        sides = _given(table, units, split)
    else:
        sides = _drawn(
            units, _strata(plan.truth(table), plan) if split.method == "stratified" else None, split
        )
    if neither := len(table) - len(sides.train) - len(sides.test):
        notes.append(
            f"Overlap: {count(neither)} with the key or group of a row on the other side "
            "are on neither side. Only the final model learns from them."
        )
    if len(np.unique(units[sides.train])) < 2 or not len(sides.test):
        raise UserError(
            f"The split gives {len(sides.train)} training and {len(sides.test)} test rows, from"
            f" {len(np.unique(units))} distinct keys or groups. Add rows, or change"
            " split.test_size, split.seed, split.key or split.group."
        )
    if len(np.unique(plan.truth(table)[sides.train])) < 2:
        raise UserError(
            f"{plan.target!r} is the same in all training rows. Use split.method: stratified."
        )
    return sides, notes


def stable_sides(units: Array, split: Split) -> Sides:
    held = lottery(units, split.seed) < split.test_size
    return Sides(np.flatnonzero(~held), np.flatnonzero(held))


def even_seed(units: Array, split: Split) -> int:
    """The first seed that puts about `test_size` of the rows in the test: with few units, a hash
    can put none there. No label is looked at."""
    seeds = range(split.seed, split.seed + 50)

    def miss(seed: int) -> float:
        return abs(float((lottery(units, seed) < split.test_size).mean()) - split.test_size)

    return next((seed for seed in seeds if miss(seed) <= 0.08), None) or min(seeds, key=miss)


def _strata(y: Array, plan: Plan) -> Array:
    return y if plan.classes else np.searchsorted(np.quantile(y, [0.2, 0.4, 0.6, 0.8]), y)


def _drawn(units: Array, strata: Array | None, split: Split) -> Sides:
    """scikit-learn's train_test_split, drawing whole units."""
    from sklearn.model_selection import train_test_split

    codes = pd.factorize(units)[0]
    drawn = np.arange(codes.max() + 1)
    lone, labels = drawn[:0], None
    if strata is not None:
        labels = strata[np.unique(codes, return_index=True)[1]]
        single = np.bincount(labels)[labels] < 2  # cannot be on both sides, so it is learnt from
        lone, drawn, labels = drawn[single], drawn[~single], labels[~single]
    try:
        train, test = train_test_split(
            drawn, test_size=split.test_size, random_state=split.seed, stratify=labels
        )
    except ValueError as error:
        raise UserError(
            f"The rows cannot be split by the method {split.method!r}: {error}"
        ) from None
    place = np.argsort(np.concatenate([train, lone, test]))[codes]
    rows = np.argsort(place, kind="stable")
    held = place[rows] >= len(train) + len(lone)
    return Sides(rows[~held], rows[held])


def _given(table: pd.DataFrame, units: Array, split: Split) -> Sides:
    files = table.index.get_level_values("_file")
    held = np.asarray(files == split.test_file)
    if not held.any():
        known = nearest(str(split.test_file), files.unique())
        raise UserError(f"split.test_file: ingest.source has no file {split.test_file!r}. {known}")
    # The test file is the user's and stays whole, so it is the training side that gives way.
    return Sides(np.flatnonzero(~np.isin(units, units[held])), np.flatnonzero(held))


def cut_time(times: Array, past_share: float) -> float:
    """The time at which the future starts. Rows of one time are never parted."""
    distinct, sizes = np.unique(times, return_counts=True)
    before = (np.cumsum(sizes) - sizes)[1:] / len(times)
    return float(distinct[1 + np.abs(before - past_share).argmin()] if len(before) else distinct[0])


def past_and_future(times: Array, units: Array, cut: float, split: Split) -> Sides:
    """A unit with rows on both sides of the cut keeps those of one side, drawn by lot."""
    future = times >= cut
    straddles = np.isin(units, np.intersect1d(units[future], units[~future]))
    held = lottery(units, split.seed + int(abs(cut)) % 2**31) < split.test_size
    order = np.argsort(times, kind="stable")
    kept = (~straddles | (future == held))[order]
    return Sides(order[kept & ~future[order]], order[kept & future[order]])
