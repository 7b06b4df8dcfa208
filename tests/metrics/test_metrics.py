import numpy as np
import pytest
from sklearn import metrics

from fairfit.config.params import Decision
from fairfit.metrics import METRICS
from fairfit.metrics.intervals import estimates
from fairfit.metrics.metric import all_scores
from fairfit.metrics.thresholds import choose_threshold
from fairfit.tasks.classification import classification_of
from fairfit.tasks.regression import Regression

BINARY = classification_of(["a", "b"])
RANDOM = np.random.default_rng(0)
WEIGHTS = RANDOM.random(500) + 0.1


def classified(classes):
    random = np.random.default_rng(classes)
    probabilities = random.dirichlet(np.ones(classes), 50)[random.integers(0, 50, 500)]  # with ties
    y_true = (random.random((500, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)
    return classification_of(list("abcd"[:classes])).outcomes(y_true, probabilities, WEIGHTS)


def test_regression_metrics_equal_scikit_learn():
    y_true = RANDOM.lognormal(size=500)
    y_pred = y_true * RANDOM.lognormal(0, 0.3, 500)
    oracles = {
        "mae": "mean_absolute_error",
        "rmse": "root_mean_squared_error",
        "mse": "mean_squared_error",
        "rmsle": "root_mean_squared_log_error",
        "r2": "r2_score",
    }
    expected = {
        name: getattr(metrics, oracle)(y_true, y_pred, sample_weight=WEIGHTS)
        for name, oracle in oracles.items()
    }
    assert all_scores(
        Regression().metrics, Regression().outcomes(y_true, y_pred, WEIGHTS)
    ) == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 4])
def test_classification_metrics_equal_scikit_learn(classes):
    o, weighted = classified(classes), {"sample_weight": WEIGHTS}
    average = {"average": "binary" if classes == 2 else "macro"}
    ranked = (o.y_true, o.y_score[:, 1]) if classes == 2 else (np.eye(classes)[o.y_true], o.y_score)
    expected = {
        n: getattr(metrics, f"{n}_score")(o.y_true, o.y_pred, **weighted)
        for n in ("accuracy", "balanced_accuracy")
    }
    expected |= {
        n: getattr(metrics, f"{n}_score")(o.y_true, o.y_pred, **weighted, **average)
        for n in ("precision", "recall", "f1")
    }
    expected |= {
        n: getattr(metrics, f"{n}_score")(*ranked, **weighted)
        for n in ("roc_auc", "average_precision")
    }
    assert all_scores(BINARY.metrics, o) == pytest.approx(
        expected | {"log_loss": metrics.log_loss(o.y_true, o.y_score, **weighted)}
    )


def test_copies_within_a_group_do_not_narrow_an_interval():
    once = classified(2)
    rows = np.tile(np.arange(500), 4)
    assert vars(estimates(BINARY.metrics, once.take(rows), rows)["log_loss"]) == pytest.approx(
        vars(estimates(BINARY.metrics, once, rows[:500])["log_loss"])
    )


def test_a_perfect_score_on_few_rows_is_not_certain():
    y_true = np.arange(20) % 2
    assert (
        estimates(
            BINARY.metrics, BINARY.outcomes(y_true, np.eye(2)[y_true], np.ones(20)), np.arange(20)
        )["accuracy"].low
        < 0.9
    )


def test_decision_rules():
    random = np.random.default_rng(0)
    probability = random.beta(1, 5, 20_000)
    y_true, y_score, weights = (
        (random.random(20_000) < probability).astype(int),
        np.column_stack([1 - probability, probability]),
        np.ones(20_000),
    )

    def cut(**rule):
        return choose_threshold(Decision(**rule), y_true, y_score, weights)

    def scored(metric, threshold):
        return METRICS[metric].score(BINARY.outcomes(y_true, y_score, weights, threshold))

    assert cut(threshold=0.3) == 0.3
    assert 0.8 <= scored("recall", cut(recall=0.8)) < 0.801
    assert (probability >= cut(top=0.1)).mean() == 0.1
    assert cut(costs={"miss": 4, "false_alarm": 1}) == pytest.approx(0.2, abs=0.05)
    assert scored("f1", cut(best="f1")) >= max(
        scored("f1", each) for each in np.linspace(0.05, 0.6, 30)
    )
