"""Encoders of texts: of their n-gram counts, and of their vectors."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from fairfit.arrays import Array
from fairfit.features.encoder import Encoder
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.training_data import TrainingData
from fairfit.features.vectorizer import Vectorizer
from fairfit.tasks.classification import Binary

_NORM = 3.0
_SELECTED_TERMS = 200


@dataclass(frozen=True)
class TermEncoder(Encoder):
    """Sublinear counts of some n-grams, weighted, with each row scaled to an L2 norm."""

    is_indicator = True

    columns: Array
    weights: Array
    norm: float  # 0 for no scaling

    def transform(self, matrix: FeatureMatrix) -> sparse.csr_array:
        counts = matrix.counts[:, self.columns]
        counts.data = (1 + np.log(counts.data)) * self.weights[counts.indices]
        if self.norm:
            norms = np.sqrt(counts.multiply(counts).sum(axis=1))
            counts.data *= np.repeat(self.norm / np.maximum(norms, 1e-12), np.diff(counts.indptr))
        return counts

    def feature_names(self, vectorizer: Vectorizer) -> list[str]:
        names = [
            f'{name} has "{ngram}"'
            for name, vocabulary in vectorizer.vocabularies.items()
            for ngram in vocabulary.word_ngrams + vocabulary.char_ngrams
        ]
        return [names[column] for column in self.columns]


def fit_all_terms(data: TrainingData) -> Iterator[TermEncoder]:
    """Yield an encoder for the word n-grams of each text, and one for its character n-grams."""
    frequencies = _document_frequencies(data.matrix)
    weights, start = _term_weights(data, frequencies).astype(np.float32), 0
    for vocabulary in data.vectorizer.vocabularies.values():
        for size in (len(vocabulary.word_ngrams), len(vocabulary.char_ngrams)):
            columns = start + np.flatnonzero(frequencies[start : start + size] > 1)
            yield TermEncoder(columns, weights[columns], _NORM)
            start += size


def fit_selected_terms(data: TrainingData) -> Iterator[TermEncoder]:
    """Yield an encoder of the n-grams most tied to the target, for models that cannot use all."""
    frequencies = _document_frequencies(data.matrix)
    sums = data.matrix.counts.sign().T @ data.standardised_targets()
    strength = np.abs(sums).max(axis=1) / np.sqrt(frequencies + 10) * (frequencies > 1)
    strongest = np.argsort(-strength, kind="stable")[:_SELECTED_TERMS]
    columns = np.sort(strongest[strength[strongest] > 0])
    yield TermEncoder(columns, np.ones(len(columns), np.float32), norm=0.0)


def _document_frequencies(matrix: FeatureMatrix) -> Array:
    return np.bincount(matrix.counts.indices, minlength=matrix.counts.shape[1])


def _term_weights(data: TrainingData, frequencies: Array) -> Array:
    """Return the naive Bayes log-count ratio for two classes, and otherwise the IDF."""
    weights: Array = np.log((1 + len(data)) / (1 + frequencies)) + 1
    if isinstance(data.task, Binary):
        occurs = data.matrix.counts.sign().T
        no, yes = (occurs @ (data.sample_weight * (data.y == each)) + 1 for each in (0, 1))
        weights = np.abs(np.log(yes / yes.sum()) - np.log(no / no.sum()))
    return weights


@dataclass(frozen=True)
class Embeddings(Encoder):
    """The texts' vectors, centred, and scaled to suit the penalty that n-grams have."""

    centre: Array

    def transform(self, matrix: FeatureMatrix) -> Array:
        return np.asarray((matrix.embeddings - self.centre) * _NORM)

    def feature_names(self, vectorizer: Vectorizer) -> list[str]:
        size = len(self.centre) // len(vectorizer.vocabularies)
        return [f"{name} (meaning {n})" for name in vectorizer.vocabularies for n in range(size)]


def fit_embeddings(data: TrainingData) -> Iterator[Embeddings]:
    if data.matrix.embeddings is not None:
        yield Embeddings(data.matrix.embeddings.mean(axis=0))
