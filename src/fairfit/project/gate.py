"""`fairfit check`: the reasons, if any, why this version should not be merged."""

import json
from collections.abc import Iterator

from fairfit.bias.summary import BiasSummary
from fairfit.config.params import Check, Limit, load_params
from fairfit.errors import UserError, nearest, some
from fairfit.files import Json, load_json, load_result
from fairfit.project.staleness import stale_reasons
from fairfit.terminal import say
from fairfit.wording import figure


def failures(against: str | None, stale_only: bool) -> list[str]:
    settings = load_params().check
    if stale := stale_reasons():
        return [
            f"The results are stale: {some(stale, 8)}. Run dvc repro, and commit dvc.lock and"
            " metrics/."
        ]
    if stale_only:
        return []
    scores = load_json("metrics/evaluate.json") | load_json("metrics/train.json")
    found = [fault for limit in settings.limits for fault in _past_limit(limit, scores)]
    found += _unaccepted(settings)
    return found + (list(_regression(against)) if against else [])


def _past_limit(limit: Limit, scores: Json) -> Iterator[str]:
    known = {
        f"{part}.{name}": value
        for part in scores
        if isinstance(scores[part], dict)
        for name, value in scores[part].items()
    }
    name = limit.metric if "." in limit.metric else f"test.{limit.metric}"
    if not isinstance(value := known.get(name), int | float):
        raise UserError(f"check.limits: there is no metric {name!r}. {nearest(name, known)}")
    if limit.max is not None and value > limit.max:
        yield f"{name} is {figure(value)}, above the limit of {limit.max:g}."
    if limit.min is not None and value < limit.min:
        yield f"{name} is {figure(value)}, below the limit of {limit.min:g}."


def _unaccepted(settings: Check) -> list[str]:
    bias = load_result(BiasSummary, "metrics/bias_check.json")
    accepted = {each.id for each in settings.accepted if each.reason.strip()}
    open_findings = [each for each in bias.failed if accepted.isdisjoint(each.ids)]
    if not open_findings:
        return []
    lines = ["The bias check fails:", *(f"  {each.sentence}" for each in open_findings)]
    lines += [
        "To accept a finding, put its lines under `check:` in params.yaml, and write the reason:",
        "  accepted:",
    ]
    lines += [
        f'    - id: {json.dumps(each.id, ensure_ascii=False)}\n      reason: ""'
        for each in open_findings
    ]
    return ["\n".join(lines)]


def _regression(against: str) -> Iterator[str]:
    from fairfit.evaluation.comparison import AnotherTaskError
    from fairfit.project.comparing import compare
    from fairfit.project.revisions import WORKSPACE

    try:
        models = compare(against, WORKSPACE).models
    except AnotherTaskError as error:
        say(f"Not compared: {error}")
        return
    except UserError as error:
        yield str(error)
        return
    main = models.metrics[models.metric]
    if models.verdict == "worse":
        yield (
            f"The model is worse than {against} beyond noise: {models.metric}"
            f" {figure(main.old)} -> {figure(main.new)}."
        )
