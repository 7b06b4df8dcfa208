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
    first_of_column: dict[str, str] = {}
    for columns, own in sorted(by_columns.items(), key=lambda item: len(item[0])):
        if lead := next((first_of_column[n] for n in columns if n in first_of_column), None):
            parts[lead] += [each.id for each in own if each.status == "fail"]
            continue
        parts |= (gaps := _gaps(own))
        if gaps and len(columns) == 1:
            first_of_column[columns[0]] = next(iter(gaps))
    lead_of = {part: lead for lead, own in parts.items() for part in own}
    return [
        replace(each, counts=False, part_of=lead_of[each.id])
        if each.id in lead_of
        else replace(each, also=parts.get(each.id, []))
        for each in findings
    ]


def harms(finding: Finding) -> bool:
    """Return whether the finding's own group is the one that is worse off."""
    if not isinstance(gap := finding.evidence, GroupGap):
        return True
    if finding.criterion in _WORSE_IF_FURTHER_FROM_ZERO:
        return abs(gap.inside) >= abs(gap.outside)
    return (finding.value < 0) == (finding.criterion in _WORSE_IF_LOWER)


def _gaps(findings: list[Finding]) -> dict[str, list[str]]:
    """Return the id of each gap in one column, or one pair, with the ids of its other sides."""
    failing, told, gaps = [each for each in findings if each.status == "fail"], list[str](), {}
    while failing:
        lead = max(failing, key=lambda f: (harms(f), _excess(f, findings, told), f.severity))
        told.append(_group(lead))
        is_trend = isinstance(lead.evidence, GroupGap) and lead.evidence.is_ordered
        apart = [
            each
            for each in failing
            if not is_trend and _group(each) not in told and _excess(each, findings, told) > 1
            if harms(each)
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
