"""Sentences on training."""

from collections.abc import Iterator

from fairfit.errors import some
from fairfit.metrics import METRICS
from fairfit.report.mitigation import describe_mitigation
from fairfit.report.training_results import FinalizeResult, TrainResult
from fairfit.selection.progress import Event, Refitting, Scored, Started
from fairfit.wording import count, figure


def describe_event(event: Event) -> str:
    match event:
        case Started(n_candidates, n_folds):
            return (
                f"Cross-validating {count(n_candidates, 'candidate')} on {count(n_folds, 'fold')}"
            )
        case Scored(number, n_candidates, name, metric, score):
            return f"  {number} of {n_candidates}: {name}: {METRICS[metric].label} {figure(score)}"
        case Refitting(names, n_rows):
            return f"Fitting {'; '.join(names)} on all {n_rows:,} training rows"


def training_cautions(trained: TrainResult) -> Iterator[str]:
    if rare := [f"{label!r} ({count(n_rows)})" for label, n_rows in trained.rare_classes.items()]:
        yield (
            f"Rare classes in the training rows: {some(rare)}. They are kept, but are too rare to"
            " learn or score well."
        )
    if trained.mitigation:
        yield describe_mitigation(trained.mitigation)


def describe_training(trained: TrainResult) -> str:
    label, score = METRICS[trained.metric].label, figure(trained.cv.get(trained.metric))
    return "\n".join([*training_cautions(trained), f"Cross-validated {label}: {score}"])


def describe_ignored(finalized: FinalizeResult, named: bool) -> Iterator[str]:
    if ignored := finalized.ignored:
        names = f" ({some(ignored)})" * named
        yield (
            f"Not learnt from, but scored: {count(len(ignored))} with a target far from all others"
            f"{names}. If that is no mistake, set train.outliers: keep."
        )


def describe_final(finalized: FinalizeResult) -> str:
    fitted = f"Fitted the final model on all {count(finalized.n_rows)}."
    return "\n".join([fitted, *describe_ignored(finalized, named=True)])
