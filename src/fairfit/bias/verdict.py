"""One verdict from all findings. It says no more than was checked."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from fairfit.bias.evidence import GroupGap
from fairfit.bias.findings import ALPHA, Finding, Status
from fairfit.bias.scored import ScoredRows

_MIN_CORRELATION_Z = 2
_MIN_FLAGGED = 5  # rows that get another class than the commonest
_MIN_FLAGGED_SHARE = 0.02  # of those that have another
_MIN_DISTANCE = 0.25  # of the limit. Nearer to it than that, a gap may never be settled.
_POWER = 0.8


@dataclass(frozen=True)
class Doubt:
    """What an inconclusive check leaves open."""

    finding: str  # the id of the one that is least settled
    ruled_out: float  # any gap larger than this
    rows_needed: int


def makes_distinctions(scored: ScoredRows) -> bool:
    """Return whether the model treats rows differently, to some purpose. One that gives everybody
    the same answer has no gaps, and has not been shown to be fair by that."""
    task, outcomes = scored.task, scored.outcomes
    if task.is_classifier:
        flagged, actual = (
            len(y) - np.bincount(y).max() for y in (outcomes.y_pred, outcomes.y_true)
        )
        if flagged < max(_MIN_FLAGGED, _MIN_FLAGGED_SHARE * actual):
            return False
    for label, scores in task.reported_scores(outcomes.y_score).items():
        y = outcomes.y_true == task.classes.index(label) if label else outcomes.y_true
        correlation = np.corrcoef(scores, y)[0, 1] if np.ptp(scores) and y.std() else 0
        if correlation * np.sqrt(len(y)) > _MIN_CORRELATION_Z:
            return True
    return False


def covered_columns(findings: list[Finding]) -> list[str]:
    """Return the columns of which a group was judged."""
    judged = (f for f in findings if f.counts and f.status != "too few to tell")
    groups = (f for f in judged if isinstance(f.evidence, GroupGap) and not f.is_intersection)
    return sorted({each.columns[0] for each in groups})


def verdict_of(findings: list[Finding], distinguishes: bool) -> Status:
    statuses = {each.status for each in findings if each.counts}
    if "fail" in statuses:
        return "fail"
    is_shown = distinguishes and covered_columns(findings) and "inconclusive" not in statuses
    return "pass" if is_shown else "inconclusive"


def doubt_of(findings: list[Finding], n_rows: int) -> Doubt | None:
    open_gaps = [
        each
        for each in findings
        if each.counts and each.status == "inconclusive" and isinstance(each.evidence, GroupGap)
    ]
    if not open_gaps:
        return None

    def rows_needed(finding: Finding) -> float:
        error = (finding.high - finding.low) / 2 / ndtri(1 - ALPHA / 2)
        distance = max(abs(finding.limit - abs(finding.value)), _MIN_DISTANCE * finding.limit)
        return float(n_rows * (error * (ndtri(1 - ALPHA) + ndtri(_POWER)) / distance) ** 2)

    widest = max(open_gaps, key=lambda each: max(each.high, -each.low))
    needed = max(1.5 * n_rows, *map(rows_needed, open_gaps))
    return Doubt(widest.id, max(widest.high, -widest.low), int(float(f"{needed:.2g}")))
