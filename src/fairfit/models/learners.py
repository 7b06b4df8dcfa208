"""Ways to fit. Each yields a path of ever more flexible estimators, with their predictions for
some watched rows, so that one early-stopping loop serves rounds, epochs and penalties alike."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from fairfit.arrays import Array, ratio
from fairfit.errors import UserError
from fairfit.models import named
from fairfit.models.estimators import Boosted, Estimator, Network, Wrapped, as_trained, by_class
from fairfit.models.trees import Trees

Path = Iterator[tuple[Estimator, Array]]


@dataclass(frozen=True)
class Problem:
    x: Any
    y: Array  # classes are numbered without gaps
    weights: Array
    classes: int
    categorical: list[int]
    watched: Any
    seed: int
    growth: float  # training rows, over those of the folds in which the path was judged

    def step(self, estimator: Estimator) -> tuple[Estimator, Array]:
        return estimator, estimator.predict(self.watched, self.classes > 0)


def _checkpoints(first: int, last: int, factor: float) -> list[int]:
    points = [min(first, last)]
    while points[-1] < last:
        points.append(
            min(max(round(points[-1] * factor), points[-1] + first // 2, points[-1] + 1), last)
        )
    return points


def boost(problem: Problem, params: dict[str, Any]) -> Path:
    import lightgbm

    settings: dict[str, Any] = {
        "objective": "l2",
        "seed": problem.seed,
        **named.STEADY_BOOSTING,
        **params,
    }
    if problem.classes == 2:
        settings["objective"] = "binary"
    elif problem.classes:
        # Uncapped, the first steps for a rare class overshoot and never recover.
        settings |= {"objective": "multiclass", "num_class": problem.classes, "max_delta_step": 4}
    rounds = settings.pop("rounds")
    weights = problem.weights if np.ptp(problem.weights) else None
    data = lightgbm.Dataset(
        problem.x,
        problem.y,
        weight=weights,
        categorical_feature=problem.categorical,
        params=settings,
    )
    booster = lightgbm.Booster(settings, data)
    watched, raw, done = as_trained(problem.watched), np.zeros(1), 0
    for checkpoint in _checkpoints(20, rounds, 1.2):
        for _ in range(round(checkpoint * problem.growth**0.6) - done):
            booster.update()
        if booster.current_iteration() == done:  # no split helps any more
            return
        raw = raw + booster.predict(watched, start_iteration=done, raw_score=True, num_threads=1)
        done = booster.current_iteration()
        yield Boosted(booster), by_class(raw, problem.classes > 0)


def penalised(problem: Problem, params: dict[str, Any]) -> Path:
    """A linear model under a penalty that weakens step by step."""
    from sklearn.linear_model import LogisticRegression, Ridge

    wide = sparse.issparse(problem.x) or problem.x.shape[1] > 400 or problem.classes > 2
    logistic = LogisticRegression(
        solver="lbfgs" if wide else "newton-cholesky", warm_start=True, tol=3e-4
    )
    x = problem.x if wide else problem.x.astype(float)
    for penalty in params["penalties"]:
        model = logistic.set_params(C=1 / penalty) if problem.classes else Ridge(penalty)
        yield problem.step(_linear(model.fit(x, problem.y, sample_weight=problem.weights)))


def _linear(model: Any) -> Network:
    return Network(
        [np.atleast_2d(model.coef_).T.astype(float)],
        [np.atleast_1d(model.intercept_).astype(float)],
    )


def neural(problem: Problem, params: dict[str, Any]) -> Path:
    """A small network. What is yielded is a running average of its weights, which is steadier."""
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    rows = len(problem.y)
    model = (MLPClassifier if problem.classes else MLPRegressor)(
        hidden_layer_sizes=params["layers"],
        alpha=params["penalty"],
        batch_size=int(np.clip(rows // 30, min(rows, 32), 512)),
        learning_rate_init=params["rate"],
        random_state=np.random.RandomState(problem.seed),
    )
    centre, scale = (0, 1) if problem.classes else (problem.y.mean(), problem.y.std() or 1)
    y = problem.y if problem.classes else ((problem.y - centre) / scale).astype(np.float32)
    extra = {"classes": np.arange(problem.classes)} if problem.classes else {}
    weights = problem.weights.astype(np.float32) if np.ptp(problem.weights) else None
    checkpoints = _checkpoints(1, params["epochs"], 1.3)
    average: list[Array] = []
    for epoch in range(1, params["epochs"] + 1):
        model.partial_fit(problem.x, y, sample_weight=weights, **extra)
        latest, share = [*model.coefs_, *model.intercepts_], min(1, 4 / (epoch + 3))
        average = [
            old + share * (new - old) for old, new in zip(average or latest, latest, strict=True)
        ]
        if epoch in checkpoints:
            layers, biases = average[: len(model.coefs_)], average[len(model.coefs_) :]
            last, bias = layers[-1].astype(float) * scale, biases[-1].astype(float) * scale + centre
            yield problem.step(Network([*layers[:-1], last], [*biases[:-1], bias]))


def constant(problem: Problem, params: dict[str, Any]) -> Path:
    if problem.classes:
        level = np.log(ratio(np.bincount(problem.y, problem.weights), problem.weights.sum()))
    else:
        level = np.array([np.average(problem.y, weights=problem.weights)])
    yield problem.step(Network([np.zeros((problem.x.shape[1], len(level)))], [level]))


def as_named(model: str, problem: Problem, params: dict[str, Any]) -> Path:
    """One fit of a model that the user named, exactly as its library does it."""
    extra: dict[str, Any] = {"sample_weight": problem.weights} if np.ptp(problem.weights) else {}
    if model == "boosting":
        extra["categorical_feature"] = problem.categorical
    try:
        fitted = named.build(model, problem.classes > 0, params, problem.seed).fit(
            problem.x, problem.y, **extra
        )
        if model == "boosting":
            step = problem.step(Boosted(fitted.booster_))
        elif model in ("tree", "forest", "extra_trees"):
            step = problem.step(Trees.of(fitted))
        elif model in ("linear", "ridge", "lasso", "logistic"):
            step = problem.step(_linear(fitted))
        else:
            step = problem.step(Wrapped(fitted))
    except Exception as error:  # each library has its own errors for a param that it refuses
        raise UserError(
            f"train: {model} cannot be fitted with the params {params}: {error}"
        ) from error
    yield step


LEARNERS: dict[str, Callable[[Problem, dict[str, Any]], Path]] = {
    "boost": boost,
    "penalised": penalised,
    "neural": neural,
    "baseline": constant,
}
