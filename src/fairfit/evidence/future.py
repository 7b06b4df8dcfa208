"""Whether a shuffled split flatters: the model, fitted on the past and scored on the future."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.config.params import Split
from fairfit.files import Json
from fairfit.metrics.intervals import Estimate, estimates
from fairfit.metrics.scores import METRICS
from fairfit.models.fitting import refit
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.splitting import Sides, cut_time, past_and_future
from fairfit.preparation.units import lottery, units_of
from fairfit.tables.labels import name_words
from fairfit.tables.profiles import as_day, as_floats

_MOST_ROWS = 60_000


def event_date(table: pd.DataFrame, split: Split) -> str | None:
    """The column that says when a row happened. A date of birth does not."""
    dates = [
        name
        for name, dtype in table.dtypes.items()
        if dtype.kind == "M"
        and not any(word in ("dob", "born") or "birth" in word for word in name_words(name))
        and table[name].notna().mean() > 0.8
        and table[name].nunique() > 1
    ]
    return split.time or next(iter(dates), None)


def score_on_future(
    predictor: Predictor, tables: list[pd.DataFrame], split: Split, metric: str, shuffled: Estimate
) -> Json | None:
    """`tables` are the training and the test rows, and `shuffled` is the test score."""
    column = event_date(tables[0], split)
    if column is None or split.method == "time":
        return None
    table = pd.concat(tables, ignore_index=True)
    large = len(table) > _MOST_ROWS
    table = table.iloc[sample_rows(len(table), _MOST_ROWS)].dropna(subset=column)
    times, units = as_floats(table[column]), units_of(table, predictor.plan, split)
    cut = cut_time(times, 1 - split.test_size)
    future = _refitted(predictor, table, units, past_and_future(times, units, cut, split), metric)
    held = lottery(units, split.seed) < split.test_size
    # Fewer rows make a worse model, so a sample is compared with a shuffle of the same sample.
    sides = Sides(np.flatnonzero(~held), np.flatnonzero(held))
    like = _refitted(predictor, table, units, sides, metric) if large else shuffled
    if future is None or like is None:
        return None
    noise = np.hypot(future.high - future.low, like.high - like.low) / 2
    return {
        "column": column,
        "from": as_day(cut) if table[column].dtype.kind == "M" else f"{cut:g}",
        "future": asdict(future),
        "shuffled": asdict(like),
        "differs": abs(future.value - like.value) > noise,
        "worse": METRICS[metric].sign * (future.value - like.value) > 0,
    }


def _refitted(
    predictor: Predictor, table: pd.DataFrame, units: Array, sides: Sides, metric: str
) -> Estimate | None:
    if min(len(sides.train), len(sides.test)) < 20:
        return None
    ensemble = refit(
        predictor.ensemble.recipe, table.iloc[sides.train], predictor.plan, units[sides.train]
    )
    outcomes = replace(predictor, ensemble=ensemble).outcomes(table.iloc[sides.test])
    return estimates(outcomes, units[sides.test]).get(metric)
