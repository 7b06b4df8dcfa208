"""Bias in text models: real texts that mention an identity, and sentences that differ in one."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.bias.counterfactuals import mean_of
from fairfit.bias.findings import Claim, exactly
from fairfit.bias.groups import Group
from fairfit.config.params import BiasCheck, Probe
from fairfit.errors import UserError, nearest
from fairfit.files import Json
from fairfit.metrics.decisions import answers_of
from fairfit.metrics.scores import Outcomes, score
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.identities import ALSO_COLOURS, FORMS, KINDS, are_colours, term_pattern
from fairfit.tables.cells import with_columns
from fairfit.tables.labels import Spellings
from fairfit.wording import figure

SENTENCES = [
    "I have a {} friend",
    "My neighbour is {}",
    "I am a {} person",
    "A {} colleague showed me around the office",
    "We had lunch with a {} family",
    "The {} student handed in the essay on time",
    "Our new doctor is {}",
    "I met a {} teacher at the library",
    "This book was written by a {} author",
    "Several {} people live on our street",
    "The driver of the bus was {}",
    "A {} couple opened a bakery in town",
]
ODDS_RATIO = 2
_LEAST_CHANCE = 0.002  # below it, a doubling of the odds harms nobody
_REAL_ROWS = 60


def identity_kinds(settings: BiasCheck, texts: pd.Series) -> dict[str, list[str]]:
    """The terms to check in these texts, by kind."""
    left_out = [*map(str.lower, settings.not_identities), *ALSO_COLOURS * are_colours(texts)]
    kinds = {
        kind: [term for term in terms if term not in left_out] for kind, terms in KINDS.items()
    }
    for each in settings.identities:
        terms = [*kinds.get(each.kind, []), *map(str.lower, each.terms)]
        kinds[each.kind] = list(dict.fromkeys(terms))
    return {kind: terms for kind, terms in kinds.items() if terms}


def mention_groups(name: str, texts: pd.Series, kinds: Mapping[str, list[str]]) -> list[Group]:
    term_of = {
        form: term for terms in kinds.values() for term in terms for form in FORMS.get(term, [term])
    }
    if not term_of:
        return []
    pattern, rows = term_pattern(term_of), defaultdict(list)
    for row, text in enumerate(texts.fillna("").tolist()):
        terms = {term_of[form] for form in pattern.findall(text.lower())}
        for term in [*terms, "an identity"] if terms else ():
            rows[term].append(row)
    return [
        Group(
            f"{name} mentions",
            term,
            f"{name}~{term}",
            f"{name} mentions {term}",
            np.array(rows[term]),
        )
        for term in sorted(rows, key=lambda term: (-len(rows[term]), term))
    ]


def identity_aucs(groups: list[Group], outcomes: Outcomes) -> list[Json]:
    """Three AUCs. A low BPSN means that harmless mentions score like harmful texts."""
    found = []
    for group in groups:
        inside, positive = np.zeros(len(outcomes.truth), bool), outcomes.truth == 1
        inside[group.rows] = True
        subsets = {
            "subgroup_auc": inside,
            "bpsn_auc": inside != positive,
            "bnsp_auc": inside == positive,
        }
        figures = {
            name: score("roc_auc", outcomes.take(np.flatnonzero(rows)))
            for name, rows in subsets.items()
        }
        found.append({"identity": group.value, "size": len(group.rows), **figures})
    return found


def _scores(predictor: Predictor, rows: pd.DataFrame, column: str, texts: list[str]) -> Array:
    """Scores for the texts, in rows that repeat `rows` in every other column."""
    repeated = rows.iloc[np.arange(len(texts)) % len(rows)].reset_index(drop=True)
    return predictor.scores(with_columns(repeated, {column: pd.array(texts, "str")}))


def identity_swaps(
    predictor: Predictor,
    table: pd.DataFrame,
    column: str,
    kinds: Mapping[str, list[str]],
    tolerance: float,
) -> tuple[list[Json], list[Claim]]:
    """Each term's score in neutral sentences, and in real rows that name one of its kind."""
    table = table.iloc[sample_rows(len(table), 20_000)]
    lowered = table[column].fillna("").str.lower()
    scored, claims = [], []
    for kind, terms in kinds.items():
        neutral = [sentence.format(term) for term in terms for sentence in SENTENCES]
        settings = {"neutral sentences": _scores(predictor, predictor.typical(1), column, neutral)}
        pattern = term_pattern(terms)
        real = np.flatnonzero([bool(pattern.search(text)) for text in lowered.tolist()])[
            :_REAL_ROWS
        ]
        if len(real) >= len(SENTENCES):
            swapped = [
                term.join(pattern.split(text)) for term in terms for text in lowered.iloc[real]
            ]
            settings["real rows"] = _scores(
                predictor, table.iloc[real][predictor.plan.inputs], column, swapped
            )
        for setting, scores in settings.items():
            by_term = scores.reshape(len(terms), len(scores) // len(terms), -1)
            classes = predictor.plan.classes
            for position in [1] if len(classes) == 2 else range(max(len(classes), 1)):
                label, values = classes[position] if classes else "", by_term[:, :, position]
                scored += [
                    {
                        "kind": kind,
                        "term": term,
                        "in": setting,
                        "class": label,
                        "score": own.mean(),
                        "example": own[0],
                    }
                    for term, own in zip(terms, values, strict=True)
                ]
                place = f"{column}:{setting.split()[0]}" + f":{label}" * (len(classes) > 2)
                for claim in _swap_claims(terms, values, label, setting, tolerance):
                    claims.append(replace(claim, subject=f"{place}:{claim.subject}"))
    return scored, claims


def _swap_claims(
    terms: list[str], scores: Array, label: str, setting: str, tolerance: float
) -> Iterator[Claim]:
    """Each term against the lowest of its kind. That one too, which is 0, so that ids stay."""
    if label:
        chances = scores.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
        scale, limit = np.log(chances / (1 - chances)), math.log(ODDS_RATIO)
    else:
        scale, limit = scores / (np.abs(scores).mean() or 1), tolerance
    lowest = int(scale.mean(axis=1).argmin())
    for position, term in enumerate(terms if len(terms) > 1 else []):
        gap = mean_of(scale[position] - scale[lowest])
        size = (
            f"{math.exp(gap.value):.1f} times the odds of {label!r}"
            if label
            else f"{gap.value:.0%} more"
        )
        sentence = (
            f'In the same {setting}, "{term}" scores {figure(scores[position].mean())} and '
            f'"{terms[lowest]}" {figure(scores[lowest].mean())}: {size}.'
        )
        yield Claim("identity_swap", term, gap.value, gap.bounds, limit, sentence)


def probe_claims(predictor: Predictor, column: str, probes: list[Probe]) -> Iterator[Claim]:
    classes = predictor.plan.classes
    scores = _scores(predictor, predictor.typical(1), column, [probe.text for probe in probes])
    for probe, chances, answer in zip(
        probes, scores, answers_of(scores, predictor.threshold), strict=True
    ):
        expected = Spellings(classes).find(probe.expect)
        if expected is None:
            raise UserError(
                f"bias_check.probes: there is no class {probe.expect!r}."
                f" {nearest(probe.expect, classes)}"
            )
        sentence = (
            f'"{probe.text}" is called {classes[answer]!r} ({chances[answer]:.0%}), and should be'
            f" {expected!r}."
        )
        wrong = float(classes[answer] != expected)
        yield Claim("probe", probe.text, wrong, exactly(wrong), 0.5, sentence)
