"""The past rows that are most like a new one, in the columns that the model leans on."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from fairfit.arrays import Array, ratio
from fairfit.features.text import Vocabulary
from fairfit.predictor.partial import BATCH_CELLS
from fairfit.predictor.predictor import Predictor
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import as_floats

_MINOR_SHARE = 0.1  # of the weight, spread over all columns alike
_MISMATCH = 2  # the mean square distance between two random rows of a standardised column

# Gives the square distance from each of a column's new values to each past one.
type _Measure = Callable[[pd.Series], Array]


class Neighbours:
    def __init__(self, predictor: Predictor, past: pd.DataFrame) -> None:
        self._predictor, self._past = predictor, past
        importance = predictor.performance.importance
        leaning = np.array([max(importance.get(name, 0), 0) for name in predictor.plan.inputs])
        self._weights = ratio(leaning, leaning.sum(), 0) + _MINOR_SHARE / len(leaning)
        self._measures: dict[str, _Measure] = {}  # so that a past column is prepared only once

    def nearest(self, table: pd.DataFrame, unknown: Array, n_rows: int) -> Array:
        """Return positions in the past rows for each row, the most similar first."""
        size, found = max(BATCH_CELLS // len(self._past), 1), []
        n_rows = min(n_rows, len(self._past))
        for start in range(0, max(len(table), 1), size):
            rows = slice(start, start + size)
            distances = np.zeros((len(table[rows]), len(self._past)), np.float32)
            weights = (self._weights * ~unknown[rows]).astype(np.float32)
            for (name, values), weight in zip(table[rows].items(), weights.T, strict=True):
                if weight.any():
                    distances += weight[:, None] * self._distances(name, values)
            best = np.argpartition(distances, n_rows - 1, axis=1)[:, :n_rows]
            order = np.take_along_axis(distances, best, 1).argsort(axis=1, kind="stable")
            found.append(np.take_along_axis(best, order, 1))
        return np.concatenate(found)

    def _distances(self, name: str, values: pd.Series) -> Array:
        if name not in self._measures:
            past, kind = self._past[name], self._predictor.profiles[name].kind
            if kind == "text":
                vocabulary = self._predictor.ensemble.vectorizer.vocabularies.get(name)
                self._measures[name] = _by_words(past, vocabulary)
            else:
                self._measures[name] = (_by_level if kind == "category" else _by_size)(past)
        return self._measures[name](values)


def _by_level(past: pd.Series) -> _Measure:
    codes, levels = pd.factorize(labels_of(past))
    spellings = Spellings(levels)

    def distances(values: pd.Series) -> Array:
        own = spellings.positions(values, -1, len(levels))
        return np.asarray(np.float32(_MISMATCH) * (own[:, None] != codes))

    return distances


def _by_size(past: pd.Series) -> _Measure:
    old = as_floats(past)
    low, middle, high = np.nanquantile(old, [0.05, 0.5, 0.95])
    # A standard deviation that no outlier sets.
    unit = (high - low) / 3.3 or np.nanstd(old) or 1
    old, is_blank = ((old - middle) / unit).astype(np.float32), np.isnan(old)

    def distances(values: pd.Series) -> Array:
        new = ((as_floats(values) - middle) / unit).astype(np.float32)
        squares: Array = (new[:, None] - old) ** 2
        squares[:, is_blank] = _MISMATCH
        squares[np.isnan(new)] = _MISMATCH * ~is_blank
        return squares

    return distances


def _by_words(past: pd.Series, vocabulary: Vocabulary | None) -> _Measure:
    from sklearn.feature_extraction.text import TfidfTransformer

    if not vocabulary:
        return lambda values: np.full((len(values), len(past)), _MISMATCH)
    weighting = TfidfTransformer(sublinear_tf=True)
    old = weighting.fit_transform(vocabulary.transform(past))

    def distances(values: pd.Series) -> Array:
        cosines = sparse.csr_array(weighting.transform(vocabulary.transform(values)) @ old.T)
        return np.asarray(_MISMATCH * (1 - cosines.toarray()))

    return distances
