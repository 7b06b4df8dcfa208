import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestRegressor

from fairfit.models.trees import Trees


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
