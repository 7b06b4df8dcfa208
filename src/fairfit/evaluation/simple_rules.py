"""The best forecast that takes no model: the last value, or a recent mean by season or category."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array, all_whole
from fairfit.metrics.intervals import Verdict
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.metrics.thresholds import DEFAULT_THRESHOLD
from fairfit.preparation.plan import Plan
from fairfit.preparation.splitting import time_cutoff
from fairfit.tables.profiles import as_floats, kind_of

_WINDOWS = (1, 0.5, 0.25, 0.1, 0.03, 0)  # the latest share of the rows; 0 is each key's last row
_MAX_KEYS = 3
_MAX_COLUMNS = 10
_MIN_ROWS_PER_KEY = 3
_MAX_ROWS = 200_000
_SEASONS = {"hour": "hour", "weekday": "day_of_week", "month": "month"}
_MIN_GAIN = 0.01  # of the loss, for one more key


@dataclass(frozen=True)
class Rule:
    keys: list[str]
    window: float


@dataclass(frozen=True)
class RuleScore:
    rule: Rule
    score: float
    verdict: Verdict | None  # on the model, against the rule


@dataclass(frozen=True)
class _History:
    """Training rows and then test rows, in order of time."""

    plan: Plan
    y: Array
    sample_weight: Array
    exposure: Array
    keys: dict[str, Array]

    def forecast(self, rule: Rule, start: int, end: int, threshold: float) -> Outcomes:
        """Return the rule's outcomes for the rows from `start` to `end`, from those before."""
        codes = np.zeros(end, np.int64)
        for name in rule.keys:
            codes = pd.factorize(codes * (self.keys[name].max() + 1) + self.keys[name][:end])[0]
        if rule.window:
            past = np.arange(min(int(start * (1 - rule.window)), start - 1), start)
        else:
            past = np.flatnonzero(~pd.Series(codes[:start]).duplicated(keep="last"))
        task, weight = self.plan.task, self.sample_weight[past] / self.sample_weight.mean()
        targets = (
            self.y[:, None] == np.arange(len(task.classes)) if task.classes else self.y[:, None]
        )
        overall = (targets[:start].sum(axis=0) + 1e-9) / self.exposure[:start].sum()
        sums = [np.bincount(codes[past], weight * each, end) for each in targets[past].T]
        sizes = np.bincount(codes[past], weight * self.exposure[past], end)[:, None]
        # One row's worth of the overall mean keeps a probability or a rate from being 0.
        prior = np.where(sizes, self.exposure.mean() * task.must_not_predict_zero, 1)
        means = ((np.column_stack(sums) + prior * overall) / (sizes + prior))[codes[start:]]
        y_score = means if task.classes else means[:, 0] * self.exposure[start:end]
        return task.outcomes(self.y[start:end], y_score, self.sample_weight[start:end], threshold)


def best_rule(
    plan: Plan,
    tables: tuple[pd.DataFrame, pd.DataFrame],
    time: str,
    columns: list[str],
    metric: Metric,
    threshold: float,
) -> tuple[Rule, Outcomes]:
    """Return the rule that forecasts the end of the training rows best, and its test outcomes.

    `tables` are the training and the test rows, and `columns` may be keys, the likeliest first.
    """
    train = tables[0].sort_values(time, kind="stable").tail(_MAX_ROWS)
    table = pd.concat([train, tables[1]], ignore_index=True)
    keys = _keys(table, time, columns)
    history = _History(plan, plan.y(table), plan.sample_weight(table), plan.exposures(table), keys)
    # As far ahead as the test rows are, since that decides how much the last value is worth.
    times = as_floats(train[time])
    cutoff = time_cutoff(times, max(1 - len(tables[1]) / len(train), 0.5))
    start = max(int(np.searchsorted(times, cutoff)), 1)

    def loss(rule: Rule) -> float:
        return metric.loss(history.forecast(rule, start, len(train), DEFAULT_THRESHOLD))

    best = min((Rule([], window) for window in _WINDOWS), key=loss)
    for _ in range(min(_MAX_KEYS, len(keys))):
        wider = [Rule([*best.keys, key], best.window or 1) for key in keys if key not in best.keys]
        wider += [replace(each, window=1) for each in wider if each.window != 1]
        chosen = min(wider, key=loss)
        chosen = min((replace(chosen, window=window) for window in _WINDOWS), key=loss)
        if loss(chosen) > loss(best) - _MIN_GAIN * abs(loss(best)):
            break
        best = chosen
    return best, history.forecast(best, len(train), len(table), threshold)


def _keys(table: pd.DataFrame, time: str, columns: list[str]) -> dict[str, Array]:
    found = {}
    if kind_of(table[time]) == "date":
        found = {season: getattr(table[time].dt, part) for season, part in _SEASONS.items()}
    discrete = (
        name
        for name in columns
        if name != time and table[name].nunique() <= len(table) / _MIN_ROWS_PER_KEY
        if kind_of(table[name]) != "number" or all_whole(table[name])
    )
    found |= {name: table[name] for name, _ in zip(discrete, range(_MAX_COLUMNS), strict=False)}
    codes = {name: each.factorize(use_na_sentinel=False)[0] for name, each in found.items()}
    return {name: each for name, each in codes.items() if each.any()}
