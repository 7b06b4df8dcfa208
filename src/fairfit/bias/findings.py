"""From measurements to findings, and from findings to one verdict."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from fairfit.config.params import Criterion
from fairfit.files import Json

DEFAULT_CRITERIA = (
    "false_positive_rate",
    "false_negative_rate",
    "signed_error",
    "identity_swap",
    "probe",
)
TOO_FEW = "too few to tell"
ALPHA = 0.05
Interval = Callable[[float], tuple[float, float]]  # from the chance of being wrong to the bounds

_THRESHOLD = "Check the labels of this group, add rows of it, or try train.mitigate.reweight."
_ADVICE: dict[Criterion, str] = {
    "false_positive_rate": _THRESHOLD,
    "false_negative_rate": _THRESHOLD,
    "selection_rate": "Try train.mitigate.reweight, and see what that does to the error rates.",
    "precision": "Look for a feature that means something else in this group.",
    "calibration": "Look for a missing feature that matters more in this group.",
    "signed_error": (
        "Look for a missing feature, add rows of this group, or try train.mitigate.reweight."
    ),
    "error": "Add rows of this group, or features that tell its rows apart.",
    "identity_swap": (
        "Set train.mitigate.mask to true, and name the text in train.mitigate.reweight."
    ),
    "probe": "Add labelled texts like this one, or set train.mitigate.mask to true.",
    "counterfactual": "List the column in clean.drop, and look at its proxies.",
    "weak_slice": (
        "Look at these rows for bad labels or a missing feature, or have a person decide them."
    ),
    "representation": (
        "Collect more rows of the groups that fall short, or weight them with task.weight."
    ),
}


@dataclass(frozen=True)
class Claim:
    """A measured value that should lie within `limit` of zero."""

    criterion: Criterion
    subject: str  # names no figure, so that the id survives retraining
    value: float
    interval: Interval
    limit: float
    sentence: str
    testable: bool = True  # there are enough rows for a failure to be believed
    ample: bool = True  # and enough that doubt should hold back a pass


def exactly(value: float) -> Interval:
    return lambda _: (value, value)


def judge(claims: list[Claim], extra_criteria: Collection[str]) -> tuple[str, list[Json]]:
    """The verdict, and the findings with the gravest first."""
    counted = {*DEFAULT_CRITERIA, *extra_criteria}
    # Bonferroni: among the claims that count, and apart from them among those only reported.
    comparisons = {
        counts: sum(claim.testable for claim in claims if (claim.criterion in counted) == counts)
        for counts in (True, False)
    }
    findings = [
        _finding(claim, counts := claim.criterion in counted, comparisons[counts])
        for claim in claims
    ]
    rank = {"fail": 0, "inconclusive": 1, "pass": 2, TOO_FEW: 3}
    # A pair of columns mostly repeats what one of them shows, so pairs come after.
    findings.sort(
        key=lambda f: (not f["counts"], rank[f["status"]], "&" in f["id"], -f["severity"])
    )
    statuses = {each["status"] for each in findings if each["counts"]} - {TOO_FEW}
    return min(statuses, key=rank.__getitem__, default="inconclusive"), findings


def _finding(claim: Claim, counts: bool, comparisons: int) -> Json:
    low, high = claim.interval(ALPHA)
    status = TOO_FEW
    if claim.testable:
        least, most = claim.interval(ALPHA / comparisons)
        if least > claim.limit or most < -claim.limit:
            status = "fail"
        elif -claim.limit <= low and high <= claim.limit:
            status = "pass"
        elif claim.ample:
            status = "inconclusive"
    return {
        "id": f"{claim.criterion}:{claim.subject}",
        "criterion": claim.criterion,
        "status": status,
        "counts": counts,
        "value": claim.value,
        "low": low,
        "high": high,
        "limit": claim.limit,
        "severity": max(low, -high) / claim.limit if claim.testable else 0,
        "sentence": claim.sentence,
        "advice": _ADVICE[claim.criterion],
    }
