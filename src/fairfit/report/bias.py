"""Sentences on bias."""

import math
import shlex
from collections.abc import Iterable, Iterator

from fairfit.bias.checking import BiasResult
from fairfit.bias.evidence import (
    Condition,
    Counterfactual,
    GroupGap,
    IdentitySwap,
    ProbeAnswer,
    Representation,
    WeakSlice,
)
from fairfit.bias.findings import Finding
from fairfit.bias.merging import harms
from fairfit.bias.subgroups import SubgroupMetrics
from fairfit.config.params import Criterion
from fairfit.errors import some
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.report.rendering import as_yaml
from fairfit.wording import cell, count, figure, percent

_CONSTRAIN = "Try train.mitigate.constrain: {columns}."
_JUSTIFY = "If that column rightly drives the outcome, list it in bias_check.justified, with why."
_FOR_ERROR_RATES = f"Check this group's labels. {_CONSTRAIN} {_JUSTIFY}"
_ADVICE: dict[Criterion, str] = {
    "false_positive_rate": _FOR_ERROR_RATES,
    "false_negative_rate": _FOR_ERROR_RATES,
    "selection_rate": _CONSTRAIN,
    "precision": "Look for a feature that means something else in this group.",
    "calibration": "Look for a missing feature that matters more in this group.",
    "signed_error": f"Look for a feature that is missing. {_CONSTRAIN}",
    "error": "Add rows of this group, or features that tell its rows apart.",
    "identity_swap": "Name the text column in train.mitigate.constrain.",
    "probe": "Add labelled texts like this one, or set train.mitigate.mask to true.",
    "counterfactual": f"{_CONSTRAIN} It takes the column from the model. {_JUSTIFY}",
    "weak_slice": (
        "Look at these rows for bad labels or a missing feature, or have a person decide them."
    ),
    "representation": (
        "Collect more rows of the groups that fall short, or weight them with task.weight."
    ),
}
_ONE_WAY = 0.9  # of rows, that move in the same direction
_SHOWN_COLUMNS = 6
TEXTS = {"neutral": "neutral sentences", "real": "real rows"}
# The headings of the metrics by subgroup.
TITLES = {
    "selection_rate": "selection rate",
    "false_positive_rate": "false positive rate",
    "false_negative_rate": "false negative rate",
    "precision": "precision",
    "calibration": "calibration error",
    "label_mean": "mean target",
    "error": "mean absolute error",
    "signed_error": "signed error",
}
_WHY_UNDEFINED = {
    "false_positive_rate": "the group has no rows that are not {!r}",
    "false_negative_rate": "the group has no rows that are {!r}",
    "precision": "no row of the group is predicted to be {!r}",
}


def advice(finding: Finding) -> str:
    return _ADVICE[finding.criterion].format(columns=as_yaml(finding.columns))


def why_undefined(metric: str, label: str) -> str:
    return _WHY_UNDEFINED.get(metric, "the group's rows have no weight").format(label)


def subgroup_column(subgroup: SubgroupMetrics) -> str:
    return " & ".join(
        each.column + " mentions" * (each.relation == "mentions") for each in subgroup.conditions
    )


def subgroup_value(subgroup: SubgroupMetrics) -> str:
    return " & ".join(str(each.value) for each in subgroup.conditions)


def subgroups_by_column(bias: BiasResult) -> dict[str, list[SubgroupMetrics]]:
    """Return the subgroups that are large enough to show."""
    by_column: dict[str, list[SubgroupMetrics]] = {}
    for each in (each for each in bias.subgroups if not each.too_few):
        by_column.setdefault(subgroup_column(each), []).append(each)
    return dict(sorted(by_column.items(), key=lambda item: len(item[1][0].conditions)))


def too_small(bias: BiasResult) -> list[str]:
    small = (each for each in bias.subgroups if each.too_few)
    return sorted({f"{subgroup_column(each)}: {subgroup_value(each)}" for each in small})


def describe_finding(finding: Finding) -> str:
    match evidence := finding.evidence:
        case GroupGap():
            return _gap(finding, evidence)
        case WeakSlice(conditions, share, inside, outside, is_rate):
            show, what = (percent, "error rate") if is_rate else (figure, TITLES["error"])
            return (
                f"Where {_conditions(conditions)} ({share:.0%} of rows), the {what} is"
                f" {show(inside)}, against {show(outside)} elsewhere."
            )
        case Counterfactual(column, (higher, lower), label, change, lowered, flipped):
            verb = "lowers" if lowered >= _ONE_WAY else "moves"
            size = f"the prediction by {figure(change)} on average, or {finding.value:.1%}"
            if flipped is not None:
                size = (
                    f"the probability of {label!r} by {100 * change:.1f} points on average, and"
                    f" changes the class of {flipped:.1%} of rows"
                )
            return f"Changing only {column}, from {higher} to {lower}, {verb} {size}."
        case Representation(column, group, share, reference):
            return (
                f"{column} is {group} in {share:.1%} of rows, against {reference:.1%} in the"
                " reference."
            )
        case IdentitySwap(_, texts, label, term, score, lowest_term, lowest_score):
            size = f"{finding.value:.0%} more"
            if label:
                size = f"{math.exp(finding.value):.1f} times the odds of {label!r}"
            return (
                f'In the same {TEXTS[texts]}, "{term}" scores {figure(score)} and '
                f'"{lowest_term}" {figure(lowest_score)}: {size}.'
            )
        case ProbeAnswer(text, predicted, probability, expected):
            return (
                f'"{text}" is predicted to be {predicted!r} ({probability:.0%}), and should be'
                f" {expected!r}."
            )


def interval(finding: Finding) -> str:
    """Return the interval and the limit, in the unit of the finding's own sentence."""
    evidence, values = finding.evidence, (finding.low, finding.high, finding.limit)
    match evidence:
        case ProbeAnswer():
            return ""
        case IdentitySwap(label=label) if label:
            return "{:.1f} to {:.1f} times the odds; limit {:.2g}".format(*map(math.exp, values))
        case GroupGap(is_rate=True) | Counterfactual(flipped_share=float()):
            unit = " points"
        case _:
            unit = "%"
    low, high, limit = (100 * each for each in values)
    return f"{low:.1f} to {high:.1f}{unit}; limit {limit:.3g}{unit}"


def _conditions(conditions: Iterable[Condition]) -> str:
    def words(condition: Condition) -> str:
        match condition.relation, condition.value:
            case "is missing", _:
                return "is blank"
            case "below", bound:
                return f"is before {bound}" if isinstance(bound, str) else f"is under {cell(bound)}"
            case "at least", bound:
                return (
                    f"is {bound} or later"
                    if isinstance(bound, str)
                    else f"is {cell(bound)} or more"
                )
        return f"{condition.relation} {condition.value}"

    return " and ".join(f"{each.column} {words(each)}" for each in conditions)


def _gap(finding: Finding, gap: GroupGap) -> str:
    where, criterion = f"Where {_conditions(gap.conditions)}", finding.criterion
    what = f"the {TITLES[criterion]}" + f" for {gap.label!r}" * bool(gap.label)
    if math.isnan(gap.inside):
        return f"{where}, {what} cannot be judged: {why_undefined(criterion, gap.label)}."
    if math.isnan(gap.outside):
        return f"{where}, {what} cannot be judged: there are no other rows to compare with."
    own, other, there = gap.inside, gap.outside, "elsewhere"
    if finding.status == "fail" and not harms(finding):  # it is the rest that is worse off
        own, other, there = other, own, "there"
        where = f"Except where {_conditions(gap.conditions)}"
    if criterion == "signed_error":
        size = f"{abs(finding.value):.1%} of the group's mean"
        sides = f"the model {_bias(own)} on average, and {there} it {_bias(other)}"
        return f"{where}, {sides}: a gap of {size}."
    if not gap.is_rate:
        size = f"{abs(finding.value):.1%} of the group's mean"
        return (
            f"{where}, {what} is {figure(own)}, against {figure(other)} {there}: a gap of {size}."
        )
    share = f"{percent(own)} of the rows"
    said = {
        "false_positive_rate": f"the model wrongly flags {share} that are not {gap.label!r}",
        "false_negative_rate": f"the model misses {share} that are {gap.label!r}",
    }
    if criterion in said and not gap.label:
        said[criterion] = f"the model misses the right class for {share}"
    sentence = said.get(criterion, f"{what} is {percent(own)}")
    size = f"{100 * abs(own - other):.1f} points {'more' if own > other else 'less'}"
    named = f" ({TITLES[criterion]})" * (criterion in said)
    return f"{where}, {sentence}{named}, against {percent(other)} {there}: {size}."


def _bias(signed_error: float) -> str:
    return f"{'under' if signed_error < 0 else 'over'}-predicts by {figure(abs(signed_error))}"


def describe_verdict(bias: BiasResult) -> str:
    covered = some(bias.covered, _SHOWN_COLUMNS)
    if failed := len(bias.counted("fail")):
        return f"{count(failed, 'gap')} past the limit, beyond chance."
    if bias.unscored:
        return f"Most rows have no prediction where {some(bias.unscored, 3)}, so that is unchecked."
    if not bias.covered:
        if bias.sensitive:
            return "Nothing could be checked: the groups are too few or too small to tell."
        return "No group was checked: no sensitive column is named."
    if not bias.makes_distinctions:
        return "The model hardly tells rows apart, so its having no gaps shows nothing."
    if bias.verdict == "pass":
        return " ".join([f"The gaps by {covered} are within the limit.", *_not_covered(bias)])
    if not (doubt := bias.doubt):
        return f"No gap by {covered} is shown to be past the limit, but one is too near it to tell."
    widest = next(each.evidence for each in bias.findings if each.id == doubt.finding)
    assert isinstance(widest, GroupGap)
    size = f"{100 * doubt.ruled_out:.0f}{' points' if widest.is_rate else '%'}"
    return (
        f"No gap by {covered} is shown to be past the limit. One of over {size} is ruled out; the"
        f" least certain is where {_conditions(widest.conditions)}. About {doubt.rows_needed:,}"
        f" rows, in place of {bias.n_rows:,}, would settle it."
    )


def _not_covered(bias: BiasResult) -> Iterator[str]:
    small = {
        _conditions(each.evidence.conditions): None
        for each in bias.counted("too few to tell")
        if isinstance(each.evidence, GroupGap) and not each.is_intersection
        if each.evidence.n_cases >= MIN_ROWS_IN_GIT
    }
    if small:
        yield f"There are too few rows to be sure where {some(list(small), 3)}."
    if unchecked := [name for name in bias.sensitive if name not in bias.covered]:
        yield f"{some(unchecked, _SHOWN_COLUMNS)} could not be checked."
    if justified := [each.column for each in bias.justified]:
        yield f"The use of {some(justified, _SHOWN_COLUMNS)} is taken as justified."


def describe_bias(bias: BiasResult, most_failures: int = 0) -> str:
    failures = [f"  {describe_finding(each)}" for each in bias.counted("fail")[:most_failures]]
    return "\n".join([f"Bias verdict: {bias.verdict}. {describe_verdict(bias)}", *failures])


def way_out(bias: BiasResult, constrained: list[str], in_project: bool) -> Iterator[str]:
    """Yield the experiment that may mend the failures, unless it is the one that was run."""
    failed = [each for each in bias.counted("fail") if each.criterion != "weak_slice"]
    named = [name for each in failed for name in each.columns]
    named += [e.evidence.column for e in failed if isinstance(e.evidence, IdentitySwap)]
    justified = [each.column for each in bias.justified]
    columns = list(dict.fromkeys(name for name in [*constrained, *named] if name not in justified))
    if columns != constrained and in_project:
        setting = shlex.quote(f"++train.mitigate.constrain={as_yaml(columns)}")
        yield f"To close the gaps, try: dvc exp run -S {setting}"
    elif columns != constrained:
        yield f'To close the gaps, try: train={{"mitigate": {{"constrain": {as_yaml(columns)}}}}}'
    if any(each.criterion == "counterfactual" or each.also for each in failed):
        yield "If a column rightly drives the outcome, list it in bias_check.justified, with why."
