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
            if lead := _teller(each, told):
                parts[lead].append(each.id)
                failing.remove(each)
        for lead, others in _gaps(failing, own).items():
            parts[lead] = others
            finding = next(each for each in failing if each.id == lead)
            for single, _ in told if len(columns) > 1 else ():
                if single.id in parts and _is_cause(finding, single):
                    parts[lead] += [single.id, *parts.pop(single.id)]
                    told = [(each, lead if own == single.id else own) for each, own in told]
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


def _teller(intersection: Finding, told: list[tuple[Finding, str]]) -> str | None:
    """Return the id of the gap in one column that an intersection only repeats, if any."""
    related = [(each, lead) for each, lead in told if each.columns[0] in intersection.columns]
    if not harms(intersection):
        return next((lead for _, lead in related), None)
    wider = [(each, lead) for each, lead in related if _rest_of(each, intersection) is not None]
    noise = (intersection.high - intersection.low) / 2
    excess = abs(intersection.value) - sum(abs(each.value) for each, _ in wider) - noise
    is_cause = any(_is_cause(intersection, each) for each, _ in wider)
    return wider[0][1] if wider and not is_cause and excess < 0 else None


def _rest_of(single: Finding, intersection: Finding) -> float | None:
    """Return the gap in the rest of a harmed group that holds the intersection, or else None."""
    own, wider = intersection.evidence, single.evidence
    if not (isinstance(own, GroupGap) and isinstance(wider, GroupGap) and harms(single)):
        return None
    is_alike = (single.criterion, wider.label) == (intersection.criterion, own.label)
    if not is_alike or wider.conditions[0] not in own.conditions:
        return None
    share = min(own.n_cases / wider.n_cases, 1 - _MIN_REST_SHARE)
    rest = (wider.inside - share * own.inside) / (1 - share)
    return float((rest - own.outside) / _unit(single, wider) * np.sign(single.value))


def _is_cause(intersection: Finding, single: Finding) -> bool:
    """Return whether a group has its gap only through this part of it."""
    rest = _rest_of(single, intersection)
    return rest is not None and rest < _MIN_TREND * single.limit


def _unit(finding: Finding, gap: GroupGap) -> float:
    return abs((gap.inside - gap.outside) / finding.value) if finding.value else 1


def _shares_trend(
    finding: Finding, lead: Finding, findings: list[Finding], told: list[str]
) -> bool:
    """Return whether two bins lie on one slope, by the lead's own criterion."""
    if (first := _step(finding)) is None or (last := _step(lead)) is None:
        return False
    along = {_step(each): each for each in findings if each.criterion == lead.criterion}
    if along[first].value * lead.value < 0:  # the other end of the slope
        return _excess(along[first], findings, told) > _MIN_TREND
    between = range(min(first, last) + 1, max(first, last))
    return all(along[step].value * lead.value > 0 for step in between if step in along)


def _step(finding: Finding) -> int | None:
    return finding.evidence.step if isinstance(finding.evidence, GroupGap) else None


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
