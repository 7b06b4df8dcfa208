import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from support import customers, houses

import fairfit
from fairfit import FairfitClassifier, FairfitRegressor, UserError

pytestmark = pytest.mark.filterwarnings("ignore:Excluded house_id")

LINEAR = {"model": "linear"}
X, Y = houses(300).drop(columns="price"), houses(300)["price"]
PEOPLE = customers(300)


def test_a_regressor_gives_what_fit_gives():
    expected = fairfit.fit(houses(300), "price", train=LINEAR).model.predict(X)["prediction"]
    shuffled_index = X.set_axis(np.arange(300)[::-1])
    found = FairfitRegressor(train=LINEAR).fit(shuffled_index, Y).predict(X)
    np.testing.assert_array_equal(found, expected)


def test_cross_val_score():
    assert cross_val_score(FairfitRegressor(train=LINEAR), X, Y, cv=2).min() > 0.7
    features, classifier = PEOPLE.drop(columns="outcome"), FairfitClassifier(train=LINEAR)
    scores = cross_val_score(classifier, features, PEOPLE["outcome"], cv=2, scoring="roc_auc")
    assert scores.min() > 0.7


def test_in_a_pipeline_that_gives_a_sparse_matrix():
    steps = (StandardScaler(), ["area"]), (OneHotEncoder(), ["town"])
    columns = make_column_transformer(*steps, sparse_threshold=1)
    assert make_pipeline(columns, FairfitRegressor(train=LINEAR)).fit(X, Y).score(X, Y) > 0.7


def test_partial_dependence_is_the_slope_of_a_linear_model():
    fitted = FairfitRegressor(train=LINEAR).fit(X, Y)
    found = partial_dependence(fitted, X, ["area"], grid_resolution=2)
    slopes = {
        each.term: each.value for each in fitted.run_.results.finalized.explanation.coefficients
    }
    rise = np.diff(found["average"][0]) / np.diff(found["grid_values"][0])
    assert rise == pytest.approx(slopes["area"])


@pytest.mark.parametrize(
    "labels", [("b", "a"), (True, False), (10, 9), (-1.0, 1.0), ("x", "z", "y"), (2, 10, 1)]
)
def test_labels_keep_their_type_and_probabilities_their_order(labels):
    x = np.random.default_rng(0).normal(size=(300, 2))
    y = np.array(labels)[np.digitize(x.sum(axis=1), [0.3, 1.2][: len(labels) - 1])]
    fitted = FairfitClassifier(train=LINEAR).fit(x, y)
    predicted = fitted.predict(x)
    assert (predicted.dtype, fitted.classes_.tolist()) == (y.dtype, sorted(labels))
    assert (predicted == y).mean() > 0.9
    np.testing.assert_array_equal(
        fitted.classes_[fitted.predict_proba(x).argmax(axis=1)], predicted
    )


def test_whole_numbers_stay_a_regression_and_names_do_not_collide():
    table = X.rename(columns={"area": "y"})
    predicted = FairfitRegressor(train=LINEAR).fit(table, (Y > 2e5).astype(int)).predict(table)
    assert np.corrcoef(predicted, table["y"])[0, 1] > 0.7
    assert len(set(predicted)) > 2


def test_weights_and_groups():
    weights, groups = np.where(X["town"] == "Ash", 9, 1), np.arange(300) // 3
    fitted = FairfitRegressor(train={"model": "baseline"}).fit(X, Y, weights, groups)
    assert fitted.predict(X) == pytest.approx(np.average(Y, weights=weights))
    assert set(fitted.run_.test_predictions["groups"].value_counts()) == {3}


def test_bad_input():
    regressor = FairfitRegressor(train=LINEAR)
    with pytest.raises(NotFittedError):
        clone(regressor).predict(X)
    with pytest.raises(UserError, match="300 rows"):
        regressor.fit(X, Y[:10])
    with pytest.raises(UserError, match="feature names should match"):
        regressor.fit(X, Y).predict(X.drop(columns="area"))
    spelt_twice = pd.Series(["Yes", "yes", "no"] * 100)
    with pytest.raises(UserError, match="one label"):
        FairfitClassifier(train=LINEAR).fit(X, spelt_twice)


def skewed():
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 2))
    return x, (3 * x[:, 0] + random.normal(0, 2, 400) > -2).astype(int)


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), ("no", "yes"), (True, False)])
def test_class_weights_are_keyed_by_the_users_labels(labels):
    x, codes = skewed()
    y = np.array(labels)[codes]
    model = LogisticRegression(class_weight={labels[0]: 20, labels[1]: 1})
    found = FairfitClassifier(train={"model": model}).fit(x, y).predict(x)
    assert (found == model.fit(x, y).predict(x)).mean() > 0.97


def test_one_is_the_positive_class_however_common():
    x, y = skewed()
    assert FairfitClassifier(train=LINEAR).fit(x, y).run_.params["task"]["positive"] == "1"


def test_what_cross_validation_would_hide_is_warned_of():
    with pytest.warns(UserWarning, match="Excluded house_id"):
        fitted = FairfitRegressor(train=LINEAR).fit(X, Y)
    with pytest.warns(UserWarning, match="row 1, area: 'big' is not a number"):
        fitted.predict(X.head(2).assign(area=["80", "big"]))


def test_a_grid_may_set_one_key_of_a_section():
    search = GridSearchCV(
        FairfitRegressor(train={"folds": 2}), {"train__model": ["baseline", "linear"]}, cv=2
    )
    assert search.fit(X, Y).best_estimator_.train == {"folds": 2, "model": "linear"}


@pytest.mark.parametrize("labels", [("churn", "stay"), ("stay", "churn"), (10, 9)])
def test_priors_follow_the_sorted_labels(labels):
    x, y = X[["area"]], np.where(Y.quantile(0.7) < Y, *labels)
    model = GaussianNB(priors=[0.9, 0.1])
    found = FairfitClassifier(train={"model": model}).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(found, model.fit(x, y).predict_proba(x), atol=1e-4)


def test_a_masked_target_is_blank():
    y = np.ma.masked_equal(np.where(np.arange(300) % 10, Y, -9e9), -9e9)
    assert FairfitRegressor(train=LINEAR).fit(X, y).score(X, Y) > 0.7


def test_a_column_of_new_levels_is_warned_of():
    fitted = FairfitRegressor(train=LINEAR).fit(X, Y)
    with pytest.warns(UserWarning, match="Most values of town"):
        fitted.predict(X.assign(town="Elm"))
