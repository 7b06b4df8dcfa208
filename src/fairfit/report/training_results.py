"""What the stages `train` and `finalize` record."""

import math
from dataclasses import dataclass

from fairfit.bias.mitigation import Mitigation
from fairfit.metrics import METRICS
from fairfit.models.explanations import Explanation
from fairfit.selection.leaderboard import LeaderboardRow


@dataclass(frozen=True)
class TrainResult:
    model: str
    is_blend: bool
    metric: str
    cv: dict[str, float]
    n_folds: int
    threshold: float | None
    leaderboard: list[LeaderboardRow]
    may_hold_rows: bool
    rare_classes: dict[str, int]  # with fewer training rows than there are folds
    mitigation: Mitigation | None

    @property
    def winner(self) -> LeaderboardRow:
        return max(self.leaderboard, key=lambda row: row.weight)

    @property
    def ranking(self) -> list[LeaderboardRow]:
        """The leaderboard with the best first, and last those that have no score."""
        sign = METRICS[self.metric].sign
        return sorted(self.leaderboard, key=lambda row: (math.isnan(row.cv), sign * row.cv))


@dataclass(frozen=True)
class FinalizeResult:
    n_rows: int
    explanation: Explanation
    ignored: list[str]  # the rows with a stray target, by their id or line
