"""What a search tells its caller as it goes."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Started:
    n_candidates: int
    n_folds: int


@dataclass(frozen=True)
class Scored:
    number: int
    n_candidates: int
    name: str
    metric: str
    score: float


@dataclass(frozen=True)
class Refitting:
    names: list[str]
    n_rows: int


Event = Started | Scored | Refitting
Progress = Callable[[Event], None]
