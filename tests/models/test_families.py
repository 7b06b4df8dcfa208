"""Each family's path, against the library that it is built on."""

import re
from dataclasses import replace
from itertools import pairwise

import lightgbm
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn import dummy, ensemble, linear_model, neighbors, tree
from sklearn.base import clone

from fairfit.models.boosting_params import MAIN_NAMES
from fairfit.models.family import Problem, checkpoints
from fairfit.models.neural import Parameters
from fairfit.models.registry import FAMILIES
from fairfit.tasks.classification import Binary, Multiclass
from fairfit.tasks.regression import Regression
from fairfit.threads import sharing

SEED = 7
KINDS = ["regression", "binary", "multiclass"]
FEW = {"n_estimators": 5}
# By family: its params, and the regressor and classifier that it must equal.
ORACLES = {
    "baseline": ({}, dummy.DummyRegressor(), dummy.DummyClassifier()),
    "linear": ({}, linear_model.LinearRegression(), linear_model.LogisticRegression()),
    "ridge": ({}, linear_model.Ridge(), linear_model.LogisticRegression()),
    "lasso": (
        {},
        linear_model.Lasso(),
        linear_model.LogisticRegression(l1_ratio=1, solver="saga", tol=1e-3),
    ),
    "logistic": ({"C": 0.1}, None, linear_model.LogisticRegression()),
    "knn": ({"n_neighbors": 3}, neighbors.KNeighborsRegressor(), neighbors.KNeighborsClassifier()),
    "tree": ({"max_depth": 3}, tree.DecisionTreeRegressor(), tree.DecisionTreeClassifier()),
    "forest": (FEW, ensemble.RandomForestRegressor(), ensemble.RandomForestClassifier()),
    "extra_trees": (FEW, ensemble.ExtraTreesRegressor(), ensemble.ExtraTreesClassifier()),
}


def problem_of(kind, weighted=False):
    random = np.random.default_rng(0)
    x, new = random.normal(size=(300, 4)), random.normal(size=(40, 4))
    y = 20 + 3 * x[:, 0] + x[:, 1] ** 2 + random.normal(size=300)
    task, y = {
        "regression": (Regression(), y),
        "binary": (Binary(["a", "b"]), np.digitize(y, [23])),
        "multiclass": (Multiclass(["a", "b", "c"]), np.digitize(y, [19, 24])),
    }[kind]
    weight = random.uniform(0.2, 2, 300) if weighted else np.ones(300)
    return Problem(x, y, weight, task, [], new, SEED, growth=1)


def y_score(problem, raw):
    link = problem.task.link(problem.y, problem.y.min(), log_target=False, clip=False)
    return problem.task.activate(link.inverse(raw))


def oracle_score(problem, estimator):
    weighted = {"sample_weight": problem.sample_weight} if np.ptp(problem.sample_weight) else {}
    estimator.fit(problem.x, problem.y, **weighted)
    return (estimator.predict_proba if problem.task.is_classifier else estimator.predict)(
        problem.x_validation
    )


def lightgbm_score(problem, **params):
    kind = lightgbm.LGBMClassifier if problem.task.is_classifier else lightgbm.LGBMRegressor
    return oracle_score(problem, kind(random_state=SEED, n_jobs=1, verbose=-1, **params))


def path(name, problem, **params):
    """The scores at each step. A step's estimator must give the output that comes with it."""
    scores = []
    for estimator, output in FAMILIES[name].fit(problem, params):
        assert_allclose(estimator.predict(problem.x_validation), output, atol=1e-9)
        scores.append(y_score(problem, output))
    return scores


def test_every_family_is_tested_here():
    assert set(FAMILIES) == {
        *ORACLES,
        "boosting",
        "boosting_path",
        "ridge_path",
        "neural_network",
        "blended_forest",
    }


@pytest.mark.parametrize(
    ("name", "kind"),
    [(n, k) for n in ORACLES for k in KINDS if (n, k) != ("logistic", "regression")],
)
def test_a_named_family_is_one_step_equal_to_scikit_learn(name, kind):
    params, regressor, classifier = ORACLES[name]
    problem = problem_of(kind, weighted=name != "knn")
    oracle = clone(regressor if kind == "regression" else classifier).set_params(**params)
    if "random_state" in oracle.get_params():
        oracle.set_params(random_state=SEED)
    [found] = path(name, problem, **params)
    assert_allclose(found, oracle_score(problem, oracle), atol=1e-9)


SKLEARN_NAMES = {
    "n_estimators": 12,
    "min_child_samples": 5,
    "colsample_bytree": 0.5,
    "subsample": 0.7,
    "subsample_freq": 1,
    "reg_lambda": 3,
}


@pytest.mark.parametrize(
    ("kind", "params"),
    [
        *((kind, params) for kind in KINDS for params in ({}, SKLEARN_NAMES)),
        ("binary", {"class_weight": "balanced"}),
        ("binary", {"class_weight": {0: 1, 1: 4}}),
        ("multiclass", {"class_weight": "balanced"}),
        ("regression", {"objective": "poisson"}),
        ("regression", {"objective": "quantile", "alpha": 0.8}),
        ("binary", {"objective": "cross_entropy"}),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value), "defaults"),
)
@pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])
def test_boosting_equals_lightgbms_estimators(kind, params, weighted):
    problem = problem_of(kind, weighted)
    [found] = path("boosting", problem, **params)
    assert_allclose(found, lightgbm_score(problem, **params), atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "params"),
    [
        *((kind, {"boosting_type": "rf", **SKLEARN_NAMES}) for kind in KINDS),
        ("binary", {"sigmoid": 2}),
    ],
    ids=[*(f"rf-{kind}" for kind in KINDS), "sigmoid"],
)
def test_boosting_equals_lightgbm_where_the_raw_score_is_not_the_log_odds(kind, params):
    problem = problem_of(kind)
    [found] = path("boosting", problem, **params)
    assert_allclose(found, lightgbm_score(problem, **params), atol=1e-6)


def test_one_against_all_gives_lightgbms_classes():
    """Its own probabilities do not add up to one."""
    problem = problem_of("multiclass")
    [found] = path("boosting", problem, objective="multiclassova")
    expected = lightgbm_score(problem, objective="multiclassova")
    assert found.argmax(axis=1).tolist() == expected.argmax(axis=1).tolist()


def test_an_alias_overrules_a_default_that_has_another_name():
    problem = problem_of("regression")
    [found] = path("boosting", problem, num_round=7, eta=0.3, loss="l1", max_leaf_nodes=4)
    expected = lightgbm_score(
        problem, n_estimators=7, learning_rate=0.3, objective="l1", num_leaves=4
    )
    assert_allclose(found, expected)


def test_the_list_of_params_has_all_that_lightgbm_reports():
    [(estimator, _)] = FAMILIES["boosting"].fit(problem_of("binary"), {"n_estimators": 1})
    reported = set(re.findall(r"(?m)^\[(\w+): ", estimator.booster.model_to_string()))
    assert {name for name in reported if MAIN_NAMES.get(name) != name} == {
        "linear_tree",
        "early_stopping_round",
    }
    assert set(lightgbm.LGBMClassifier().get_params()) <= FAMILIES["boosting"].param_names(Binary())


def test_checkpoints():
    assert checkpoints(20, 100, 1.2) == [20, 30, 40, 50, 60, 72, 86, 100]
    assert checkpoints(1, 8, 1.3) == [1, 2, 3, 4, 5, 6, 8]
    assert checkpoints(20, 5, 1.2) == [5]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("growth", "rounds"), [(1, [20, 30, 35]), (2, [30, 45, 53])])
def test_the_boosting_path_is_lightgbm_after_more_and_more_rounds(kind, growth, rounds):
    problem = replace(problem_of(kind), growth=growth)
    capped = {"max_delta_step": 4} if kind == "multiclass" else {}
    expected = [lightgbm_score(problem, n_estimators=each, **capped) for each in rounds]
    assert_allclose(path("boosting_path", problem, num_iterations=35), expected, atol=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_the_ridge_path_is_a_linear_model_at_each_penalty(kind):
    problem, penalties = problem_of(kind, weighted=True), [300, 10, 1]
    oracles = [
        linear_model.Ridge(each)
        if kind == "regression"
        else linear_model.LogisticRegression(alpha=each, tol=1e-8)
        for each in penalties
    ]
    expected = [oracle_score(problem, each) for each in oracles]
    assert_allclose(path("ridge_path", problem, penalties=penalties), expected, atol=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_the_networks_gradient_is_that_of_its_loss(kind):
    random, n_outputs = np.random.default_rng(0), {"regression": 1, "binary": 2}.get(kind, 3)
    sizes, x, weight = [4, 6, 5, n_outputs], random.normal(size=(30, 4)), random.random(30)
    y = np.eye(n_outputs)[np.arange(30) % n_outputs] if n_outputs > 1 else x[:, :1] ** 2
    flat = random.normal(size=len(Parameters(sizes).flat))
    kept = [np.ones((30, size), bool) for size in sizes[1:-1]]

    def loss(flat):
        network = Parameters(sizes, flat).network(0, 1)
        for weights in network.weights[1:]:
            weights /= 0.875  # as dropout scales the units that it keeps
        raw = network.predict(x)
        losses = -y * log_softmax(raw, axis=1) if n_outputs > 1 else (raw - y) ** 2 / 2
        return weight @ losses.sum(axis=1)

    found = Parameters(sizes, flat).gradient(Parameters(sizes, 0 * flat), x, y, weight, kept)
    assert_allclose(found, approx_fprime(flat, loss), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(
    ("family", "params"),
    [
        ("neural_network", {"layers": [8], "rate": 0.01, "epochs": 160}),
        ("boosting_path", {"num_iterations": 20, "feature_fraction": 0.6}),
    ],
)
def test_threads_change_no_bit(family, params):
    random = np.random.default_rng(0)
    x = random.normal(size=(20_000, 8)).astype(np.float32)
    y = x[:, 0] * x[:, 1] + random.normal(size=len(x))
    problem = replace(problem_of("regression"), x=x, y=y, sample_weight=1 + 0 * y, x_validation=x)

    def first_step(threads):
        with sharing(threads):
            return next(FAMILIES[family].fit(problem, params)).validation_output.tobytes()

    assert first_step(1) == first_step(3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_network_learns_along_its_path(kind):
    problem = problem_of(kind)
    params, y = {"layers": [8], "rate": 0.01, "epochs": 8}, problem.y
    scores = path("neural_network", replace(problem, x_validation=problem.x), **params)
    losses = [
        problem.task.default_metric.loss(problem.task.outcomes(y, each, problem.sample_weight))
        for each in scores
    ]
    assert len(losses) == 7
    assert all(later < earlier for earlier, later in pairwise(losses))


@pytest.mark.parametrize("kind", KINDS)
def test_trees_in_blocks_add_up_to_the_whole_booster(kind):
    problem = problem_of(kind)
    *_, last = FAMILIES["boosting_path"].fit(problem, {"num_iterations": 75})
    x = np.tile(problem.x, (10, 1)).astype(np.float32)
    for start in (0, 7):
        whole = last.estimator.booster.predict(x, start_iteration=start, raw_score=True)
        assert_allclose(last.estimator.predict(x, start), whole.reshape(len(x), -1), atol=1e-9)
