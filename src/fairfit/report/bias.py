"""Sentences on bias."""

import math
from collections.abc import Iterable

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
from fairfit.bias.subgroups import SubgroupMetrics
from fairfit.config.params import Criterion
from fairfit.wording import cell, count, figure, percent

_FOR_ERROR_RATES = "Check the labels of this group, add rows of it, or try train.mitigate.reweight."
ADVICE: dict[Criterion, str] = {
    "false_positive_rate": _FOR_ERROR_RATES,
    "false_negative_rate": _FOR_ERROR_RATES,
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
            return f"Where {_conditions(evidence.conditions)}, {_gap(finding, evidence)}."
        case WeakSlice(conditions, share, inside, outside, is_rate):
            show, what = (percent, "error rate") if is_rate else (figure, TITLES["error"])
            return (
                f"Where {_conditions(conditions)} ({share:.0%} of rows), the {what} is"
                f" {show(inside)}, against {show(outside)} elsewhere."
            )
        case Counterfactual(column, change, scale, flipped):
            size = f"{figure(change)} on average, {finding.value:.1%} of its {scale}"
            if flipped is not None:
                size = (
                    f"{100 * change:.1f} points on average, and changes the class of {flipped:.1%}"
                )
                size += " of rows"
            return f"Changing only {column} moves the prediction by {size}."
        case Representation(column, group, share, reference):
            return (
                f"{column} is {group} in {share:.1%} of rows, against {reference:.1%} in the"
                " reference."
            )
        case IdentitySwap(texts, label, term, score, lowest_term, lowest_score):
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
    what = f"the {TITLES[finding.criterion]}" + f" for {gap.label!r}" * bool(gap.label)
    if math.isnan(gap.outside):
        return f"{what} cannot be judged: there are no other rows to compare with"
    if math.isnan(gap.inside):
        return f"{what} cannot be judged: {why_undefined(finding.criterion, gap.label)}"
    if gap.scale == "rate":
        return (
            f"{what} is {percent(gap.inside)}, against {percent(gap.outside)} elsewhere:"
            f" a gap of {100 * abs(finding.value):.1f} points"
        )
    sides = f"{what} is {figure(gap.inside)}, against {figure(gap.outside)} elsewhere"
    if finding.criterion == "signed_error":
        sides = f"the model {_bias(gap.inside)} on average, and elsewhere it {_bias(gap.outside)}"
    base = "the group's mean" if gap.scale == "mean" else "the standard deviation"
    return f"{sides}: a gap of {abs(finding.value):.1%} of {base}"


def _bias(signed_error: float) -> str:
    return f"{'under' if signed_error < 0 else 'over'}-predicts by {figure(abs(signed_error))}"


def describe_verdict(bias: BiasResult) -> str:
    checks = count(bias.n_checked, "check")
    if failed := len(bias.counted("fail")):
        return f"{failed} of {checks} found a gap past the limit, beyond chance."
    if unsure := len(bias.counted("inconclusive")):
        return (
            f"No gap is shown to be past the limit, but {unsure} of {checks} need more rows to"
            " tell."
        )
    if bias.n_checked:
        return f"Every gap in {checks} is shown to be within the limit."
    if bias.sensitive:
        return "Nothing could be checked: the groups are too few or too small to tell."
    return "No group was checked: no sensitive column is named."


def describe_bias(bias: BiasResult, most_failures: int = 0) -> str:
    failures = [f"  {describe_finding(each)}" for each in bias.counted("fail")[:most_failures]]
    return "\n".join([f"Bias verdict: {bias.verdict}. {describe_verdict(bias)}", *failures])
