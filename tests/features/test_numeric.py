import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import training_data

from fairfit.features.numeric import MissingIndicator, Scaler, Splines

TABLE = pd.DataFrame({"full": [1, 2, 3, 10], "gappy": [4, np.nan, 8, 30], "same": 5})
NEW = pd.DataFrame({"full": [np.nan, 7], "gappy": [np.nan, 1], "same": [5, 6]})
DATA = training_data(TABLE, range(4))
NEW_MATRIX = DATA.vectorizer.transform(NEW)


def test_missing_values_get_the_training_median():
    assert Scaler.fit(DATA.matrix).transform(NEW_MATRIX).tolist() == [[2.5, 8, 5], [7, 1, 6]]


def test_standardising_equals_scikit_learn():
    oracle = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(TABLE)
    assert_allclose(
        Scaler.fit(DATA.matrix, standardise=True).transform(NEW_MATRIX), oracle.transform(NEW)
    )
    assert_array_equal(DATA.matrix.numbers, TABLE)


def test_missing_values_are_kept_only_where_training_had_some():
    found = Scaler.fit(DATA.matrix, keep_missing=True).transform(NEW_MATRIX)
    assert_array_equal(found, [[2.5, np.nan, 5], [7, 1, 6]])


def test_a_column_with_no_values_becomes_zero():
    matrix = training_data({"x": [np.nan] * 2}, [0, 1]).matrix
    assert Scaler.fit(matrix, standardise=True).transform(matrix).tolist() == [[0], [0]]


def test_only_columns_with_missing_training_values_get_an_indicator():
    encoder = MissingIndicator.fit(DATA.matrix)
    assert encoder.feature_names(DATA.vectorizer) == ["gappy is blank"]
    assert encoder.transform(NEW_MATRIX).tolist() == [[True], [False]]


def test_splines_rise_between_their_knots_and_are_flat_outside():
    # 401 rows get two pieces, with knots at the quantiles 0.002, 0.5 and 0.998: 2, 500 and 998.
    data = training_data({"x": np.linspace(0, 1000, 401), "same": 5}, range(401))
    encoder = Splines.fit(data.matrix)
    new = pd.DataFrame({"x": [-1e6, 2, 251, 500, np.nan, 749, 998, 1e6], "same": 5})
    found = encoder.transform(data.vectorizer.transform(new))
    whole, first, second = (found - found[0]).T
    assert encoder.feature_names(data.vectorizer) == ["x"] * 3
    assert first == pytest.approx([0, 0, 0.25, 0.5, 0.5, 0.5, 0.5, 0.5])
    assert second == pytest.approx([0, 0, 0, 0, 0, 0.25, 0.5, 0.5])
    assert whole / whole[-1] == pytest.approx([0, 0, 0.25, 0.5, 0.5, 0.75, 1, 1])

    own = encoder.transform(data.matrix)
    assert own.mean(axis=0) == pytest.approx(0)
    assert own[:, 0].std() == pytest.approx(1)


def test_lines_go_on_for_as_far_again_and_leave_out_the_clock():
    data = training_data({"x": np.linspace(0, 100, 401), "day": range(401)}, range(401))
    new = data.vectorizer.transform(pd.DataFrame({"x": [0, 100, 190, 1e6], "day": 5}))
    [line] = Splines.lines(data.matrix, without=1).transform(new).T
    assert (line - line[0]) / (line[1] - line[0]) == pytest.approx([0, 1, 1.9, 2], abs=0.01)
