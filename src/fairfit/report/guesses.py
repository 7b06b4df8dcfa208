"""Sentences on what `init` decided."""

from collections.abc import Iterator

from fairfit.config.params import Params, Split
from fairfit.errors import some
from fairfit.preparation.guessing import Guesses
from fairfit.preparation.plan import Plan
from fairfit.report.preparation import DROP_REASONS, describe_exclusion, split_cautions
from fairfit.wording import cell, count

_SHOWN_EXCLUSIONS = 20
_NAMED_KEY_COLUMNS = 2
_KINDS = {
    "poisson": "a count, with the Poisson loss. To change that, set task.loss to squared_error, or"
    " task.type to classification",
    "tweedie": "an amount with many zeros, with the Tweedie loss. To change that, set task.loss to"
    " squared_error",
    "ordinal": "ordered grades: {classes}. To change that, set task.ordered to false, or task.type"
    " to regression",
}


def describe_guesses(guesses: Guesses) -> list[str]:
    exclusions = list(guesses.cleaned.exclusions.items())[:_SHOWN_EXCLUSIONS]
    dropped = guesses.cleaned.dropped.items()
    return [
        _task(guesses),
        *_target_notes(guesses.cleaned.plan),
        _split(guesses.params.split),
        *_split_notes(guesses.params),
        _sensitive(guesses),
        *split_cautions(guesses.split),
        *(f"Excluded {name}: {describe_exclusion(each)}." for name, each in exclusions),
        *["To use an excluded column all the same, list it in clean.keep."]
        * any(e.is_guessed for _, e in exclusions),
        *(f"Will drop {count(n_rows)}: {DROP_REASONS[reason]}." for reason, n_rows in dropped),
        *_missing_values(guesses),
    ]


def _task(guesses: Guesses) -> str:
    plan, share = guesses.cleaned.plan, guesses.positive_share
    task = f"{len(plan.classes)} classes" if plan.task.is_classifier else plan.task.type
    if share is not None:
        task += f", of which {plan.classes[1]!r} ({share:.0%} of rows) is the positive one"
    if guesses.params.train.decision.best:
        task += ". The threshold is the one with the best F1"
    if change := _KINDS.get(plan.task.name):
        task = change.format(classes=some(plan.classes, 10))
    return f"Target: {plan.target}, {task}."


def _target_notes(plan: Plan) -> Iterator[str]:
    if plan.task.tweedie_power and not plan.exposure:
        yield "If rows were observed for different times or sizes, name that column: task.exposure."
    low, high = plan.bounds
    ends = [
        f"{word} {cell(end)}" for word, end in (("below", low), ("above", high)) if end is not None
    ]
    if ends:
        yield f"No prediction will be {' or '.join(ends)}. task.bounds overrules that."


def _split(split: Split) -> str:
    if split.duplicates == "apart" and not split.group:
        return f"Split: {split.method}, row by row: equal rows count as different cases."
    key = some(split.key)
    if len(split.key) > _NAMED_KEY_COLUMNS:
        key = f"values in all {len(split.key)} key columns"
    return f"Split: {split.method}. Rows with the same {split.group or key} stay on one side."


def _split_notes(params: Params) -> Iterator[str]:
    split = params.split
    if split.near_copies == "together":
        yield "Many rows are near-copies of others, and stay on their side."
    if split.time and split.method != "time":
        yield f"Time is {split.time}. To test on the latest rows, set split.method to time."


def _sensitive(guesses: Guesses) -> str:
    sensitive, guessed = guesses.params.bias_check.sensitive, guesses.sensitive_is_guessed
    if not sensitive:
        return (
            f"Sensitive columns: none{' found' * guessed}. To check groups for bias, list"
            " them in bias_check.sensitive."
        )
    how = ", proposed from their names and values" * guessed
    return f"Sensitive columns{how}: {some(sensitive, 10)}."


def _missing_values(guesses: Guesses) -> list[str]:
    lines = [
        f"In {name}, {some(column.missing)} counts as missing."
        for name, column in guesses.columns.items()
        if column.missing
    ]
    for value in dict.fromkeys(guesses.spikes.values()):
        names = [name for name, own in guesses.spikes.items() if own == value]
        lines.append(
            f"{cell(value)} is a spike far from the other values in {some(names, 15)}. If it means "
            f'"no value", add `missing: [{value:.15g}]` to each in schema.yaml.'
        )
    return lines
