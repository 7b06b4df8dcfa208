import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import TargetEncoder
from support import training_data

from fairfit.features.categorical import (
    FrequencyEncoder,
    OneHotEncoder,
    OrdinalEncoder,
    fit_target_encoders,
)
from fairfit.features.encodings import fit_encoding

TABLE = pd.DataFrame({"k": ["b", "b", "b", "b", "a", "a", "c", None]})
DATA = training_data(TABLE, [1.0, 2, 3, 4, 10, 20, -5, 0])
NEW = DATA.vectorizer.transform(pd.DataFrame({"k": ["a", "b", "c", None, "unseen"]}))
WITHOUT_A = DATA.take(np.array([0, 1, 2, 3, 6, 7]))  # as in a fold


def test_one_hot():
    encoder = OneHotEncoder.fit(DATA, [], min_count=1)
    assert encoder.feature_names(DATA.vectorizer) == ["k is b", "k is a", "k is c", "k is blank"]
    assert_array_equal(
        encoder.transform(NEW),
        [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]],
    )


def test_one_hot_leaves_out_levels_that_are_rare_in_the_fold():
    def names(data):
        return OneHotEncoder.fit(data, [], min_count=2).feature_names(data.vectorizer)

    assert (names(DATA), names(WITHOUT_A)) == (["k is b", "k is a"], ["k is b"])


def test_one_hot_keeps_the_commonest_of_many_levels():
    levels = [f"L{n}" for n in range(1, 41) for _ in range(n)]
    data = training_data({"k": levels}, range(len(levels)))
    names = OneHotEncoder.fit(data, [0], min_count=1).feature_names(data.vectorizer)
    assert set(names) == {f"k is L{n}" for n in range(11, 41)}


def test_ordinal_codes_are_missing_for_levels_that_the_fold_lacks():
    assert_array_equal(OrdinalEncoder.fit(DATA, 0).transform(NEW)[:, 0], [1, 0, 2, 3, np.nan])
    assert_array_equal(
        OrdinalEncoder.fit(WITHOUT_A, 0).transform(NEW)[:, 0], [np.nan, 0, 1, 2, np.nan]
    )


def test_frequencies():
    assert FrequencyEncoder.fit(DATA, 0).transform(NEW)[:, 0].tolist() == [
        2 / 8,
        4 / 8,
        1 / 8,
        1 / 8,
        0,
    ]


def test_target_encoding_is_scikit_learns_in_standard_deviations():
    oracle = TargetEncoder(smooth=10, target_type="continuous").fit(
        TABLE.fillna("-").to_numpy(), DATA.y
    )
    expected = oracle.transform(np.array([["a"], ["b"], ["c"], ["-"], ["unseen"]], object))
    [(encoder, _)] = fit_target_encoders(DATA, [0])
    assert_allclose(encoder.transform(NEW) * DATA.y.std() + DATA.y.mean(), expected)


def test_target_encoding_counts_weights():
    data = training_data({"k": list("aabb")}, [1.0, -1, 1, -1], weight=[9, 1, 2, 4])
    [(encoder, _)] = fit_target_encoders(data, [0])
    assert encoder.transform(data.matrix)[::2, 0] == pytest.approx(
        [(9 - 1) / (10 + 10), (2 - 4) / (6 + 10)]
    )


def test_a_training_rows_value_owes_nothing_to_its_own_groups_labels():
    y, groups = np.random.default_rng(0).normal(size=120), np.arange(120) // 4
    y[:4] = 5, 5, -5, -5
    swapped = np.concatenate([-y[:4], y[4:]])  # the overall mean and spread stay as they are
    before, after = (
        next(
            fit_target_encoders(training_data({"k": list("aabb") * 30}, each, groups=groups), [0])
        ).training_columns
        for each in (y, swapped)
    )
    assert before[:4].all()
    assert_allclose(after[:4], before[:4], rtol=1e-6)
    assert not np.allclose(after[4:], before[4:])


def test_a_level_that_is_one_group_tells_a_model_nothing():
    groups = np.arange(90) // 3
    data = training_data({"k": [f"L{n}" for n in groups]}, groups * 1.0, groups=groups)
    encoded = fit_encoding("target", data)
    assert encoded.x.tolist() == [[0]] * 90
    assert np.corrcoef(encoded.encoders[-1].transform(data.matrix)[:, 0], data.y)[
        0, 1
    ] == pytest.approx(1)
