"""The verdict as git keeps it, in metrics/bias_check.json, and how two of them differ."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class FailedFinding:
    id: str
    sentence: str  # as the revision's own fairfit wrote it
    also: list[str] = field(default_factory=list)  # the ids of the same gap's other sides

    @property
    def ids(self) -> set[str]:
        return {self.id, *self.also}


@dataclass(frozen=True)
class BiasSummary:
    verdict: str
    failed: list[FailedFinding]


@dataclass(frozen=True)
class BiasChanges:
    old: str
    new: str
    appeared: list[FailedFinding]
    went: list[FailedFinding]


def bias_changes(old: BiasSummary, new: BiasSummary) -> BiasChanges:
    def only_in(one: BiasSummary, other: BiasSummary) -> list[FailedFinding]:
        known = {name for each in other.failed for name in each.ids}
        return [each for each in one.failed if known.isdisjoint(each.ids)]

    return BiasChanges(old.verdict, new.verdict, only_in(new, old), only_in(old, new))
