"""A metric is a function of weighted sums over rows, so that one formula serves the score and its
thousand resamples. The tests hold each one to scikit-learn's value."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Literal, Self

import numpy as np

from fairfit.arrays import Array, ratio

# What a metric reads of a prediction. Each holds all that those before it do.
Response = Literal["y_pred", "ranking", "probabilities"]


@dataclass(frozen=True)
class Outcomes:
    """The true and the predicted values of the same rows."""

    y_true: Array  # numbers, or class indices
    y_score: Array  # numbers, or a column of probabilities for each class
    y_pred: Array  # numbers, or class indices
    sample_weight: Array

    def __len__(self) -> int:
        return len(self.y_true)

    def take(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls))
        )


@dataclass(frozen=True)
class Sums:
    """Weighted sums over rows, one for each resample."""

    sample_weight: Array
    blocks: Array  # each row's block; a resample takes whole blocks
    resamples: Array = field(default_factory=lambda: np.ones((1, 1)))  # times each block is taken
    n_groups: int = 1  # that the blocks are made of

    @classmethod
    def once(cls, sample_weight: Array) -> Self:
        """Return the sums that take every row once."""
        return cls(sample_weight, np.zeros(len(sample_weight), int))

    def by(self, codes: Array, n_codes: int, values: Array | float = 1) -> Array:
        """Return the sum of `values` for each resample and code."""
        n_blocks = self.resamples.shape[1]
        cells = np.bincount(
            self.blocks * n_codes + codes, self.sample_weight * values, n_blocks * n_codes
        )
        sums: Array = self.resamples @ cells.reshape(n_blocks, n_codes)
        return sums

    def mean(self, values: Array) -> Array:
        """Return the mean of `values` for each resample."""
        codes = np.zeros(len(values), int)
        return ratio(self.by(codes, 1, values), self.by(codes, 1))[:, 0]


def weighted_mean(y: Array, sample_weight: Array) -> float:
    return float(np.average(y, weights=sample_weight))


@dataclass(frozen=True)
class Metric:
    name: str  # in params.yaml and the metrics files
    label: str
    problem: str  # a task has the metrics of its default metric's problem, and may add others
    compute: Callable[[Outcomes, Sums], Array]
    greater_is_better: bool = False
    bounds: tuple[float, float] = (0, np.inf)
    response: Response = "y_pred"
    is_root: bool = False  # of a mean square
    is_headline: bool = False  # its interval is in metrics/evaluate.json
    needs_nonnegative_target: bool = False
    # Early stopping follows the surrogate, and ends once that is negligible.
    surrogate: Metric | None = None
    negligible: float = 0
    boosting_objective: str | None = None  # LightGBM's, where the task's own does not suit
    # How many rows a proportion rests on, where that is fewer than all:
    n_cases: Callable[[Outcomes], int] = len
    # The baseline that is hardest to beat:
    best_constant: Callable[[Array, Array], float] = weighted_mean
    baseline_is_always_positive: bool = False

    @property
    def sign(self) -> int:
        """The factor that turns the score into a loss."""
        return -1 if self.greater_is_better else 1

    def score(self, outcomes: Outcomes) -> float:
        return float(self.compute(outcomes, Sums.once(outcomes.sample_weight))[0])

    def loss(self, outcomes: Outcomes) -> float:
        """Return the score with less as better, and infinity where it is undefined."""
        value = self.sign * self.score(outcomes)
        return np.inf if np.isnan(value) else value


def all_scores(metrics: Iterable[Metric], outcomes: Outcomes) -> dict[str, float]:
    """Return the score of each metric that is defined on these rows."""
    scores = {metric.name: metric.score(outcomes) for metric in metrics}
    return {name: value for name, value in scores.items() if np.isfinite(value)}
