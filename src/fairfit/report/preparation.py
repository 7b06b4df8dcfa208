"""Sentences on cleaning and splitting."""

from fairfit.errors import some
from fairfit.preparation.cleaning import CleanResult, DropReason
from fairfit.preparation.exclusions import Exclusion, Reason
from fairfit.preparation.splitting import SplitResult
from fairfit.wording import count

_EXCLUSIONS: dict[Reason, str] = {
    "listed": "listed in clean.drop",
    "task_id": "the identifier (task.id)",
    "task_weight": "the weight (task.weight)",
    "task_exposure": "the exposure (task.exposure): predictions are in proportion to it",
    "split_group": "the group (split.group): no test row shares one with a training row",
    "all_missing": "wholly blank",
    "constant": "constant",
    "row_counter": "a row counter",
    "identifier": "an identifier: it names rows and does not describe them",
    "target_copy": "a leak: it is a copy of the target, or predicts it far better than all else",
    "target_bins": "a leak: it is the target cut into bands",
    "telling_pattern": "a leak: its being {pattern} tells whether the target is {label}",
    "target_sum": "a leak: the target is a sum or a weighted mean of {columns}",
    "target_product": "a leak: the target is a product or ratio of {columns}",
    "target_rule": "a leak: the target follows by a rule from {columns}",
    "one_outcome": "a leak: it is filled in only where the target is {label}",
    "recorded_leak": "a leak: it was found to be one before, and is listed in clean.excluded",
    "derived_from_leak": "a leak: it is derived from {columns}, or all but repeats it",
}
DROP_REASONS: dict[DropReason, str] = {
    "missing_target": "the target is blank",
    "clean_filter": "clean.filter leaves it out",
    "no_weight": "the weight is blank or zero",
    "no_exposure": "the exposure is blank or zero",
    "oversampled": "they look oversampled, as repeats or blends of others in their class"
    " (clean.oversampled)",
    "missing_time": "split.time is blank",
    "missing_feature": "a feature is blank",
}


def describe_exclusion(exclusion: Exclusion) -> str:
    return _EXCLUSIONS[exclusion.reason].format(
        columns=some(exclusion.columns, 8),
        pattern=exclusion.pattern,
        label={None: "zero", "": "not zero"}.get(exclusion.label, repr(exclusion.label)),
    )


def describe_cleaning(cleaned: CleanResult) -> str:
    lines = [f"Kept {count(cleaned.n_rows)} and {count(len(cleaned.plan.features), 'feature')}."]
    lines += [f"  Excluded {n}: {describe_exclusion(e)}" for n, e in cleaned.exclusions.items()]
    lines += [f"  Dropped {count(n)}: {DROP_REASONS[why]}" for why, n in cleaned.dropped.items()]
    if cleaned.unrecorded:
        lines.append(f"To keep {some(cleaned.unrecorded)} out as the data grows: fairfit redraft")
    return "\n".join(lines)


def split_cautions(split: SplitResult) -> list[str]:
    if not split.overlap_rows:
        return []
    return [
        f"Overlap: {count(split.overlap_rows)} with the key or group of a row on the other side "
        "are on neither side. Only the final model learns from them."
    ]


def describe_split(split: SplitResult) -> str:
    sizes = f"{split.train_rows:,} rows to train on and {split.test_rows:,} to test on."
    return "\n".join([sizes, *split_cautions(split)])
