"""Free text as counts of words, word pairs and pieces of words."""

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

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:'\w+)?|[!?*$%]")
_MOST_TERMS = 100_000
_VOCABULARY_TEXTS = 50_000
MASK = "identityterm"


@dataclass(frozen=True)
class Vocabulary:
    terms: list[str]  # words and pairs of words
    pieces: list[str]  # runs of three to five characters, which catch misspellings
    masked: list[str]  # words that all read as one

    @cached_property
    def _positions(self) -> tuple[dict[str, int], dict[str, int]]:
        return _numbered(self.terms), _numbered(self.pieces)

    def count(self, texts: pd.Series) -> sparse.csr_array:
        """A column for each term, then one for each piece."""
        codes, distinct = pd.factorize(texts.fillna("").array)
        batches = range(0, max(len(distinct), 1), 10_000)
        return sparse.vstack([self._count(distinct[i : i + 10_000]) for i in batches], "csr")[codes]

    def _count(self, texts: Iterable[str]) -> sparse.csr_array:
        terms, pieces = self._positions
        documents = _words(texts, self.masked)
        counts = _counts(map(_terms, documents), terms)
        if not pieces:
            return counts
        # Each distinct word is cut up once, however often it occurs.
        words = _numbered(sorted(set(chain.from_iterable(documents))))
        return sparse.hstack(
            [counts, _counts(documents, words) @ _counts(map(_pieces, words), pieces)], "csr"
        )


def learn_vocabulary(texts: pd.Series, with_pieces: bool, masked: list[str]) -> Vocabulary:
    """What occurs in one text only is left out: it teaches nothing, and may be private."""
    distinct = texts.dropna().unique()
    documents = _words(distinct[:: 1 + len(distinct) // _VOCABULARY_TEXTS], masked)
    terms = Counter(chain.from_iterable(set(_terms(words)) for words in documents))
    pieces: Counter[str] = Counter()
    for word, times in terms.items() if with_pieces else ():
        if " " not in word:
            for piece in set(_pieces(word)):
                pieces[piece] += times
    return Vocabulary(_commonest(terms), _commonest(pieces), masked)


def _words(texts: Iterable[str], masked: list[str]) -> list[list[str]]:
    lowered = (text.lower().replace("\u2019", "'") for text in texts)
    if masked:
        pattern = term_pattern(masked)
        lowered = (pattern.sub(MASK, text) for text in lowered)
    return [_WORD.findall(text) for text in lowered]


def _terms(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def _pieces(word: str) -> list[str]:
    padded = f" {word[:30]} "
    return [padded[i : i + size] for size in (3, 4, 5) for i in range(len(padded) - size + 1)]


def _commonest(counts: Counter[str]) -> list[str]:
    repeated = sorted(term for term, times in counts.items() if times > 1)
    return sorted(sorted(repeated, key=lambda term: -counts[term])[:_MOST_TERMS])


def _numbered(terms: Iterable[str]) -> dict[str, int]:
    return {term: position for position, term in enumerate(terms)}


def _counts(documents: Iterable[list[str]], positions: Mapping[str, int]) -> sparse.csr_array:
    found = [[positions[term] for term in terms if term in positions] for terms in documents]
    columns = np.fromiter(chain.from_iterable(found), np.int32)
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, starts), (len(found), len(positions))
    )
    counts.sum_duplicates()
    return counts
