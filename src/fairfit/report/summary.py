"""The sentences on a run that the terminal, the report and the model card share."""

from collections.abc import Iterator

from fairfit.config.params import Decision
from fairfit.errors import some
from fairfit.metrics.classification import ACCURACY
from fairfit.metrics.regression import R2
from fairfit.preparation.exclusions import Exclusion
from fairfit.report.bias import describe_bias, way_out
from fairfit.report.preparation import DROP_REASONS, describe_exclusion, split_cautions
from fairfit.report.reading import describe_note, describe_rejections
from fairfit.report.results import RunResults
from fairfit.report.scores import against_baseline, other_scores, rivals, score_line
from fairfit.report.training import describe_ignored, training_cautions
from fairfit.wording import cell, count, percent

_FEW_GROUPS = 100
_ALL_BUT_PERFECT = 0.995
_SPLITS = {
    "stable": "drawn by a hash of each row's key, so they stay the same as the data grows",
    "random": "drawn at random",
    "stratified": "drawn at random within each band or class of the target",
    "time": "the latest in time",
    "given": "those of the given test file",
}


def source_name(run: RunResults) -> str:
    return file_name(run.params.ingest.source)


def file_name(source: str) -> str:
    """Return the file's name without its folders, or a URL's query, which may hold a secret."""
    return source.split("?")[0].rstrip("/").split("/")[-1]


def test_rows(run: RunResults) -> str:
    method = _SPLITS[run.params.split.method]
    return f"{count(run.evaluation.n_rows)} that the model never saw: {method}"


def cautions(run: RunResults) -> Iterator[str]:
    """Yield what a reader must know to take the headline score rightly."""
    evaluation = run.evaluation
    if condition := run.cleaned.target_filter:
        yield f"The score holds only for rows that pass a filter on the target: {condition}."
    yield from other_scores(run)
    if evaluation.n_groups < _FEW_GROUPS:
        cases = count(evaluation.n_groups, "group" if run.params.split.group else "distinct case")
        yield f"The test rows hold only {cases}, so the interval is itself rough."
    skill = evaluation.test.get(ACCURACY.name) or evaluation.test.get(R2.name)
    if skill and skill.value > _ALL_BUT_PERFECT:
        yield "The score is all but perfect. Make sure that no column gives the answer away."
    yield from split_cautions(run.split)
    yield from training_cautions(run.trained)
    yield from describe_ignored(run.finalized, named=False)  # the model card names no row


def left_out(run: RunResults) -> Iterator[str]:
    """Yield the columns that are not features, the leaks first, and then the rows not used."""
    by_reason: dict[str, list[str]] = {}
    for name, each in sorted(run.cleaned.exclusions.items(), key=lambda item: not item[1].is_leak):
        by_reason.setdefault(describe_exclusion(each), []).append(name)
    yield from (f"{some(names, 12)}: {reason}." for reason, names in by_reason.items())
    constrained = run.params.train.mitigate.constrain
    if hidden := [name for name in constrained if run.plan.features.get(name, "text") != "text"]:
        yield f"{some(hidden, 12)}: constrained (train.mitigate.constrain), so not read."
    if run.params.clean.features:
        yield "Any column that clean.features does not list."
    if n_rejected := run.validated.n_rejected:
        listed = " (reports/rejected.csv)" * run.in_project
        yield f"{count(n_rejected)}: rejected by the schema{listed}."
    yield from (f"{count(n)}: {DROP_REASONS[why]}." for why, n in run.cleaned.dropped.items())


def surprises(run: RunResults) -> Iterator[str]:
    """Yield what was left out that the user did not ask for, and may not expect."""
    if run.validated.n_rejected:
        yield describe_rejections(run.validated, listed_in=None)
    if n_rows := run.cleaned.dropped.get("oversampled"):
        yield f"Dropped {count(n_rows)}: {DROP_REASONS['oversampled']}."
    yield from describe_ignored(run.finalized, named=True)
    for name, each in run.cleaned.exclusions.items():
        if each.is_leak:
            yield _excluded(name, each)


def guessed_identifiers(run: RunResults, named: str | None) -> Iterator[str]:
    for name, each in run.cleaned.exclusions.items():
        if (
            each.reason in ("row_counter", "identifier", "task_id", "task_exposure")
            and name != named
        ):
            yield _excluded(name, each)


def _excluded(name: str, exclusion: Exclusion) -> str:
    return f"Excluded {name}: {describe_exclusion(exclusion)}. clean.keep overrules that."


def reading_notes(run: RunResults) -> list[str]:
    return list(map(describe_note, run.ingested.notes + run.validated.notes[:20]))


def settings(run: RunResults) -> Iterator[str]:
    """Yield the choices that change what the model predicts, or what its scores mean."""
    plan, train = run.plan, run.params.train
    if (threshold := run.trained.threshold) is not None:
        yield (
            f"It predicts {plan.classes[1]!r} from a probability of {percent(threshold)}"
            f"{_decision(train.decision)}."
        )
    if train.text_model:
        yield f"Texts are also read by the pretrained encoder {train.text_model}."
    if plan.weight:
        yield f"Rows are weighted by {plan.weight}, in fitting and in every score."
    if reweighted := train.mitigate.reweight:
        yield f"Training rows are reweighted to balance {some(reweighted)}. The scores are not."
    if train.mitigate.mask:
        yield "All identity terms in a text are read as one word."
    if constrained := train.mitigate.constrain:
        yield f"It was trained under a constraint on the gaps by {some(constrained)}."
    for way, names in (("falls", train.monotone.increasing), ("rises", train.monotone.decreasing)):
        if names:
            yield f"All else equal, its prediction never {way} with more of {some(names, 12)}."


def _decision(rule: Decision) -> str:
    if rule.costs:
        costs = (
            f"a miss at {cell(rule.costs.miss)} and a false alarm at {cell(rule.costs.false_alarm)}"
        )
        return f", which costs the least with {costs}"
    if rule.recall or rule.top:
        aim = f"find {rule.recall:.0%} of them" if rule.recall else f"flag {rule.top:.0%} of rows"
        return f", chosen to {aim}"
    return ", chosen for the best F1" * bool(rule.best)


def describe_run(run: RunResults) -> str:
    constrained = run.params.train.mitigate.constrain
    advice = way_out(run.bias, constrained, run.in_project) if run.plan.task.n_outputs == 1 else []
    scores = [score_line(run.evaluation), against_baseline(run.evaluation), *rivals(run)]
    return "\n".join([*scores, *cautions(run), describe_bias(run.bias, most_failures=2), *advice])
