"""What a kind of target must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Decision, TaskSettings, Train
from fairfit.errors import UserError, nearest
from fairfit.metrics import METRICS
from fairfit.metrics.metric import Metric, Outcomes
from fairfit.metrics.thresholds import DEFAULT_THRESHOLD
from fairfit.tables.schema import Kind
from fairfit.tasks.bounds import Bounds

_MIN_CASES = 3


class Link(Protocol):
    """The map between the target's scale and the one on which an estimator is fitted."""

    def forward(self, y: Array) -> Array:
        """Return the target as the estimator learns it."""

    def inverse(self, raw: Array) -> Array:
        """Return an estimator's columns on the scale on which members are blended."""

    def labels(self, classes: list[str]) -> list[str]:
        """Return the class that each of an estimator's outputs is for, or "" for a number."""


class RowMetric(NamedTuple):
    """A metric that is a weighted mean over rows. Rows that it is not about have no weight."""

    values: Array
    sample_weight: Array


@dataclass(frozen=True)
class Task(ABC):
    name: ClassVar[str]  # in a model file
    type: ClassVar[str]  # in params.yaml
    is_classifier: ClassVar[bool]
    has_threshold: ClassVar[bool] = False
    default_metric: ClassVar[Metric]
    settings: ClassVar[dict[str, Any]] = {}  # under `task`, that choose it among those of its type
    tweedie_power: ClassVar[float] = 0  # above 0, the mean is positive and is learnt as its log

    classes: list[str] = field(default_factory=list)  # of two, the positive one is last
    bounds: Bounds = (None, None)  # of a number

    # From the table

    @classmethod
    @abstractmethod
    def is_suggested_by(cls, target: pd.Series) -> bool:
        """Return whether a target with these values is taken for this kind, unasked."""

    @classmethod
    def allows(cls, n_values: int) -> bool:
        """Return whether this kind, among those of its `type`, has this many distinct values."""
        return True

    @classmethod
    @abstractmethod
    def from_counts(cls, counts: pd.Series, settings: TaskSettings) -> Self:
        """Return the task of a target that has these counts of its sorted values."""

    @abstractmethod
    def encode(self, target: pd.Series) -> Array:
        """Return the target as `y`."""

    @abstractmethod
    def require_known(self, target: pd.Series) -> None:
        """Refuse a column whose values this task cannot have."""

    @abstractmethod
    def strata(self, y: Array) -> Array:
        """Return each row's stratum, for a stratified split."""

    # Fitting

    def validate(self, settings: Train, y: Array) -> None:
        """Refuse training settings that do not suit the target."""
        if not self.has_threshold and settings.decision != Decision():
            raise UserError("train.decision is for binary classification.")
        if settings.target_transform == "log" and not self.allows_log(y):
            raise UserError(
                "train.target_transform: log needs a regression target with no negative values,"
                " and task.loss: squared_error."
            )
        if (metric := self.metric(settings.metric)).needs_nonnegative_target and y.min() < 0:
            raise UserError(f"train.metric: {metric.name} needs a target with no negative values.")

    def allows_log(self, y: Array) -> bool:
        """Return whether the target can be fitted on a log scale."""
        return False

    @property
    def n_outputs(self) -> int:
        """The number of columns that a model must learn."""
        return 1

    @abstractmethod
    def link(self, y: Array, minimum: float, log_target: bool, clip: bool) -> Link:
        """Return the link for a fit on `y`. `minimum` is that of all the training rows."""

    def log_link(self, y: Array) -> Link | None:
        """Return the link for a family that can learn the log of the mean, if that suits."""
        return None

    @property
    def must_not_predict_zero(self) -> bool:
        """Whether the default metric is infinite where a score of 0 proves wrong."""
        return self.is_classifier or self.tweedie_power > 0

    def restricted_to(self, y: Array) -> tuple[Task, Array]:
        """Return the task and `y` as an estimator sees them, in rows that may lack a class."""
        return self, y

    @abstractmethod
    def target_columns(self, y: Array) -> Array:
        """Return the numeric columns that stand for the target in a target encoding."""

    @abstractmethod
    def boosting_params(self) -> dict[str, Any]:
        """Return LightGBM's objective."""

    @abstractmethod
    def intercept(self, y: Array, sample_weight: Array) -> Array:
        """Return the raw output of a model with no features."""

    # Predicting

    def activate(self, blend: Array, temperature: float = 1) -> Array:
        """Return `y_score` from the blended outputs of the members."""
        return blend

    def decide(self, y_score: Array, threshold: float = DEFAULT_THRESHOLD) -> Array:
        """Return `y_pred`."""
        return y_score

    def outcomes(
        self,
        y_true: Array,
        y_score: Array,
        sample_weight: Array,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> Outcomes:
        return Outcomes(y_true, y_score, self.decide(y_score, threshold), sample_weight)

    @abstractmethod
    def prediction_columns(self, y_score: Array, threshold: float, kind: Kind) -> dict[str, Any]:
        """Return the columns that a user gets. `kind` is that of the target's column."""

    @abstractmethod
    def reported_scores(self, y_score: Array) -> dict[str, Array]:
        """Return the scores worth reporting, by the class that each is for, if any."""

    @abstractmethod
    def explained_score(self, y_score: Array, y_pred: Array) -> Array:
        """Return, for each row, the one score that stands for its prediction."""

    # Scoring

    @property
    def metrics(self) -> list[Metric]:
        problem = self.default_metric.problem
        return [metric for metric in METRICS.values() if metric.problem == problem]

    def metric(self, name: str) -> Metric:
        """Return the metric that `train.metric` names."""
        known = {metric.name: metric for metric in self.metrics}
        if name != "auto" and name not in known:
            raise UserError(
                f"train.metric: {name!r} is not a metric of this task. {nearest(name, known)}"
            )
        return known.get(name, self.default_metric)

    def tuning_metric(self, main: Metric) -> Metric:
        """Return the metric by which blends are tuned and columns are ranked."""
        return main

    @abstractmethod
    def baseline(self, y: Array, sample_weight: Array, metric: Metric, test: Outcomes) -> Outcomes:
        """Return the outcomes, on the rows of `test`, of the best constant learnt from `y`."""

    def can_judge(self, outcomes: Outcomes) -> bool:
        """Return whether enough of these rows differ from the commonest value to tell by."""
        return bool(len(outcomes) - pd.Series(outcomes.y_true).value_counts().max() >= _MIN_CASES)

    @abstractmethod
    def errors(self, outcomes: Outcomes) -> Array:
        """Return the size of each row's error."""

    @abstractmethod
    def calibration_pairs(self, outcomes: Outcomes) -> tuple[Array, Array]:
        """Return each row's prediction, and the outcome that it should equal on average."""

    @abstractmethod
    def row_metrics(self, outcomes: Outcomes) -> Iterator[tuple[str, dict[str, RowMetric]]]:
        """Yield each reported class, or "", with the metrics on which subgroups are compared."""
