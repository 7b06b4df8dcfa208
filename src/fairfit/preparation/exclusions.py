"""Why a column is not a feature."""

from dataclasses import dataclass, field
from typing import Literal, get_args

Leak = Literal[
    "target_copy",
    "target_bins",
    "telling_pattern",
    "target_sum",
    "target_product",
    "target_rule",
    "one_outcome",
    "recorded_leak",
    "derived_from_leak",
]
Reason = Literal[
    "listed",  # in clean.drop
    "task_id",
    "task_weight",
    "task_exposure",
    "split_group",
    "all_missing",
    "constant",
    "row_counter",
    "identifier",
    Leak,
]
Pattern = Literal["blank", "zero", "blank or zero"]


@dataclass(frozen=True)
class Exclusion:
    reason: Reason
    columns: list[str] = field(default_factory=list)  # the terms of a sum or product; the sources
    pattern: Pattern | None = None  # what reveals the target, for "telling_pattern"
    label: str | None = None  # the class revealed; None for a target of zero, "" for any other

    @property
    def is_leak(self) -> bool:
        return self.reason in get_args(Leak)

    @property
    def is_guessed(self) -> bool:
        """Whether other rows might hide the evidence for it, so that it must be written down."""
        return self.is_leak or self.reason in ("row_counter", "identifier")
