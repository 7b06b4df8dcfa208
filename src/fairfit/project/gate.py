"""`fairfit check`: the reasons, if any, why this version should not be merged."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fairfit.bias.summary import BiasSummary, FailedFinding
from fairfit.config.params import Check, Limit, load_params
from fairfit.errors import AnotherTaskError, UserError, nearest, some
from fairfit.files import Json, load_json, load_result
from fairfit.project.locks import Lock
from fairfit.project.remotes import unpushed_data
from fairfit.project.staleness import stale_reasons
from fairfit.project.tools import git, git_file
from fairfit.tables.readers.sources import is_url
from fairfit.terminal import say
from fairfit.wording import figure

_BRANCHES = ("refs/heads/", "refs/remotes/")


def failures(against: str | None, stale_only: bool) -> list[str]:
    params = load_params()
    if stale := stale_reasons():
        return [
            f"The results are stale: {some(stale, 8)}. Run dvc repro, and commit dvc.lock and"
            " metrics/."
        ]
    if stale_only:
        return []
    source, settings = params.ingest.source, params.check
    if not is_url(source) and not Path(source).exists() and (lacking := unpushed_data()):
        return [f"The remote answers, but lacks {some(lacking)}. Run dvc push."]
    scores = load_json("metrics/evaluate.json") | load_json("metrics/train.json")
    found = [fault for limit in settings.limits for fault in _past_limit(limit, scores)]
    bias = load_result(BiasSummary, "metrics/bias_check.json")
    findings = {"The bias check fails:": bias.failed}
    try:
        findings[f"The model is worse than {against} beyond noise:"] = _regressions(against)
    except AnotherTaskError as error:
        say(f"Not compared: {error}")
    except UserError as error:
        found.append(str(error))
    return found + _unaccepted(findings, settings)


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


def _unaccepted(findings: dict[str, list[FailedFinding]], settings: Check) -> list[str]:
    accepted = {each.id for each in settings.accepted if each.reason.strip()}
    lines, entries = [], []
    for title, own in findings.items():
        if left := [each for each in own if accepted.isdisjoint(each.ids)]:
            lines += [title, *(f"  {each.sentence}" for each in left)]
            entries += [json.dumps(each.id, ensure_ascii=False) for each in left]
    return lines and [
        *lines,
        "To accept a finding, put its lines under `check:` in params.yaml, and write the reason:",
        "  accepted:",
        *(f'    - id: {each}\n      reason: ""' for each in entries),
    ]


def _regressions(against: str | None) -> list[FailedFinding]:
    """An id names the inputs of both runs, so that accepting it covers no other regression."""
    if not against:
        return []
    from fairfit.project.committed import committed_regressions
    from fairfit.project.comparing import compare
    from fairfit.project.revisions import WORKSPACE, NoDataError, commit_of

    commit = commit_of(base := _branch_point(against))
    try:
        models = compare(base, WORKSPACE).models
        judged = {name: models.metrics[name] for name in models.judges}
        worse = [(n, each.old, each.new) for n, each in judged.items() if each.verdict == "worse"]
    except NoDataError as error:
        if unpushed_data() is not None:
            raise UserError(f"{error}\nThe remote answers. Run dvc push --all-commits.") from None
        say("The data cannot be reached, so the committed metrics are compared.")
        worse = list(committed_regressions(commit))
    locks = Lock.parse(git_file(commit, "dvc.lock") or ""), Lock.read()
    runs = "-".join(each.fingerprint()[:8] for each in locks)
    return [
        FailedFinding(f"regression:{name}:{runs}", f"{name} {figure(old)} -> {figure(new)}.")
        for name, old, new in worse
    ]


def _branch_point(name: str) -> str:
    """Return where this branch left the other, whose later gains are no fault of this one's."""
    with suppress(UserError):
        if git("rev-parse", "--symbolic-full-name", name).startswith(_BRANCHES):
            tip, point = git("rev-parse", name), git("merge-base", name, "HEAD")
            if point != tip:
                say(f"{name} has moved on. Comparing with {point[:7]}, where this branch left it.")
                return point
    return name
