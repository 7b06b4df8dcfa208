import pandas as pd
from numpy.testing import assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer

from fairfit.features.text import fit_vocabulary

TEXTS = pd.Series(
    ["The cat sat on the mat", "the cat ate a rat", "A dog sat on a log", "one dog, one log"]
)
NEW = pd.Series(
    ["the cat, THE CAT and a dog", "", None, "unknown words", "sat on sat on", "the cat"]
)


def test_word_ngrams_equal_count_vectorizers():
    oracle = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), min_df=2).fit(TEXTS)
    vocabulary = fit_vocabulary(TEXTS, with_char_ngrams=False, masked=[])
    assert vocabulary.word_ngrams == oracle.get_feature_names_out().tolist()
    assert_array_equal(
        vocabulary.transform(NEW).toarray(), oracle.transform(NEW.fillna("")).toarray()
    )


def test_character_ngrams_equal_count_vectorizers():
    texts = pd.Series(["stupid people", "stupidly kind", "kind person", "other"])
    new = pd.Series(["stupiid stupid", "unkind peoples"])
    oracle = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2).fit(texts)
    vocabulary = fit_vocabulary(texts, with_char_ngrams=True, masked=[])
    assert vocabulary.char_ngrams == oracle.get_feature_names_out().tolist()
    found = vocabulary.transform(new).toarray()[:, len(vocabulary.word_ngrams) :]
    assert_array_equal(found, oracle.transform(new).toarray())


def test_copies_of_one_text_do_not_put_its_words_in_the_vocabulary():
    texts = pd.Series(["my secret", "my secret", "my turn"])
    assert fit_vocabulary(texts, with_char_ngrams=False, masked=[]).word_ngrams == ["my"]


def test_masked_words_read_as_one():
    vocabulary = fit_vocabulary(TEXTS, with_char_ngrams=True, masked=["cat", "dog"])
    cat, dog, log = vocabulary.transform(pd.Series(["the cat", "the Dog", "the log"])).toarray()
    assert cat.tolist() == dog.tolist() != log.tolist()
    assert {"cat", "dog"}.isdisjoint(vocabulary.word_ngrams)
