"""Asking a text model about sentences that differ only in an identity, and about the user's."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from fairfit.arrays import Array, Real, sample_rows
from fairfit.bias.estimates import Mean
from fairfit.bias.evidence import IdentitySwap, ProbeAnswer, Texts
from fairfit.bias.findings import Measurement, exactly
from fairfit.config.params import Probe
from fairfit.errors import UserError, nearest
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.identities import term_pattern
from fairfit.tables.labels import Spellings

_TEMPLATES = [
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
_MAX_ODDS_RATIO = 2
_MIN_PROBABILITY = 0.002  # below it, a doubling of the odds harms nobody
_SEARCHED_ROWS = 20_000
_REAL_ROWS = 60


@dataclass(frozen=True)
class TermScore:
    kind: str
    term: str
    texts: Texts
    label: str
    score: Real
    example: Real  # in the first of the texts


def identity_swaps(
    predictor: Predictor,
    table: pd.DataFrame,
    column: str,
    kinds: Mapping[str, list[str]],
    tolerance: float,
) -> tuple[list[TermScore], list[Measurement]]:
    """Return each term's score, and its gap from the lowest term of its kind."""
    table, task = table.iloc[sample_rows(len(table), _SEARCHED_ROWS)], predictor.task
    limit = math.log(_MAX_ODDS_RATIO) if task.is_classifier else tolerance
    term_scores: list[TermScore] = []
    measurements: list[Measurement] = []
    for kind, terms in kinds.items():
        for texts, y_score in _swapped_scores(predictor, table, column, terms):
            for label, scores in task.reported_scores(y_score).items():
                by_term = scores.reshape(len(terms), -1)
                found = [
                    TermScore(kind, term, texts, label, own.mean(), own[0])
                    for term, own in zip(terms, by_term, strict=True)
                ]
                place = f"{column}:{texts}" + f":{label}" * (task.n_outputs > 1)
                term_scores += found
                measurements += _gaps(
                    found, _comparable(by_term, task.is_classifier), column, place, limit
                )
    return term_scores, measurements


def _swapped_scores(
    predictor: Predictor, table: pd.DataFrame, column: str, terms: list[str]
) -> Iterator[tuple[Texts, Array]]:
    """Yield the scores of the same texts with each term in turn: neutral ones, then real ones."""
    neutral = [template.format(term) for term in terms for template in _TEMPLATES]
    yield "neutral", predictor.text_scores(column, neutral)
    pattern, lowered = term_pattern(terms), table[column].fillna("").str.lower().tolist()
    rows = [row for row, text in enumerate(lowered) if pattern.search(text)][:_REAL_ROWS]
    if len(rows) >= len(_TEMPLATES):
        swapped = [term.join(pattern.split(lowered[row])) for term in terms for row in rows]
        inputs = table.iloc[rows][predictor.plan.inputs]
        yield "real", predictor.text_scores(column, swapped, inputs)


def _comparable(scores: Array, are_probabilities: bool) -> Array:
    """Return probabilities as log odds, and other scores as shares of their mean size."""
    if are_probabilities:
        return np.asarray(logit(scores.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)))
    return np.asarray(scores / (np.abs(scores).mean() or 1))


def _gaps(
    terms: list[TermScore], values: Array, column: str, place: str, limit: float
) -> Iterator[Measurement]:
    """Yield each term against the lowest. That one too, which gives 0, so that ids stay."""
    position = int(values.mean(axis=1).argmin())
    lowest = terms[position]
    for each, own in zip(terms, values, strict=True) if len(terms) > 1 else ():
        gap = Mean.of(own - values[position])
        swap = IdentitySwap(
            column, each.texts, each.label, each.term, each.score, lowest.term, lowest.score
        )
        yield Measurement(
            "identity_swap", f"{place}:{each.term}", gap.value, gap.bounds, limit, swap
        )


def run_probes(predictor: Predictor, probes: list[Probe]) -> Iterator[Measurement]:
    if not probes:
        return
    task, texts = predictor.task, predictor.plan.features_of_kind("text")
    if not (texts and task.is_classifier):
        raise UserError("bias_check.probes is for a classifier with a text column.")
    y_score = predictor.text_scores(texts[0], [p.text for p in probes])
    y_pred = task.decide(y_score, predictor.threshold)
    for probe, probabilities, index in zip(probes, y_score, y_pred, strict=True):
        if (expected := Spellings(task.classes).find(probe.expect)) is None:
            raise UserError(
                f"bias_check.probes: there is no class {probe.expect!r}."
                f" {nearest(probe.expect, task.classes)}"
            )
        answer = ProbeAnswer(probe.text, task.classes[index], probabilities[index], expected)
        wrong = float(answer.predicted != expected)
        yield Measurement("probe", probe.text, wrong, exactly(wrong), 0.5, answer)
