"""The sets of encoders that suit each family of models, fitted on the rows of one fold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fairfit.features.categorical import (
    CrossFitted,
    FrequencyEncoder,
    OneHotEncoder,
    OrdinalEncoder,
    fit_target_encoders,
    level_counts,
)
from fairfit.features.encoder import Encoder, encode
from fairfit.features.numeric import MissingIndicator, Scaler, Splines
from fairfit.features.terms import fit_all_terms, fit_embeddings, fit_selected_terms
from fairfit.features.training_data import TrainingData
from fairfit.features.trends import clock_of

_MAX_ONE_HOT_LEVELS = 60
_MAX_PLAIN_LEVELS = 19  # more may be shops, people or products
_EFFECT_SMOOTHING = 0.01
_MIN_LEVEL_ROWS = 3  # for an indicator of its own beside splines

Encoders = Iterator[Encoder | CrossFitted]


@dataclass(frozen=True)
class Encoding:
    fit_columns: Callable[[TrainingData], Encoders]
    fit_terms: Callable[[TrainingData], Encoders] = fit_selected_terms
    dtype: type = np.float32


@dataclass(frozen=True)
class Encoded:
    encoders: list[Encoder]
    x: Any
    categorical: list[int]  # the columns of x that hold codes
    monotone: dict[int, int]  # the direction of each column of x that must have one


def _with_more_levels(data: TrainingData, n_levels: int) -> list[int]:
    columns = range(len(data.vectorizer.levels))
    return [each for each in columns if np.count_nonzero(level_counts(data, each)) > n_levels]


def _combinations(data: TrainingData) -> list[int]:
    return list(range(len(data.vectorizer.levels), len(data.vectorizer.n_codes)))


def _indicators(data: TrainingData, min_count: int, also_target_encoded: list[int]) -> Encoders:
    high_cardinality = _with_more_levels(data, _MAX_ONE_HOT_LEVELS)
    yield MissingIndicator.fit(data.matrix)
    yield OneHotEncoder.fit(data, high_cardinality, min_count)
    yield from fit_target_encoders(data, high_cardinality + also_target_encoded)


def _one_hot(data: TrainingData, standardise: bool) -> Encoders:
    yield Scaler.fit(data.matrix, standardise=standardise)
    yield from _indicators(data, 1, [])


def _splines(data: TrainingData) -> Encoders:
    yield Splines.fit(data.matrix)
    yield from _indicators(data, _MIN_LEVEL_ROWS, _combinations(data))


def _splines_and_lines(data: TrainingData) -> Encoders:
    """Lines follow numbers that grow past their known range. Time's own slope is the trend's."""
    yield Splines.lines(data.matrix, without=clock_of(data))
    yield from _splines(data)


def effect_columns(data: TrainingData) -> list[int]:
    return _with_more_levels(data, _MAX_PLAIN_LEVELS)


def _fixed_effects(data: TrainingData) -> Encoders:
    """Each entity's own mean. It is not cross-fitted, as a short panel has no rows to spare."""
    yield Splines.lines(data.matrix, without=clock_of(data))
    for each in fit_target_encoders(data, effect_columns(data), _EFFECT_SMOOTHING):
        yield each.encoder


def _for_boosting(data: TrainingData, max_native_levels: int, combinations: bool) -> Encoders:
    target_encoded = _with_more_levels(data, max_native_levels)
    combined = _combinations(data) if combinations else []
    yield Scaler.fit(data.matrix, keep_missing=True)
    for column in range(len(data.vectorizer.levels)):
        if column not in target_encoded:
            yield OrdinalEncoder.fit(data, column)
    yield from fit_target_encoders(data, target_encoded + combined)
    for column in _with_more_levels(data, _MAX_ONE_HOT_LEVELS) + combined:
        yield FrequencyEncoder.fit(data, column)


def _imputed(data: TrainingData) -> Encoders:
    yield Scaler.fit(data.matrix)
    yield MissingIndicator.fit(data.matrix)
    yield from fit_target_encoders(data, list(range(len(data.vectorizer.n_codes))))


def _embeddings_and_terms(data: TrainingData) -> Encoders:
    yield from fit_embeddings(data)
    yield from fit_all_terms(data)


ENCODINGS = {
    "one_hot": Encoding(partial(_one_hot, standardise=False)),
    "scaled": Encoding(partial(_one_hot, standardise=True), _embeddings_and_terms, np.float64),
    "native": Encoding(
        partial(_for_boosting, max_native_levels=_MAX_ONE_HOT_LEVELS, combinations=False)
    ),
    "target": Encoding(partial(_for_boosting, max_native_levels=2, combinations=True)),
    "additive": Encoding(_splines, fit_all_terms),
    "lines": Encoding(_splines_and_lines),
    "fixed_effects": Encoding(_fixed_effects),
    "embedded": Encoding(_splines, fit_embeddings),
    "imputed": Encoding(_imputed),
    "neural": Encoding(_splines),
}


def fit_encoding(name: str, data: TrainingData) -> Encoded:
    """Return the fitted encoders, and the training rows encoded."""
    encoding = ENCODINGS[name]
    fitted = list(encoding.fit_columns(data))
    if data.vectorizer.vocabularies:
        fitted += encoding.fit_terms(data)
    encoders = [each.encoder if isinstance(each, CrossFitted) else each for each in fitted]
    cross_fitted = {
        position: each.training_columns
        for position, each in enumerate(fitted)
        if isinstance(each, CrossFitted)
    }
    one_row = data.matrix.take(slice(1))
    starts = np.cumsum([0, *(each.transform(one_row).shape[1] for each in encoders)]).tolist()
    return Encoded(
        encoders,
        encode(encoders, data.matrix, encoding.dtype, cross_fitted),
        [start for start, each in zip(starts, encoders, strict=False) if each.is_categorical],
        {
            start + offset: data.monotone[source]
            for start, each in zip(starts, encoders, strict=False)
            for offset, source in enumerate(each.rising_with())
            if source in data.monotone
        },
    )
