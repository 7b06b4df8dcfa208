"""Why a column is not a feature."""

from dataclasses import dataclass, field
from typing import Literal

Reason = Literal[
    "listed",  # in clean.drop
    "task_id",
    "task_weight",
    "split_group",
    "all_missing",
    "constant",
    "row_counter",
    "identifier",
    "target_copy",
    "target_bins",
    "telling_pattern",
    "target_sum",
    "target_product",
    "derived_from_leak",
]
Pattern = Literal["blank", "zero", "blank or zero"]

_LEAKS: set[Reason] = {
    "target_copy",
    "target_bins",
    "telling_pattern",
    "target_sum",
    "target_product",
    "derived_from_leak",
}


@dataclass(frozen=True)
class Exclusion:
    reason: Reason
    columns: list[str] = field(default_factory=list)  # the terms of a sum or product; the sources
    pattern: Pattern | None = None  # what reveals the target, for "telling_pattern"
    label: str | None = None  # the class that it reveals; None where it reveals a target of zero

    @property
    def is_leak(self) -> bool:
        return self.reason in _LEAKS
