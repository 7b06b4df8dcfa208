"""Sentences on a model's scores, and on what they are held against."""

from collections.abc import Iterator

from fairfit.errors import some
from fairfit.evaluation.evaluation import Evaluation
from fairfit.evaluation.regression import RegressionDetails
from fairfit.evaluation.simple_rules import Rule
from fairfit.metrics import METRICS
from fairfit.metrics.classification import (
    ACCURACY,
    BALANCED_ACCURACY,
    PRECISION,
    RECALL,
    WITHIN_ONE,
)
from fairfit.metrics.regression import MAE
from fairfit.report.rendering import as_yaml
from fairfit.report.results import RunResults
from fairfit.wording import figure, percent, span


def score_line(evaluation: Evaluation) -> str:
    name, test = evaluation.metric, evaluation.test[evaluation.metric]
    return (
        f"Test {METRICS[name].label}: {figure(test.value)} (95% interval"
        f" {span(test.low, test.high)}); baseline {figure(evaluation.baseline.get(name))}."
    )


def direction(evaluation: Evaluation) -> str:
    return f"{'More' if METRICS[evaluation.metric].greater_is_better else 'Less'} is better."


def against_baseline(evaluation: Evaluation) -> str:
    verdict, rule = evaluation.against_baseline, evaluation.rule
    if verdict is None:
        return "The test rows are too few to tell whether the model beats the baseline."
    if verdict != "better":
        return _no_better("the baseline, a naive guess", verdict)
    if rule is None:
        return "The model is better than the baseline, a naive guess, beyond chance."
    if rule.verdict == "better":
        return "The model is better than the baseline and the best simple rule, beyond chance."
    return _no_better("a simple rule", rule.verdict)


def _no_better(rival: str, verdict: str | None) -> str:
    reason = "it is worse" if verdict == "worse" else "the difference is within chance"
    return f"The model is no better than {rival}: {reason}."


def rivals(run: RunResults) -> Iterator[str]:
    """Yield what the baseline and the simple rule do."""
    evaluation, plan = run.evaluation, run.plan
    guess, label = evaluation.guess, METRICS[evaluation.metric].label
    if costs := evaluation.cost_of_flagging:
        yield (
            f"Flagging nobody costs {figure(costs[0])} a row, and flagging everybody"
            f" {figure(costs[1])}. The baseline flags {'everybody' if guess.value else 'nobody'}."
        )
    elif guess.probability is not None:
        yield (
            f"The baseline always predicts {plan.classes[int(guess.value)]!r}, with its share of"
            f" {percent(guess.probability)} as the probability."
        )
    else:
        unit = f" for each unit of {plan.exposure}" if plan.exposure else ""
        yield f"The baseline always predicts {figure(guess.value)}{unit}."
    if found := evaluation.rule:
        yield f"The best simple rule is {_rule(found.rule)}: its {label} is {figure(found.score)}."


def _rule(rule: Rule) -> str:
    what = {0.0: "the last value", 1.0: "the mean"}.get(rule.window)
    what = what or f"the mean of the latest {rule.window:.0%} of rows"
    return f"{what} by {' and '.join(rule.keys)}" if rule.keys else what


def in_plain_words(run: RunResults) -> str:
    details, test, plan = run.evaluation.details, run.evaluation.test, run.plan
    if isinstance(details, RegressionDetails):
        if plan.task.tweedie_power:
            return (
                f"For the test rows it predicts a total of {figure(details.predicted_total)}, and"
                f" the actual one is {figure(details.actual_total)}."
            )
        share, close = details.mae_share_of_mean, percent(details.within_tolerance)
        size = "" if share is None else f", or {percent(share)} of the mean"
        return (
            f"It is off by {figure(test[MAE.name].value)} on average{size}. {close} of predictions"
            f" are within {details.tolerance} of the actual value."
        )
    if close_enough := test.get(WITHIN_ONE.name):
        return (
            f"It has the grade right in {percent(test[ACCURACY.name].value)} of rows, and is within"
            f" one grade in {percent(close_enough.value)}."
        )
    if not plan.task.has_threshold:
        found = percent(test[BALANCED_ACCURACY.name].value)
        return f"On average it finds {found} of the rows of each class."
    positives = f"rows where {plan.target} is {plan.classes[1]!r}"
    if not details.per_class[1].n_rows:
        return f"Among the test rows there are no {positives}."
    recall, precision = (percent(test[metric.name].value) for metric in (RECALL, PRECISION))
    return (
        f"It finds {recall} of the {positives}, and is right {precision} of the times it says so."
    )


def other_scores(run: RunResults) -> Iterator[str]:
    """Yield the scores under other assumptions than the headline's."""
    evaluation, label = run.evaluation, METRICS[run.evaluation.metric].label
    own = figure(evaluation.test[evaluation.metric].value)
    if leaks := evaluation.with_leaks:
        them = "them" if leaks.columns[1:] else "it"
        yield (
            f"With {some(leaks.columns)}, left out as a possible leak, the {label} is"
            f" {figure(leaks.score)}; without {them}, {own}. If you will know {them} at the time of"
            " prediction, write under clean in params.yaml:"
            f" keep: {as_yaml([*run.params.clean.keep, *leaks.columns])}"
        )
    if main := evaluation.without_main:
        yield (
            f"Most of the skill comes from {main.columns[0]}: without it, the {label} is"
            f" {figure(main.score)}, against {own}. Drop it if it is not known at the time of"
            " prediction."
        )
    if (future := evaluation.future) and future.differs:
        also = "" if run.params.split.time else f" and split.time to {future.column}"
        yield (
            f"Fitted on the past and scored on the future ({future.column} from {future.cutoff}),"
            f" the {label} is {figure(future.score.value)}, against"
            f" {figure(future.shuffled.value)} shuffled. To predict ahead, split by time: set"
            f" split.method to time{also}."
        )
    if (new := evaluation.new_entities) and new.differs and new.worse:
        setting = f"split.key to {as_yaml(new.key)}" if new.key[1:] else "split.group"
        yield (
            f"The score holds for a {new.column} that the model has seen. For a new one, the"
            f" {label} is {figure(new.score.value)}, against {figure(new.shuffled.value)}. To"
            f" predict for new ones, set {setting}."
        )
