"""Made-up texts that the model scores as it does real ones, to stand in for an unknown text."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.features.text import tokens
from fairfit.predictor.marginals import Marginal

_STAND_INS = 32
_MIXED_TEXTS = 12  # so that a stand-in is nobody's text
_TRIES = 8
_MAX_WORDS = 100


def fit_stand_ins(
    texts: pd.Series, vocabulary: Collection[str], score: Callable[[list[str]], Array]
) -> tuple[Marginal, Array]:
    """Return stand-ins in order of their score, and the rank of each text's score.

    Each mixes the words of texts with like scores, and only words that the model file has anyway.
    """
    random, real = np.random.default_rng(0), texts.fillna("").tolist()
    scores = score(real).reshape(len(real), -1).round(9)
    direction = np.linalg.svd(scores - scores.mean(axis=0), full_matrices=False)[2][0]
    order = np.argsort((scores @ direction).round(9), kind="stable")
    centres = order[((np.arange(_STAND_INS) + 0.5) / _STAND_INS * len(order)).astype(int)]
    tried = []
    for centre in centres:
        like = np.argsort(np.abs(scores - scores[centre]).sum(axis=1), kind="stable")[:_MIXED_TEXTS]
        words = [word for each in like for word in tokens(real[each]) if word in vocabulary]
        size = min(len(words) / len(like), _MAX_WORDS)
        lengths = np.ceil(size * np.linspace(0.5, 1.5, _TRIES)).astype(int)
        tried += [" ".join(random.permutation(words)[:length]) for length in lengths]
    found = score(tried).reshape(len(tried), -1).round(9)
    chosen = [tried[np.abs(found - scores[each]).sum(axis=1).argmin()] for each in centres]
    ranks = pd.Series((scores @ direction).round(9)).rank().to_numpy()
    return Marginal("text", np.zeros(0), chosen, np.full(_STAND_INS, 1 / _STAND_INS)), ranks
