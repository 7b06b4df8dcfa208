"""The measurements behind each kind of finding."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from fairfit.arrays import Real

Texts = Literal["neutral", "real"]


@dataclass(frozen=True)
class Condition:
    column: str
    relation: Literal["is", "mentions", "is missing", "below", "at least"]
    value: str | float = ""  # a bound is a number, or a date in ISO 8601


@dataclass(frozen=True)
class GroupGap:
    conditions: list[Condition]
    label: str  # the class that is held against the rest, if any
    inside: Real  # NaN where the metric is about none of these rows
    outside: Real
    is_rate: bool  # or else the gap is a share of the group's mean absolute target
    n_cases: int  # behind `inside`
    step: int | None  # its position, where it is one of a number's bins
    kind: Literal["group_gap"] = "group_gap"


@dataclass(frozen=True)
class WeakSlice:
    conditions: list[Condition]
    share: float  # of all rows
    inside: Real
    outside: Real
    is_rate: bool
    kind: Literal["weak_slice"] = "weak_slice"


@dataclass(frozen=True)
class Counterfactual:
    column: str
    values: tuple[str, str]  # from the one that is scored higher
    label: str  # the class whose probability moves, if any
    mean_change: Real  # in size
    lowered_share: float  # of rows
    flipped_share: float | None  # of predicted classes
    kind: Literal["counterfactual"] = "counterfactual"


@dataclass(frozen=True)
class Representation:
    column: str
    group: str
    share: float
    reference: float
    kind: Literal["representation"] = "representation"


@dataclass(frozen=True)
class IdentitySwap:
    column: str
    texts: Texts
    label: str
    term: str
    score: Real
    lowest_term: str
    lowest_score: Real
    kind: Literal["identity_swap"] = "identity_swap"


@dataclass(frozen=True)
class ProbeAnswer:
    text: str
    predicted: str
    probability: float
    expected: str
    kind: Literal["probe"] = "probe"


Evidence = Annotated[
    GroupGap | WeakSlice | Counterfactual | Representation | IdentitySwap | ProbeAnswer,
    Field(discriminator="kind"),
]
