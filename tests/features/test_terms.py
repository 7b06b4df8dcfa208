import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from support import training_data

from fairfit.features.terms import fit_all_terms, fit_selected_terms
from fairfit.tasks.classification import Binary

TEXTS = [
    "bad bad film",
    "film so bad",
    "bad plot",
    "good film",
    "plot is good",
    "film good good",
    "hm",
]
Y = np.array([1, 1, 1, 0, 0, 0, 0])
WORDS = {"token_pattern": r"\w+", "ngram_range": (1, 2), "min_df": 2}


def test_terms_are_tf_idf_in_regression():
    data = training_data({"t": TEXTS}, Y * 1.0, text=["t"])
    words, _ = fit_all_terms(data)
    expected = TfidfVectorizer(sublinear_tf=True, **WORDS).fit_transform(TEXTS).toarray()
    assert words.feature_names(data.vectorizer) == [
        f't has "{word}"' for word in ("bad", "film", "good", "plot")
    ]
    assert_allclose(words.transform(data.matrix).toarray(), 3 * expected, rtol=1e-6)


def test_terms_are_weighted_by_naive_bayes_for_two_classes():
    weight = [1, 2, 3, 1, 1, 2, 1]
    words, _ = fit_all_terms(
        training_data({"t": TEXTS}, Y, Binary(["a", "b"]), weight=weight, text=["t"])
    )
    occurs = TfidfVectorizer(**WORDS).fit_transform(TEXTS).sign()
    no, yes = MultinomialNB().fit(occurs, Y, sample_weight=weight).feature_log_prob_
    assert_allclose(words.weights, abs(yes - no), rtol=1e-6)


def test_a_term_must_occur_twice_in_the_fold():
    data = training_data({"t": TEXTS}, Y * 1.0, text=["t"]).take(np.arange(4))
    for fit in (fit_all_terms, fit_selected_terms):
        assert next(fit(data)).feature_names(data.vectorizer) == ['t has "bad"', 't has "film"']


def test_selected_terms_are_those_tied_to_the_target():
    data = training_data({"t": TEXTS[:6]}, Y[:6] * 1.0, text=["t"])
    [encoder] = fit_selected_terms(data)
    assert encoder.feature_names(data.vectorizer) == ['t has "bad"', 't has "good"']
    assert encoder.transform(data.matrix).toarray()[0] == pytest.approx([1 + np.log(2), 0])
