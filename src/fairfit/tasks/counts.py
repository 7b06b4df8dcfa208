"""Targets with many zeros, whose mean is modelled on a log scale: counts, and sums of money."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from fairfit.arrays import Array, all_whole
from fairfit.config.params import TaskSettings
from fairfit.errors import UserError
from fairfit.metrics.metric import Metric, Outcomes, weighted_mean
from fairfit.metrics.regression import POISSON_DEVIANCE, TWEEDIE_DEVIANCE, TWEEDIE_POWER
from fairfit.tables.labels import name_words
from fairfit.tables.profiles import kind_of
from fairfit.tasks.classification import is_named_as_classes
from fairfit.tasks.regression import Regression, RegressionLink
from fairfit.tasks.task import Link

_MIN_ZERO_SHARE = 0.2
_MAX_CLASS_CODES = 10
_MAX_TAIL_SHARE = 0.02  # of the rows, at a count's largest value
_MAX_TYPICAL_COUNT = 20  # the median of those above zero
_COUNT_WORDS = {"n", "nb", "num", "number", "count", "counts", "cnt", "claims", "visits", "times"}
_GRADE_WORDS = {"grade", "rating", "level", "stage", "status"}
_FLOOR = 0.01  # of the mean. The deviance of a prediction of zero is infinite.
_HEADROOM = 3  # on the log scale, above the largest target


@dataclass(frozen=True)
class LogLink:
    """The estimator learns the target as it is, and gives the log of its mean."""

    log_ceiling: float

    def forward(self, y: Array) -> Array:
        return y

    def inverse(self, raw: Array) -> Array:
        return np.asarray(np.exp(np.minimum(raw[:, 0], self.log_ceiling)))

    def labels(self, classes: list[str]) -> list[str]:
        return [""]


class Tweedie(Regression):
    name = "tweedie"
    settings: ClassVar = {"loss": "tweedie"}
    default_metric = TWEEDIE_DEVIANCE
    tweedie_power: ClassVar[float] = TWEEDIE_POWER

    @classmethod
    def is_suggested_by(cls, target: pd.Series) -> bool:
        if kind_of(target) != "number" or target.min() != 0 or target.nunique() <= _MAX_CLASS_CODES:
            return False
        # Shares and marks are skewed the other way, or not at all.
        amounts = target[target > 0]
        has_tail = amounts.max() > 1 and amounts.max() != 100 and amounts.mean() > amounts.median()
        return bool((target == 0).mean() >= _MIN_ZERO_SHARE and has_tail)

    @classmethod
    def from_counts(cls, counts: pd.Series, settings: TaskSettings) -> Self:
        task = super().from_counts(counts, settings)
        if counts.index[0] < 0:
            raise UserError(
                f"task.loss: {settings.loss} is for a target with no negative values, and"
                f" {settings.target!r} has some. Set it to squared_error."
            )
        return cls(bounds=(0, None) if settings.bounds is None else task.bounds)

    @property
    def metrics(self) -> list[Metric]:
        return [*Regression().metrics, self.default_metric]

    def allows_log(self, y: Array) -> bool:
        return False

    def link(self, y: Array, minimum: float, log_target: bool, clip: bool) -> Link:
        return RegressionLink(None, 0.0, _FLOOR * float(y.mean()))

    def log_link(self, y: Array) -> Link | None:
        return LogLink(float(np.log(y.max()) + _HEADROOM))

    def boosting_params(self) -> dict[str, Any]:
        return {"objective": "tweedie", "tweedie_variance_power": self.tweedie_power}

    def baseline(self, y: Array, sample_weight: Array, metric: Metric, test: Outcomes) -> Outcomes:
        # The median is mostly zero, and nobody could price with that.
        mean = np.full(len(test), weighted_mean(y, sample_weight))
        return self.outcomes(test.y_true, mean, test.sample_weight)


class Poisson(Tweedie):
    name = "poisson"
    settings: ClassVar = {"loss": "poisson"}
    default_metric = POISSON_DEVIANCE
    tweedie_power = 1

    @classmethod
    def is_suggested_by(cls, target: pd.Series) -> bool:
        if kind_of(target) != "number" or not all_whole(target) or target.min() != 0:
            return False
        shares = target.value_counts(normalize=True).sort_index()
        words = set(name_words(str(target.name)))
        if len(shares) <= 2 or target[target > 0].median() > _MAX_TYPICAL_COUNT:
            return False
        if not words.isdisjoint(_COUNT_WORDS):
            return True
        if is_named_as_classes(target):
            return False
        if len(shares) > _MAX_CLASS_CODES:
            return bool(shares.iloc[0] >= _MIN_ZERO_SHARE and shares.iloc[-1] <= _MAX_TAIL_SHARE)
        # Class codes are as common as they happen to be. Counts peak early and tail off.
        tail = shares.iloc[int(np.argmax(shares)) :]
        tails_off = len(tail) > 2 and (tail.diff().dropna() <= _MAX_TAIL_SHARE / 2).all()
        return bool(
            tails_off and shares.iloc[-1] <= _MAX_TAIL_SHARE and words.isdisjoint(_GRADE_WORDS)
        )

    def boosting_params(self) -> dict[str, Any]:
        return {"objective": "poisson"}
