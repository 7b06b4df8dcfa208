"""The past rows that are most like a new one, in the columns that the model leans on."""

import numpy as np
import pandas as pd
from scipy import sparse

from fairfit.arrays import Array, ratio
from fairfit.predictor.partial import BATCH_CELLS
from fairfit.predictor.predictor import Predictor
from fairfit.tables.labels import Spellings, labels_of
from fairfit.tables.profiles import as_floats

_MINOR_SHARE = 0.1  # of the weight, spread over all columns alike
_MISMATCH = 2  # the mean square distance between two random rows of a standardised column


class Neighbours:
    def __init__(self, predictor: Predictor, past: pd.DataFrame) -> None:
        self._predictor, self._past = predictor, past
        importance = predictor.performance.importance
        leaning = np.array([max(importance.get(name, 0), 0) for name in predictor.plan.inputs])
        self._weights = ratio(leaning, leaning.sum(), 0) + _MINOR_SHARE / len(leaning)

    def nearest(self, table: pd.DataFrame, unknown: Array, n_rows: int) -> Array:
        """Return positions in the past rows for each row, the most similar first."""
        size, found = max(10 * BATCH_CELLS // len(self._past), 1), []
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
        past, kind = self._past[name], self._predictor.profiles[name].kind
        if kind == "text":
            return np.asarray(_MISMATCH * (1 - self._cosines(name, values)))
        if kind == "category":
            codes, levels = pd.factorize(labels_of(past))
            own = Spellings(levels).positions(values, -1, len(levels))
            return np.asarray(np.float32(_MISMATCH) * (own[:, None] != codes))
        old, new = as_floats(past), as_floats(values)
        is_blank = np.isnan(old)
        low, middle, high = np.nanquantile(old, [0.05, 0.5, 0.95])
        # A standard deviation that no outlier sets.
        unit = (high - low) / 3.3 or np.nanstd(old) or 1
        old, new = (((each - middle) / unit).astype(np.float32) for each in (old, new))
        squares = (new[:, None] - old) ** 2
        either = np.isnan(squares)
        squares[either] = _MISMATCH * (np.isnan(new)[:, None] != is_blank)[either]
        return np.asarray(squares)

    def _cosines(self, name: str, values: pd.Series) -> Array:
        from sklearn.feature_extraction.text import TfidfTransformer

        if not (vocabulary := self._predictor.ensemble.vectorizer.vocabularies.get(name)):
            return np.zeros((len(values), len(self._past)))
        old, new = vocabulary.transform(self._past[name]), vocabulary.transform(values)
        weighting = TfidfTransformer(sublinear_tf=True).fit(old)
        return np.asarray(
            sparse.csr_array(weighting.transform(new) @ weighting.transform(old).T).toarray()
        )
