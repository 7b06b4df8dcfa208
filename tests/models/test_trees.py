import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestRegressor

from fairfit.models.family import Problem
from fairfit.models.trees import BLENDED_FOREST, Trees
from fairfit.tasks.regression import Regression


def test_the_arrays_predict_as_scikit_learn_does():
    x, new = np.random.default_rng(0).normal(size=(2, 300, 4)).round(1)
    forest = RandomForestRegressor(7, random_state=0).fit(x, x[:, 0] * x[:, 1])
    np.testing.assert_allclose(
        Trees.from_sklearn(forest).predict(new)[:, 0], forest.predict(new), atol=1e-12
    )
    extra = ExtraTreesClassifier(7, random_state=0).fit(x, x[:, :3].argmax(axis=1))
    np.testing.assert_allclose(
        np.exp(Trees.from_sklearn(extra).predict(new)), extra.predict_proba(new), atol=1e-12
    )


def test_the_blended_forest_cannot_be_drawn_again_without_the_targets():
    x = np.random.default_rng(0).normal(size=(200, 3))

    def rows_of_leaves(y):
        problem = Problem(x, y, np.ones(len(y)), Regression(), [], x, seed=0, growth=1)
        [step] = BLENDED_FOREST.fit(problem, {"n_estimators": 5, "bootstrap": True})
        return step.estimator.n_rows[step.estimator.roots].tolist()

    assert rows_of_leaves(x[:, 0]) == rows_of_leaves(x[:, 0]) != rows_of_leaves(x[:, 1])
