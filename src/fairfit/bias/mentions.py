"""Texts that mention an identity, as subgroups."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Real
from fairfit.bias.evidence import Condition
from fairfit.bias.subgroups import Subgroup
from fairfit.config.params import BiasCheck
from fairfit.metrics.classification import ROC_AUC
from fairfit.metrics.metric import Outcomes
from fairfit.preparation.identities import ALSO_COLOURS, FORMS, KINDS, are_colours, term_pattern

_ANY_TERM = "an identity"


@dataclass(frozen=True)
class IdentityAUCs:
    identity: str
    size: int
    subgroup_auc: Real
    bpsn_auc: Real  # background positive, subgroup negative
    bnsp_auc: Real


def identity_terms(settings: BiasCheck, texts: pd.Series) -> dict[str, list[str]]:
    """Return the terms to check in these texts, by kind."""
    left_out = [*map(str.lower, settings.not_identities), *ALSO_COLOURS * are_colours(texts)]
    kinds = {kind: [t for t in terms if t not in left_out] for kind, terms in KINDS.items()}
    for each in settings.identities:
        terms = [*kinds.get(each.kind, []), *map(str.lower, each.terms)]
        kinds[each.kind] = list(dict.fromkeys(terms))
    return {kind: terms for kind, terms in kinds.items() if terms}


def mention_subgroups(
    name: str, texts: pd.Series, kinds: Mapping[str, list[str]]
) -> list[Subgroup]:
    term_of = {
        form: term for terms in kinds.values() for term in terms for form in FORMS.get(term, [term])
    }
    if not term_of:
        return []
    pattern, rows = term_pattern(term_of), defaultdict(list)
    for row, text in enumerate(texts.fillna("").tolist()):
        terms = {term_of[form] for form in pattern.findall(text.lower())}
        for term in [*terms, _ANY_TERM] if terms else ():
            rows[term].append(row)
    return [
        Subgroup([Condition(name, "mentions", term)], f"{name}~{term}", np.array(rows[term]))
        for term in sorted(rows, key=lambda term: (-len(rows[term]), term))
    ]


def identity_aucs(subgroup: Subgroup, outcomes: Outcomes) -> IdentityAUCs:
    """Return Borkan et al.'s three AUCs, for a binary target."""
    inside, positive = np.zeros(len(outcomes), bool), outcomes.y_true == 1
    inside[subgroup.rows] = True
    subsets = (inside, inside != positive, inside == positive)
    aucs = [ROC_AUC.score(outcomes.take(np.flatnonzero(rows))) for rows in subsets]
    return IdentityAUCs(str(subgroup.conditions[0].value), len(subgroup.rows), *aucs)
