"""Telling each gap once. One cause shows in several groups and rates, and in their mirrors."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fairfit.bias.evidence import GroupGap
from fairfit.bias.findings import Finding

_WORSE_IF_LOWER = ("selection_rate", "precision")
_WORSE_IF_FURTHER_FROM_ZERO = ("signed_error", "calibration")
_MIN_TREND = 0.5  # of the limit
_MIN_REST_SHARE = 0.2


def merged(findings: list[Finding]) -> list[Finding]:
    """Return the findings, of which only one counts for each gap that fails."""
    by_columns: dict[tuple[str, ...], list[Finding]] = defaultdict(list)
    for each in findings:
        if each.counts and each.columns and each.criterion != "weak_slice":
            by_columns[tuple(each.columns)].append(each)
    parts: dict[str, list[str]] = {}
    told: list[tuple[Finding, str]] = []  # each failure of one column, and the id that tells it
    for columns, own in sorted(by_columns.items(), key=lambda item: len(item[0])):
        failing = [each for each in own if each.status == "fail"]
        for each in list(failing) if len(columns) > 1 else ():
            if lead := next((lead for single, lead in told if _repeats(each, single)), None):
                parts[lead].append(each.id)
                failing.remove(each)
        for lead, others in _gaps(failing, own).items():
            parts[lead] = others
            told += [(f, lead) for f in failing if f.id in (lead, *others) and len(columns) == 1]
    lead_of = {part: lead for lead, own in parts.items() for part in own}
    findings = [
        replace(each, counts=False, part_of=lead_of[each.id])
        if each.id in lead_of
        else replace(each, also=parts.get(each.id, []))
        for each in findings
    ]
    return sorted(findings, key=lambda each: not each.counts)


def harms(finding: Finding) -> bool:
    """Return whether the finding's own group is the one that is worse off."""
    if not isinstance(gap := finding.evidence, GroupGap):
        return True
    if finding.criterion in _WORSE_IF_FURTHER_FROM_ZERO:
        return abs(gap.inside) >= abs(gap.outside)
    return (finding.value < 0) == (finding.criterion in _WORSE_IF_LOWER)


def _repeats(intersection: Finding, single: Finding) -> bool:
    """Return whether an intersection shows only what one of its columns does."""
    own, wider = intersection.evidence, single.evidence
    if single.columns[0] not in intersection.columns or not harms(intersection):
        return single.columns[0] in intersection.columns
    if not (isinstance(own, GroupGap) and isinstance(wider, GroupGap)):
        return False
    if wider.conditions[0] not in own.conditions or single.criterion != intersection.criterion:
        return False
    rest_share = max(1 - own.n_cases / wider.n_cases, _MIN_REST_SHARE)
    beyond = abs(own.inside - wider.inside) / _unit(intersection, own) / rest_share
    return harms(single) and beyond - (intersection.high - intersection.low) / 2 < single.limit


def _unit(finding: Finding, gap: GroupGap) -> float:
    return abs((gap.inside - gap.outside) / finding.value) if finding.value else 1


def _shares_trend(
    finding: Finding, lead: Finding, findings: list[Finding], told: list[str]
) -> bool:
    """Return whether two bins lie on one slope: the lead's own criterion moves in both."""
    gaps = finding.evidence, lead.evidence
    if not all(isinstance(each, GroupGap) and each.is_ordered for each in gaps):
        return False
    own = (f for f in findings if _group(f) == _group(finding) and f.criterion == lead.criterion)
    return any(_excess(each, findings, told) > _MIN_TREND for each in own)


def _gaps(failing: list[Finding], findings: list[Finding]) -> dict[str, list[str]]:
    """Return the id of each gap in one column, or one pair, with the ids of its other sides."""
    told, gaps = list[str](), {}
    while failing:
        lead = max(failing, key=lambda f: (harms(f), _excess(f, findings, told), f.severity))
        told.append(_group(lead))
        apart = [
            each
            for each in failing
            if harms(each) and not _shares_trend(each, lead, findings, told)
            if _group(each) not in told and _excess(each, findings, told) > 1
        ]
        gaps[lead.id] = [each.id for each in failing if each is not lead and each not in apart]
        failing = apart
    return gaps


def _group(finding: Finding) -> str:
    gap = finding.evidence
    return repr(gap.conditions) if isinstance(gap, GroupGap) else ""


def _excess(finding: Finding, findings: list[Finding], told: list[str]) -> float:
    """Return how many limits a group lies from the other groups whose gaps are not yet told."""
    if not isinstance(gap := finding.evidence, GroupGap):
        return 0
    others = [
        (other.inside, other.n_cases)
        for each in findings
        if isinstance(other := each.evidence, GroupGap)
        and (each.criterion, other.label) == (finding.criterion, gap.label)
        and other.n_cases
        and _group(each) not in (*told, _group(finding))
    ]
    if not others:
        return 0
    values, sizes = zip(*others, strict=True)
    distance = abs(float(gap.inside - np.average(values, weights=sizes)))
    return distance / _unit(finding, gap) / finding.limit
