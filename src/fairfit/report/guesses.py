"""Sentences on what `init` decided."""

from fairfit.config.params import Split
from fairfit.errors import some
from fairfit.preparation.guessing import Guesses
from fairfit.report.preparation import DROP_REASONS, describe_exclusion, split_cautions
from fairfit.wording import cell, count

_SHOWN_EXCLUSIONS = 20
_NAMED_KEY_COLUMNS = 2


def describe_guesses(guesses: Guesses) -> list[str]:
    exclusions = list(guesses.cleaned.exclusions.items())[:_SHOWN_EXCLUSIONS]
    dropped = guesses.cleaned.dropped.items()
    return [
        _task(guesses),
        _split(guesses.params.split),
        _sensitive(guesses),
        *split_cautions(guesses.split),
        *(f"Excluded {name}: {describe_exclusion(each)}." for name, each in exclusions),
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
    return f"Target: {plan.target}, {task}."


def _split(split: Split) -> str:
    if split.duplicates == "apart" and not split.group:
        return f"Split: {split.method}, row by row: equal rows count as different cases."
    key = some(split.key)
    if len(split.key) > _NAMED_KEY_COLUMNS:
        key = f"values in all {len(split.key)} key columns"
    return f"Split: {split.method}. Rows with the same {split.group or key} stay on one side."


def _sensitive(guesses: Guesses) -> str:
    sensitive, guessed = guesses.params.bias_check.sensitive, guesses.sensitive_is_guessed
    if not sensitive:
        return (
            f"Sensitive columns: none{' found by name' * guessed}. To check groups for bias, list"
            " them in bias_check.sensitive."
        )
    return f"Sensitive columns{', proposed from their names' * guessed}: {some(sensitive, 10)}."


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
