"""Linear and logistic regression."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from fairfit.arrays import Array
from fairfit.features.numeric import Scaler
from fairfit.features.terms import TermEncoder
from fairfit.features.vectorizer import Vectorizer
from fairfit.metrics.metric import weighted_mean
from fairfit.models.explanations import Coefficient, Explanation, WordWeights
from fairfit.models.family import Family, Hyperparameters, Problem, Step
from fairfit.models.member import Member
from fairfit.models.network import Network
from fairfit.models.scikit_learn import SklearnFamily
from fairfit.tasks.counts import LogLink
from fairfit.tasks.task import Task

_TWEEDIE = "sklearn.linear_model.TweedieRegressor"
_MAX_ITERATIONS = 2000
_MAX_NEWTON_COLUMNS = 400
_SHOWN_COEFFICIENTS = 500
_SHOWN_WORDS = 15
_SHOWN_CLASSES = 6


class Linear(SklearnFamily):
    def defaults(self, task: Task) -> dict[str, Any]:
        return {"max_iter": _MAX_ITERATIONS} if "max_iter" in self.param_names(task) else {}

    def export(self, fitted: Any, task: Task) -> Network:
        return _as_network(fitted)

    def explain(self, member: Member, vectorizer: Vectorizer, task: Task) -> Explanation | None:
        return Explanation(
            coefficients=_coefficients(member, vectorizer, task),
            words=_word_weights(member, vectorizer, task),
            log_target=isinstance(member.link, LogLink),
        )


class Unpenalised(Linear):
    """Least squares, logistic regression, or for counts and costs a generalised linear model."""

    def import_path(self, task: Task) -> str:
        return _TWEEDIE if task.tweedie_power else super().import_path(task)

    def defaults(self, task: Task) -> dict[str, Any]:
        own = {"power": task.tweedie_power, "link": "log", "alpha": 0} if task.tweedie_power else {}
        return super().defaults(task) | own


class Lasso(Linear):
    def defaults(self, task: Task) -> dict[str, Any]:
        if task.is_classifier:
            return {"l1_ratio": 1, "solver": "saga", "tol": 1e-3}
        return super().defaults(task)


class RidgePath(Family):
    """A linear model under an L2 penalty that weakens step by step."""

    def fit(self, problem: Problem, params: Hyperparameters) -> Iterator[Step]:
        from sklearn.linear_model import LogisticRegression, Ridge, TweedieRegressor

        x, task = problem.x, problem.task
        wide = sparse.issparse(x) or x.shape[1] > _MAX_NEWTON_COLUMNS or task.n_outputs > 1
        solver, x = ("lbfgs", x) if wide else ("newton-cholesky", x.astype(float))
        logistic = LogisticRegression(solver=solver, warm_start=True, tol=3e-4)
        tweedie = TweedieRegressor(power=task.tweedie_power, solver=solver, warm_start=True)
        for penalty in params["penalties"]:
            if task.is_classifier:
                model = logistic.set_params(alpha=penalty)
            elif task.tweedie_power:
                model = tweedie.set_params(alpha=penalty * _dispersion(problem) / len(problem.y))
            else:
                model = Ridge(penalty)
            yield problem.step(_fit_monotone(model, x, problem))

    def explain(self, member: Member, vectorizer: Vectorizer, task: Task) -> Explanation | None:
        # The coefficients of splines would mean nothing to a reader.
        return Explanation(words=_word_weights(member, vectorizer, task))


def _fit_monotone(model: Any, x: Any, problem: Problem) -> Network:
    """Return the fit without the columns whose coefficients go the wrong way."""
    is_used, used = np.ones(x.shape[1], bool), x
    while True:
        network = _as_network(model.fit(used, problem.y, sample_weight=problem.sample_weight))
        network.weights[0][~is_used] = 0
        if not (is_wrong := network.weights[0][:, 0] * problem.directions < 0).any():
            return network
        is_used &= ~is_wrong
        used = x @ sparse.diags_array(is_used.astype(x.dtype))


def _dispersion(problem: Problem) -> float:
    """Return the factor by which the deviance grows with the target's unit."""
    mean = weighted_mean(problem.y, problem.sample_weight)
    variance = weighted_mean((problem.y - mean) ** 2, problem.sample_weight)
    return float(variance / mean**problem.task.tweedie_power)


def _as_network(fitted: Any) -> Network:
    return Network(
        [np.atleast_2d(fitted.coef_).T.astype(float)],
        [np.atleast_1d(fitted.intercept_).astype(float)],
    )


def _layer(member: Member, task: Task) -> tuple[Array, Array, list[str]]:
    """Return the weights, the intercepts, and the class that each of their columns is for."""
    assert isinstance(member.estimator, Network)
    [weights], [intercepts] = member.estimator.weights, member.estimator.biases
    return weights, intercepts, member.link.labels(task.classes)[-len(intercepts) :]


def _coefficients(member: Member, vectorizer: Vectorizer, task: Task) -> list[Coefficient]:
    """Return the coefficients in the user's units, the strongest first."""
    weights, intercepts, labels = _layer(member, task)
    terms: list[tuple[str, Array, float]] = []
    start = 0
    for encoder in (each for each in member.encoders if not isinstance(each, TermEncoder)):
        names = encoder.feature_names(vectorizer)
        own, start = weights[start : start + len(names)], start + len(names)
        strengths = np.abs(own).max(axis=1)
        if isinstance(encoder, Scaler):
            own = own / encoder.scale[:, None]
            intercepts = intercepts - encoder.centre @ own
        terms += zip(names, own, strengths, strict=True)
    terms.sort(key=lambda term: -term[2])
    return [
        Coefficient(name, label, value)
        for name, values, _ in [("(intercept)", intercepts, 0), *terms[:_SHOWN_COEFFICIENTS]]
        for label, value in zip(labels, values, strict=True)
    ]


def _word_weights(member: Member, vectorizer: Vectorizer, task: Task) -> list[WordWeights]:
    encoders = [each for each in member.encoders if isinstance(each, TermEncoder)]
    # Character n-grams mean nothing to a reader, so they get no name.
    ngrams = [
        ngram
        for each in vectorizer.vocabularies.values()
        for ngram in each.word_ngrams + [""] * len(each.char_ngrams)
    ]
    names = [ngrams[column] for encoder in encoders for column in encoder.columns]
    if not len(words := np.flatnonzero([bool(name) for name in names])):
        return []
    weights, _, labels = _layer(member, task)
    # Terms come after all other columns.
    weights = weights[-len(names) :] * np.concatenate([each.weights for each in encoders])[:, None]
    found = []
    for label, column in zip(labels[:_SHOWN_CLASSES], weights.T, strict=False):
        ascending = words[np.argsort(column[words], kind="stable")]
        highest, lowest = (
            {names[index]: column[index] for index in order[:_SHOWN_WORDS]}
            for order in (ascending[::-1], ascending)
        )
        found.append(WordWeights(label, highest, lowest))
    return found


_LOGISTIC = "sklearn.linear_model.LogisticRegression"

LINEAR = Unpenalised(
    "linear",
    has_log_link=True,
    regressor="sklearn.linear_model.LinearRegression",
    classifier=_LOGISTIC,
)
RIDGE = Linear("ridge", regressor="sklearn.linear_model.Ridge", classifier=_LOGISTIC)
LASSO = Lasso("lasso", regressor="sklearn.linear_model.Lasso", classifier=_LOGISTIC)
LOGISTIC = Linear("logistic", classifier=_LOGISTIC)
RIDGE_PATH = RidgePath(
    "ridge_path",
    "additive",
    early_stopping=True,
    keeps_sign=True,
    has_log_link=True,
    can_be_monotone=True,
)
