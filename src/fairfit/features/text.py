"""Free text as counts of word and character n-grams."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from fairfit.preparation.identities import term_pattern

_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:'\w+)?|[!?*$%]")
_MASK = "identityterm"
_MAX_NGRAMS = 100_000
_FITTED_TEXTS = 50_000
_BATCH_TEXTS = 10_000


@dataclass(frozen=True)
class Vocabulary:
    word_ngrams: list[str]  # words and pairs of words
    char_ngrams: list[str]  # of three to five characters, which catch misspellings
    masked: list[str]  # words that all read as one

    @cached_property
    def _indices(self) -> tuple[dict[str, int], dict[str, int]]:
        return _indexed(self.word_ngrams), _indexed(self.char_ngrams)

    def transform(self, texts: pd.Series) -> sparse.csr_array:
        """Return a column of counts for each word n-gram, then for each character n-gram."""
        codes, distinct = pd.factorize(texts.fillna("").array)
        starts = range(0, max(len(distinct), 1), _BATCH_TEXTS)
        batches = [self._count(distinct[start : start + _BATCH_TEXTS]) for start in starts]
        return sparse.vstack(batches, "csr")[codes]

    def _count(self, texts: Iterable[str]) -> sparse.csr_array:
        word_indices, char_indices = self._indices
        documents = _tokenize(texts, self.masked)
        counts = _counts(map(_word_ngrams, documents), word_indices)
        if not char_indices:
            return counts
        # Each distinct word is cut up once, however often it occurs.
        words = _indexed(sorted(set(chain.from_iterable(documents))))
        char_counts = _counts(documents, words) @ _counts(map(_char_ngrams, words), char_indices)
        return sparse.hstack([counts, char_counts], "csr")


def fit_vocabulary(texts: pd.Series, with_char_ngrams: bool, masked: list[str]) -> Vocabulary:
    """Return the n-grams that occur twice or more: others teach nothing, and may be private."""
    distinct = texts.dropna().unique()
    documents = _tokenize(distinct[:: 1 + len(distinct) // _FITTED_TEXTS], masked)
    word_ngrams = _document_frequencies(documents)
    char_ngrams: Counter[str] = Counter()
    for word in set(chain.from_iterable(documents)) if with_char_ngrams else ():
        for ngram in set(_char_ngrams(word)):
            char_ngrams[ngram] += word_ngrams[word]
    return Vocabulary(_commonest(word_ngrams), _commonest(char_ngrams), masked)


def _document_frequencies(documents: list[list[str]]) -> dict[str, int]:
    from sklearn.feature_extraction.text import CountVectorizer

    if not any(documents):
        return {}
    vectorizer = CountVectorizer(analyzer=_word_ngrams, binary=True)
    frequencies = vectorizer.fit_transform(documents).sum(axis=0).A1.tolist()
    return {ngram: frequencies[column] for ngram, column in vectorizer.vocabulary_.items()}


def tokens(text: str) -> list[str]:
    return _tokenize([text], [])[0]


def _tokenize(texts: Iterable[str], masked: list[str]) -> list[list[str]]:
    lowered = (text.lower().replace("\u2019", "'") for text in texts)
    if masked:
        pattern = term_pattern(masked)
        lowered = (pattern.sub(_MASK, text) for text in lowered)
    return [_TOKEN.findall(text) for text in lowered]


def _word_ngrams(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def _char_ngrams(word: str) -> list[str]:
    padded = f" {word[:30]} "
    return [padded[i : i + size] for size in (3, 4, 5) for i in range(len(padded) - size + 1)]


def _commonest(counts: Mapping[str, int]) -> list[str]:
    repeated = sorted(ngram for ngram, times in counts.items() if times > 1)
    return sorted(sorted(repeated, key=lambda ngram: -counts[ngram])[:_MAX_NGRAMS])


def _indexed(ngrams: Iterable[str]) -> dict[str, int]:
    return {ngram: index for index, ngram in enumerate(ngrams)}


def _counts(documents: Iterable[list[str]], indices: Mapping[str, int]) -> sparse.csr_array:
    found = [[indices[each] for each in ngrams if each in indices] for ngrams in documents]
    columns = np.fromiter(chain.from_iterable(found), np.int32)
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, starts), (len(found), len(indices))
    )
    counts.sum_duplicates()
    return counts
