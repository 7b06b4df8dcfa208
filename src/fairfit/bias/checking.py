"""Every check, run on rows that the model that scored them never saw."""

from dataclasses import dataclass

import pandas as pd

from fairfit.arrays import Array
from fairfit.bias import text
from fairfit.bias.counterfactuals import counterfactuals
from fairfit.bias.findings import TOO_FEW, Claim, judge
from fairfit.bias.groups import Group, column_groups, compare_groups
from fairfit.bias.makeup import proxies, representation
from fairfit.bias.slices import weak_slices
from fairfit.config.params import BiasCheck
from fairfit.errors import UserError, require_columns
from fairfit.files import Json
from fairfit.metrics.scores import Outcomes
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.sensitive import subgroup_labels


@dataclass(frozen=True)
class Scored:
    table: pd.DataFrame
    outcomes: Outcomes
    units: Array
    classes: list[str]
    features: list[str]  # other than text
    texts: list[str]
    chances: bool = True  # the scores are probabilities


def check_bias(scored: Scored, settings: BiasCheck, predictor: Predictor | None = None) -> Json:
    """With the model itself at hand, it is also asked about rows that are changed or made up."""
    table, outcomes, units = scored.table, scored.outcomes, scored.units
    require_columns(settings.sensitive, table.columns, "bias_check.sensitive")
    labels = {name: subgroup_labels(table[name]) for name in settings.sensitive}
    kinds = {name: text.identity_kinds(settings, table[name]) for name in scored.texts}
    mentioned: list[Group] = [
        each for n in scored.texts for each in text.mention_groups(n, table[n], kinds[n])
    ]
    groups, claims = compare_groups(
        column_groups(labels) + mentioned,
        outcomes,
        units,
        scored.classes,
        settings.tolerance,
        scored.chances,
    )
    claims += weak_slices(table[scored.features], outcomes, units)
    claims += representation(labels, units, settings.reference)
    swaps: list[Json] = []
    if predictor:
        claims += counterfactuals(predictor, table, settings.sensitive, settings.tolerance)
        claims += _probes(predictor, scored, settings)
        for name in scored.texts:
            scores, found = text.identity_swaps(
                predictor, table, name, kinds[name], settings.tolerance
            )
            swaps, claims = swaps + scores, claims + found

    verdict, findings = judge(claims, settings.criteria)
    return {
        "verdict": verdict,
        "rows": len(table),
        "sensitive": settings.sensitive,
        "checked": sum(each["counts"] and each["status"] != TOO_FEW for each in findings),
        "findings": findings,
        "groups": groups,
        "too_small": sorted(
            {f"{each['column']}: {each['group']}" for each in groups if each["too_few"]}
        ),
        "proxies": proxies(table[scored.features], labels, units),
        "identity_scores": swaps,
        "identity_aucs": text.identity_aucs(mentioned, outcomes)
        if len(scored.classes) == 2
        else [],
    }


def _probes(predictor: Predictor, scored: Scored, settings: BiasCheck) -> list[Claim]:
    if not settings.probes:
        return []
    if not (scored.texts and scored.classes):
        raise UserError("bias_check.probes is for a model that gives classes to a text column.")
    return list(text.probe_claims(predictor, scored.texts[0], settings.probes))


def scored_by(
    predictor: Predictor, table: pd.DataFrame, outcomes: Outcomes, units: Array
) -> Scored:
    plan = predictor.plan
    texts = [name for name, kind in plan.kinds.items() if kind == "text"]
    return Scored(
        table, outcomes, units, plan.classes, [n for n in plan.kinds if n not in texts], texts
    )


def with_status(bias: Json, status: str) -> list[Json]:
    """The findings that count towards the verdict and have this status."""
    return [each for each in bias["findings"] if each["counts"] and each["status"] == status]
