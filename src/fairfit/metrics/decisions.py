"""The metrics by which a binary classifier's decisions are judged."""

from fairfit.config.params import Costs, Decision
from fairfit.metrics.classification import ACCURACY, F1, PRECISION, RECALL
from fairfit.metrics.costs import cost_metric
from fairfit.metrics.metric import Metric
from fairfit.metrics.thresholds import DEFAULT_THRESHOLD

_LEAST_COST = 1e-6


def aim_of(rule: Decision) -> Metric:
    """Return the metric that the rule serves. A threshold is the best one for some costs."""
    if rule.costs:
        return cost_metric(rule.costs)
    if rule.has_aim:
        return F1 if rule.best else RECALL if rule.recall else PRECISION
    if rule.threshold == DEFAULT_THRESHOLD:
        return ACCURACY
    miss, false_alarm = (max(each, _LEAST_COST) for each in (1 - rule.threshold, rule.threshold))
    return cost_metric(Costs(miss=miss, false_alarm=false_alarm))


def decision_metrics(old: Decision, new: Decision) -> list[Metric]:
    """Return the metrics that judge a change from one rule to another.

    A new bare threshold cannot be its own judge: by the costs that it implies, it is always right.
    F1 then also sees one that flags nobody, where positives are too rare to move the accuracy.
    """
    if costly := next((rule for rule in (new, old) if rule.costs), None):
        return [aim_of(costly)]
    return [aim_of(new)] if new.has_aim or new == old else [aim_of(old), F1]


def possible_judges(rule: Decision) -> list[Metric]:
    """Return all that `decision_metrics` may later ask of a model with this rule."""
    return [aim_of(rule), F1]
