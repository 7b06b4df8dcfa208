"""From measurements to findings."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal, get_args

from fairfit.arrays import Real
from fairfit.bias.evidence import Counterfactual, Evidence, GroupGap, WeakSlice
from fairfit.config.params import BiasCheck, Criterion

DEFAULT_CRITERIA = (
    "false_positive_rate",
    "false_negative_rate",
    "signed_error",
    "counterfactual",
    "identity_swap",
    "probe",
)
# Where a column rightly drives the outcome, a true model has unequal error rates along it.
_OF_JUSTIFIED = ("calibration", "signed_error")
ERROR_RATES = ("false_positive_rate", "false_negative_rate")
ALPHA = 0.05
MIN_DOUBLED_GAP = 0.02  # for an error rate of twice the rest's to be past the limit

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
    ample: bool = True  # and it matters enough that a wide interval should hold back a pass
    over_double: Interval | None = None  # of an error rate, less twice the rest's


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
    also: list[str] = field(default_factory=list)  # the ids of other sides of the same gap
    part_of: str | None = None  # the id of the finding that tells this gap

    @property
    def id(self) -> str:
        return f"{self.criterion}:{self.subject}"

    @property
    def columns(self) -> list[str]:
        return columns_of(self.evidence)

    @property
    def is_intersection(self) -> bool:
        return len(self.columns) > 1


def columns_of(evidence: Evidence) -> list[str]:
    if isinstance(evidence, GroupGap | WeakSlice):
        return [each.column for each in evidence.conditions]
    return [evidence.column] if isinstance(evidence, Counterfactual) else []


def exactly(value: float) -> Interval:
    return lambda _: (value, value)


def counted_criteria(settings: BiasCheck, columns: Collection[str]) -> set[str]:
    """Return the criteria by which a group of these columns is judged."""
    if any(each.column in columns for each in settings.justified):
        return set(_OF_JUSTIFIED)
    return {*DEFAULT_CRITERIA, *settings.criteria}


def judge(measurements: list[Measurement], settings: BiasCheck) -> list[Finding]:
    """Return the findings, the gravest first."""

    def is_counted(each: Measurement) -> bool:
        columns = [] if isinstance(each.evidence, WeakSlice) else columns_of(each.evidence)
        return each.criterion in counted_criteria(settings, columns)

    findings = []
    # Bonferroni: among those that count, and apart from them among those only reported.
    for counts in (True, False):
        family = [each for each in measurements if is_counted(each) == counts]
        n_tests = sum(each.testable for each in family)
        findings += [_finding(each, counts, n_tests) for each in family]
    rank = get_args(Status).index
    # An intersection mostly repeats what one of its columns shows, so it comes after.
    findings.sort(key=lambda f: (not f.counts, rank(f.status), f.is_intersection, -f.severity))
    return findings


def _finding(measured: Measurement, counts: bool, n_tests: int) -> Finding:
    (low, high), limit = measured.interval(ALPHA), limit_of(measured)
    return Finding(
        measured.criterion,
        measured.subject,
        _status(measured, n_tests) if measured.testable else "too few to tell",
        counts,
        measured.value,
        low,
        high,
        limit,
        max(low / limit, -high / measured.limit) if measured.testable else 0,
        measured.evidence,
    )


def limit_of(measured: Measurement) -> float:
    """Return the limit on the side where the value lies."""
    if measured.over_double and measured.value > 0 and isinstance(measured.evidence, GroupGap):
        return min(measured.limit, max(measured.evidence.outside, MIN_DOUBLED_GAP))
    return measured.limit


def _status(measured: Measurement, n_tests: int) -> Status:
    limit, over_double = measured.limit, measured.over_double or exactly(-1)
    low, high = measured.interval(ALPHA / n_tests)
    is_doubled = low > MIN_DOUBLED_GAP and over_double(ALPHA / n_tests)[0] > 0
    if low > limit or high < -limit or is_doubled:
        return "fail"
    # Two one-sided tests, as is usual for equivalence.
    low, high = measured.interval(2 * ALPHA)
    may_be_doubled = high > MIN_DOUBLED_GAP and over_double(2 * ALPHA)[1] > 0
    if -limit <= low and high <= limit and not may_be_doubled:
        return "pass"
    is_suspect = abs(measured.value) > limit_of(measured) and _differs(measured)
    return "inconclusive" if measured.ample or is_suspect else "too few to tell"


def _differs(measured: Measurement) -> bool:
    """Return whether there is a gap of some size. Small groups are many, so it must be plain."""
    low, high = measured.interval(ALPHA / 10)
    return low > 0 or high < 0
