import numpy as np
import pytest
from sklearn import metrics

from fairfit.config.params import Decision
from fairfit.metrics.decisions import choose_threshold, outcomes_of
from fairfit.metrics.intervals import estimates
from fairfit.metrics.scores import all_scores, score

RANDOM = np.random.default_rng(0)
WEIGHTS = RANDOM.random(500) + 0.1


def classified(classes):
    random = np.random.default_rng(classes)
    chances = random.dirichlet(np.ones(classes), 50)[random.integers(0, 50, 500)]  # with ties
    truth = (random.random((500, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    return outcomes_of(truth, chances, WEIGHTS)


def test_amounts_equal_scikit_learn():
    truth = RANDOM.lognormal(size=500)
    guess = truth * RANDOM.lognormal(0, 0.3, 500)
    oracles = {
        "mae": "mean_absolute_error",
        "rmse": "root_mean_squared_error",
        "mse": "mean_squared_error",
        "rmsle": "root_mean_squared_log_error",
        "r2": "r2_score",
    }
    expected = {
        name: getattr(metrics, oracle)(truth, guess, sample_weight=WEIGHTS)
        for name, oracle in oracles.items()
    }
    assert all_scores(outcomes_of(truth, guess, WEIGHTS)) == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 4])
def test_classes_equal_scikit_learn(classes):
    o, weighted = classified(classes), {"sample_weight": WEIGHTS}
    average = {"average": "binary" if classes == 2 else "macro"}
    ranked = (o.truth, o.scores[:, 1]) if classes == 2 else (np.eye(classes)[o.truth], o.scores)
    expected = {
        n: getattr(metrics, f"{n}_score")(o.truth, o.answers, **weighted)
        for n in ("accuracy", "balanced_accuracy")
    }
    expected |= {
        n: getattr(metrics, f"{n}_score")(o.truth, o.answers, **weighted, **average)
        for n in ("precision", "recall", "f1")
    }
    expected |= {
        n: getattr(metrics, f"{n}_score")(*ranked, **weighted)
        for n in ("roc_auc", "average_precision")
    }
    assert all_scores(o) == pytest.approx(
        expected | {"log_loss": metrics.log_loss(o.truth, o.scores, **weighted)}
    )


def test_copies_within_a_unit_do_not_narrow_an_interval():
    once = classified(2)
    rows = np.tile(np.arange(500), 4)
    assert vars(estimates(once.take(rows), rows)["log_loss"]) == pytest.approx(
        vars(estimates(once, rows[:500])["log_loss"])
    )


def test_a_perfect_score_on_few_rows_is_not_certain():
    truth = np.arange(20) % 2
    assert (
        estimates(outcomes_of(truth, np.eye(2)[truth], np.ones(20)), np.arange(20))["accuracy"].low
        < 0.9
    )


def test_decision_rules():
    random = np.random.default_rng(0)
    chance = random.beta(1, 5, 20_000)
    truth, scores, weights = (
        (random.random(20_000) < chance).astype(int),
        np.column_stack([1 - chance, chance]),
        np.ones(20_000),
    )

    def cut(**rule):
        return choose_threshold(Decision(**rule), truth, scores, weights)

    def scored(metric, threshold):
        return score(metric, outcomes_of(truth, scores, weights, threshold))

    assert cut(threshold=0.3) == 0.3
    assert 0.8 <= scored("recall", cut(recall=0.8)) < 0.801
    assert (chance >= cut(top=0.1)).mean() == 0.1
    assert cut(costs={"miss": 4, "false_alarm": 1}) == pytest.approx(0.2, abs=0.05)
    assert scored("f1", cut(best="f1")) >= max(
        scored("f1", each) for each in np.linspace(0.05, 0.6, 30)
    )
