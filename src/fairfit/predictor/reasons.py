"""The few inputs, and the words of a text, that a prediction owes the most to."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.features.text import tokens
from fairfit.predictor.predictor import Predictor
from fairfit.predictor.shapley import contributions

_SHOWN = 3
_MAX_WORDS = 300  # that are tried one by one
_STRETCHES = 100
_MIN_PROBABILITY_EFFECT = 0.0005
_MIN_RELATIVE_EFFECT = 1e-6


class Reason(NamedTuple):
    column: str
    value: Any
    effect: float
    of: Literal["cell", "word", "text"]


class Reasons(NamedTuple):
    up: list[Reason]
    down: list[Reason]


def reasons_for(predictor: Predictor, table: pd.DataFrame, unknown: Array) -> list[Reasons]:
    """Return, for each row of typed inputs, what moves its prediction the most each way."""
    base, effects = contributions(predictor, table, unknown)
    texts = [name for name, each in predictor.profiles.items() if each.kind == "text"]
    found = []
    for row, values in enumerate(table.to_numpy(object)):
        reasons = []
        for name, value, effect in zip(table.columns, values, effects[row], strict=True):
            is_text = name in texts and isinstance(value, str)
            words = _words(predictor, table.iloc[[row]], name) if is_text else []
            # A text may matter by the words that it lacks, or by many small ones.
            telling = np.sort([np.sign(effect) * each.effect for each in words])[-_SHOWN:]
            is_told = len(words) and telling.clip(0).sum() > abs(effect) / 2
            whole = Reason(name, value, effect, "text" if words else "cell")
            reasons += words if is_told else [*words, whole]
        least = _MIN_RELATIVE_EFFECT * abs(base[row])
        least = _MIN_PROBABILITY_EFFECT if predictor.task.is_classifier else least
        ranked = sorted(reasons, key=lambda each: -abs(each.effect))
        up, down = ([r for r in ranked if sign * r.effect > least][:_SHOWN] for sign in (1, -1))
        found.append(Reasons(up, down))
    return found


def _words(predictor: Predictor, row: pd.DataFrame, name: str) -> list[Reason]:
    """Return the effect of each word. In a long text, telling stretches are found first."""
    words = list(dict.fromkeys(tokens(row[name].iloc[0])))
    while len(words) > _MAX_WORDS:
        stretches = np.array_split(np.array(words, object), _STRETCHES)
        effects = _effects_of_removing(predictor, row, name, list(map(set, stretches)))
        strongest = np.argsort(-np.abs(effects), kind="stable")[: _STRETCHES // 5]
        words = [word for each in strongest for word in stretches[each]]
    effects = _effects_of_removing(predictor, row, name, [{each} for each in words])
    return [Reason(name, *each, "word") for each in zip(words, effects, strict=True)]


def _effects_of_removing(
    predictor: Predictor, row: pd.DataFrame, name: str, removals: list[set[str]]
) -> Array:
    """Return what the text's score loses without each set of words.

    Probabilities are compared as odds, or a text with several telling words would owe to none.
    """
    task, words = predictor.task, tokens(row[name].iloc[0])
    texts = [" ".join(word for word in words if word not in each) for each in [set(), *removals]]
    y_score = predictor.text_scores(name, [None, *texts], row)
    y_pred = task.decide(y_score[1:2], predictor.threshold).repeat(len(y_score))
    scores = task.explained_score(y_score, y_pred)
    scale, slope = scores, 1.0
    if task.is_classifier:
        scale = np.log(scores + 1e-9) - np.log(1 - scores + 1e-9)
        rise = scale[1] - scale[0]  # from no text to this one
        slope = (scores[1] - scores[0]) / rise if rise else scores[1] * (1 - scores[1])
    return np.asarray(slope * (scale[1] - scale[2:]))
