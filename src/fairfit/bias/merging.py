"""Telling each gap once. One cause shows in several groups and rates, and in their mirrors."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fairfit.bias.evidence import GroupGap
from fairfit.bias.findings import Finding

_WORSE_IF_LOWER = ("selection_rate", "precision")
_WORSE_IF_FURTHER_FROM_ZERO = ("signed_error", "calibration")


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
    if single.columns[0] not in intersection.columns:
        return False
    if not harms(intersection) or (_is_step(single) and _is_step(intersection)):
        return True
    own, wider = intersection.evidence, single.evidence
    is_within = (
        isinstance(own, GroupGap)
        and isinstance(wider, GroupGap)
        and wider.conditions[0] in own.conditions
    )
    return is_within and harms(single) and single.criterion == intersection.criterion


def _is_step(finding: Finding) -> bool:
    return isinstance(finding.evidence, GroupGap) and finding.evidence.is_ordered


def _gaps(failing: list[Finding], findings: list[Finding]) -> dict[str, list[str]]:
    """Return the id of each gap in one column, or one pair, with the ids of its other sides."""
    told, gaps = list[str](), {}
    while failing:
        lead = max(failing, key=lambda f: (harms(f), _excess(f, findings, told), f.severity))
        told.append(_group(lead))
        apart = [
            each
            for each in failing
            if harms(each) and not (_is_step(lead) and _is_step(each))  # bins share one trend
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
    unit = (gap.inside - gap.outside) / finding.value
    return abs(float(gap.inside - np.average(values, weights=sizes))) / abs(unit) / finding.limit
