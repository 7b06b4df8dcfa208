"""From measurements to findings, and from findings to one verdict."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, get_args

from fairfit.arrays import Real
from fairfit.bias.evidence import Evidence, GroupGap, WeakSlice
from fairfit.config.params import Criterion

DEFAULT_CRITERIA = (
    "false_positive_rate",
    "false_negative_rate",
    "signed_error",
    "identity_swap",
    "probe",
)
ALPHA = 0.05

Status = Literal["fail", "inconclusive", "pass", "too few to tell"]  # the gravest first
Interval = Callable[[float], tuple[float, float]]  # from alpha to the bounds


@dataclass(frozen=True)
class Measurement:
    """A value that should lie within `limit` of zero."""

    criterion: Criterion
    subject: str  # holds no figure, so that the finding's id survives retraining
    value: float
    interval: Interval
    limit: float
    evidence: Evidence
    testable: bool = True  # there are enough rows for a failure to be believed
    ample: bool = True  # and enough that a wide interval should hold back a pass


@dataclass(frozen=True)
class Finding:
    criterion: Criterion
    subject: str
    status: Status
    counts: bool  # towards the verdict
    value: Real
    low: Real
    high: Real
    limit: float
    severity: Real
    evidence: Evidence

    @property
    def id(self) -> str:
        return f"{self.criterion}:{self.subject}"

    @property
    def is_intersection(self) -> bool:
        return isinstance(self.evidence, GroupGap | WeakSlice) and len(self.evidence.conditions) > 1


def exactly(value: float) -> Interval:
    return lambda _: (value, value)


def judge(
    measurements: list[Measurement], extra_criteria: Collection[str]
) -> tuple[Status, list[Finding]]:
    """Return the verdict, and the findings with the gravest first."""
    counted, findings = {*DEFAULT_CRITERIA, *extra_criteria}, []
    # Bonferroni: among those that count, and apart from them among those only reported.
    for counts in (True, False):
        family = [each for each in measurements if (each.criterion in counted) == counts]
        n_tests = sum(each.testable for each in family)
        findings += [_finding(each, counts, n_tests) for each in family]
    rank = get_args(Status).index
    # An intersection mostly repeats what one of its columns shows, so it comes after.
    findings.sort(key=lambda f: (not f.counts, rank(f.status), f.is_intersection, -f.severity))
    checked = [each.status for each in findings if each.counts and each.status != "too few to tell"]
    return checked[0] if checked else "inconclusive", findings


def _finding(measured: Measurement, counts: bool, n_tests: int) -> Finding:
    (low, high), limit = measured.interval(ALPHA), measured.limit
    status: Status = "too few to tell"
    if measured.testable:
        corrected_low, corrected_high = measured.interval(ALPHA / n_tests)
        if corrected_low > limit or corrected_high < -limit:
            status = "fail"
        elif -limit <= low and high <= limit:
            status = "pass"
        elif measured.ample:
            status = "inconclusive"
    severity = max(low, -high) / limit if measured.testable else 0
    return Finding(
        measured.criterion,
        measured.subject,
        status,
        counts,
        measured.value,
        low,
        high,
        limit,
        severity,
        measured.evidence,
    )
