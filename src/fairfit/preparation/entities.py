"""What a column that looks like an identifier really is, judged by the target."""

from typing import Literal

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.preparation import unexplained
from fairfit.preparation.identifiers import (
    MIN_ENTITIES,
    holds_whole_numbers,
    is_serial,
    may_identify_entities,
    named_as_id,
)
from fairfit.preparation.near_copies import stable_columns
from fairfit.tables.labels import name_words
from fairfit.tables.profiles import kind_of

_MIN_ROWS_PER_ENTITY = 10  # on average. With fewer, new rows will mostly be of new entities.
_LATE_SHARE, _MIN_KNOWN_SHARE = 0.25, 0.5  # in a forecast, that can be seen in the latest rows
_MIN_F_MARGIN = 4  # standard errors by which entities must differ more than chance makes them
_MIN_ENTITY_EFFECT = 0.02  # of the target's variance
_MAX_ONE_LABEL_LEFT = 0.01  # unexplained, where an entity has one label to memorise
_MAX_SMOOTH_LEFT = 0.8  # unexplained by rows with a near value
_MIN_OWN_SHARE = 0.8  # of that, left by rows with an equal value, where those are no more alike
_MAX_ORDER_CORRELATION = 0.5  # of a measurement with the order of the rows
_MAX_ENTITY_LEFT = 0.7  # unexplained by another row of the same entity
_MIN_REPEAT_SHARE = 0.2
_MIN_LOCAL_GAIN = 0.1  # that neighbours explain, beyond a steady rise or fall


def use_of(
    values: pd.Series, targets: Array, times: Array | None
) -> Literal["measurement", "entity"] | None:
    """Return how a column that is named as an id can serve as a feature, if it can.

    `times` are given for a forecast.
    """
    present = values.notna().to_numpy()
    values, targets = values[present], targets[present]
    is_whole = holds_whole_numbers(values)
    if len(values) < MIN_ENTITIES or not (is_whole or kind_of(values) == "category"):
        return None
    x = unexplained.as_numbers(values)
    if is_whole and _is_measurement(values, x, targets):
        return "measurement"
    n_entities = values.nunique()
    has_many_rows = len(x) >= _MIN_ROWS_PER_ENTITY * n_entities
    is_panel = times is not None and _come_back(x, times[present])
    if n_entities < MIN_ENTITIES or not (has_many_rows or is_panel):
        return None
    means = pd.DataFrame(targets).groupby(x).transform("mean").to_numpy()
    left = unexplained.share_left(targets, means) * (len(x) - 1) / (len(x) - n_entities)
    by_chance = np.sqrt(2 * n_entities / len(x) / (len(x) - n_entities))
    has_signal = 1 - left > max(_MIN_F_MARGIN * by_chance, _MIN_ENTITY_EFFECT)
    return "entity" if has_signal and left > _MAX_ONE_LABEL_LEFT else None


def _come_back(entities: Array, times: Array) -> bool:
    """Return whether the latest rows are mostly of entities that earlier rows had."""
    is_late = pd.Series(times).rank(pct=True, method="max").to_numpy() > 1 - _LATE_SHARE
    is_known = np.isin(entities[is_late], entities[~is_late])
    return bool(is_known.sum() > _MIN_KNOWN_SHARE * len(is_known))


def _is_measurement(values: pd.Series, x: Array, targets: Array) -> bool:
    """Return whether near values have like targets, and equal ones no more so."""
    if len(np.unique(x)) < MIN_ENTITIES:
        return False
    near = unexplained.by_neighbour(x, targets)
    in_order = abs(np.corrcoef(x, np.arange(len(x)))[0, 1]) > _MAX_ORDER_CORRELATION
    if near > _MAX_SMOOTH_LEFT or in_order or is_serial(values):
        return False
    order = np.argsort(x, kind="stable")
    repeats = np.flatnonzero(np.diff(x[order]) == 0)
    if len(repeats) < _MIN_REPEAT_SHARE * len(x):
        return not named_as_id(name_words(str(values.name))[-1])  # as in `id_verified_days`
    equal = unexplained.between(targets[order[repeats]], targets[order[repeats + 1]])
    return equal >= _MIN_OWN_SHARE * near


def numbers_batches(values: pd.Series, targets: Array) -> bool:
    """Return whether runs of a serial number share a target, which a model would memorise."""
    if values.hasnans or not is_serial(values):
        return False
    x = unexplained.as_numbers(values)
    return unexplained.by_rank(x, targets) - unexplained.by_neighbour(x, targets) > max(
        _MIN_LOCAL_GAIN, _MIN_F_MARGIN / np.sqrt(len(x))
    )


def entity_columns(table: pd.DataFrame, main: list[str], targets: Array) -> list[str]:
    """Return the columns by which a model could know an entity again: one of the `main` ones, or
    several that repeat together, as a person's height and income do from visit to visit."""
    for name in main:
        if may_identify_entities(table[name]) or _is_nominal(table[name], targets):
            return [name]
    stable = stable_columns(table, targets, _MAX_ENTITY_LEFT)
    return stable if not set(stable).isdisjoint(main) else []


def _is_nominal(values: pd.Series, targets: Array) -> bool:
    """Return whether equal whole numbers have like targets, and neighbouring ones do not."""
    if not holds_whole_numbers(values) or values.nunique() < MIN_ENTITIES:
        return False
    x = unexplained.as_numbers(values)
    near = min(unexplained.by_neighbour(x, targets), 1)
    return near > _MAX_SMOOTH_LEFT and unexplained.by_level(x, targets) < near - _MIN_LOCAL_GAIN
