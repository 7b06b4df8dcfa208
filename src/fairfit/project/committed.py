"""Comparing the metrics that git holds, where the data cannot be reached."""

import json
import math
from collections.abc import Iterator

from fairfit.config.params import Params, load_params, parse_params
from fairfit.errors import AnotherTaskError, UserError
from fairfit.files import Json, load_json
from fairfit.metrics import METRICS
from fairfit.metrics.classification import F1
from fairfit.metrics.costs import COST
from fairfit.metrics.decisions import decision_metrics
from fairfit.project.tools import git_file
from fairfit.tables.schema import load_schema, parse_schema, rescaled
from fairfit.tasks import TASKS

_SCORES = "metrics/evaluate.json"


def committed_regressions(commit: str) -> Iterator[tuple[str, float, float]]:
    """Yield each judging metric that is worse now by more than its margin, with both scores."""
    before, after = parse_params(_text(commit, "params.yaml")), load_params()
    old, new = json.loads(_text(commit, _SCORES)), load_json(_SCORES)
    schemas = parse_schema(_text(commit, "schema.yaml")), load_schema("schema.yaml")
    is_rescaled = after.task.target in rescaled(*(each.columns for each in schemas))
    if is_rescaled or len({(each.task.target, each.task.type) for each in (before, after)}) > 1:
        raise AnotherTaskError("The target has changed.")
    judges = [n for n in _judges(before, after, new) if n in old["test"].keys() & new["test"]]
    if not judges:
        raise UserError("The committed metrics have no score in common to compare.")
    # Scores of the same rows share their luck. The baseline tells whether the rows are the same.
    widening = 1 if old["baseline"] == new["baseline"] else math.sqrt(2)
    for name in judges:
        was, now = old["test"][name], new["test"][name]
        if METRICS[name].sign * (now - was) > widening * (_margin(name, old) or _margin(name, new)):
            yield name, was, now


def _text(commit: str, path: str) -> str:
    if (contents := git_file(commit, path)) is None:
        raise AnotherTaskError(f"{commit[:7]} has no {path}.")
    return contents.decode("utf-8-sig")


def _judges(before: Params, after: Params, scores: Json) -> list[str]:
    defaults = {task.default_metric.name for task in TASKS.values()}
    names = [after.train.metric, *(name for name in scores["low"] if name in defaults)]
    if after.task.positive is not None:
        old, new = before.train.decision, after.train.decision
        has_same_costs = new.costs is not None and old.costs == new.costs
        aims = (each.name for each in decision_metrics(old, new))
        names += [F1.name if name == COST.name and not has_same_costs else name for name in aims]
    return list(dict.fromkeys(names))


def _margin(name: str, scores: Json) -> float:
    """Return the distance to the good end of the interval. The other allows for unseen rows."""
    end = scores["high" if METRICS[name].greater_is_better else "low"]
    return float(abs(end[name] - scores["test"][name])) if name in end else 0
