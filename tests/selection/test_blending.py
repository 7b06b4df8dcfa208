from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression

from fairfit.config.params import Decision
from fairfit.models.ensemble import Candidate
from fairfit.selection.blending import best_step, cross_fit, fit_blend, greedy_weights
from fairfit.selection.cv_results import CVResults
from fairfit.selection.fitting import FoldResult
from fairfit.tasks.classification import Binary
from fairfit.tasks.regression import Regression

BINARY = Binary(["no", "yes"])


def cv_of(task, y_true, paths, decision=None, blend=True, log_target=False):
    """`y_true` is by fold, and `paths` by candidate, step and fold."""
    weights = [np.ones(len(y)) for y in y_true]
    metric = task.default_metric
    cv = CVResults(task, list(y_true), weights, metric, decision or Decision(), blend, True)
    for number, path in enumerate(paths):
        results = []
        for fold, y in enumerate(y_true):
            outputs = [step[fold] for step in path]
            losses = [
                metric.loss(task.outcomes(y, task.activate(each), weights[fold]))
                for each in outputs
            ]
            results.append(FoldResult(outputs, losses, np.nan))
        cv = cv.with_candidate(
            Candidate(str(number), "linear", "scaled", log_target=log_target), results
        )
    return cv


def log_probabilities(log_odds):
    return log_softmax(np.stack([0 * log_odds, log_odds], axis=-1), axis=-1)


@pytest.mark.parametrize(
    ("losses", "expected"),
    [
        ([[5, 1, 2], [9, 8, 3]], 2),  # the sums are 14, 9 and 5
        ([[5, 4], [5, 2, 3]], 1),  # 10, 6 and 7: a fold that stopped keeps its last loss
        ([[5, 4], [5, 3, 2]], 2),
        ([[3, 1, 1]], 1),  # of equals, the simplest
    ],
)
def test_the_best_step_has_the_least_loss_over_all_folds(losses, expected):
    assert best_step([FoldResult([], each, np.nan) for each in losses]) == expected


@pytest.mark.parametrize(
    ("errors", "n_picks", "expected"),
    [
        ([7], 20, [1]),
        ([1, -1], 20, [0.5, 0.5]),
        ([1, -3], 20, [0.75, 0.25]),
        ([1, 2], 20, [1, 0]),
        ([1, -1, 50], 20, [0.5, 0.5, 0]),
        ([1, -19], 20, [1, 0]),  # one pick in twenty would cancel the error, but is too little
        ([-3, 1, 2], 1, [0, 1, 0]),
    ],
)
def test_greedy_weights_cancel_errors(errors, n_picks, expected):
    outputs = [np.array([float(each)]) for each in errors]
    assert greedy_weights(outputs, lambda error: error[0] ** 2, n_picks) == expected


@pytest.mark.parametrize("overconfidence", [0.7, 2])
def test_the_temperature_is_that_of_a_logistic_regression_on_the_log_odds(overconfidence):
    random = np.random.default_rng(0)
    log_odds = random.normal(0, 2, (2, 1500))
    y_true = (random.random(log_odds.shape) < expit(log_odds / overconfidence)).astype(int)
    cv = cv_of(BINARY, y_true, [[log_probabilities(log_odds)]])
    oracle = LogisticRegression(alpha=0, fit_intercept=False).fit(
        log_odds.reshape(-1, 1), y_true.ravel()
    )
    blend = fit_blend(cv, cv.folds)
    assert 1 / blend.temperature == pytest.approx(oracle.coef_.item(), abs=0.003)
    assert blend.scores(cv, [0]) == pytest.approx(
        oracle.predict_proba(log_odds[0][:, None]), abs=0.002
    )
    assert fit_blend(replace(cv, calibrate=False), cv.folds).temperature == 1


@pytest.mark.parametrize(("log_target", "scale"), [(True, 1.25), (False, 1)])
def test_only_a_log_target_is_rescaled(log_target, scale):
    y_true = np.array([[10.0, 20], [30, 40]])
    cv = cv_of(Regression(), y_true, [[0.8 * y_true]], log_target=log_target)
    assert fit_blend(cv, cv.folds).candidates[0].scale == pytest.approx(scale, abs=0.003)


def test_each_fold_is_scored_with_the_choice_of_the_others():
    right_in_first, right_in_second = np.array([[[0.0], [5]], [[7], [0]]])
    y_true = np.zeros((2, 1))
    by_candidate = cv_of(Regression(), y_true, [[right_in_first], [right_in_second]], blend=False)
    by_step = cv_of(Regression(), y_true, [[right_in_first, right_in_second]])
    assert cross_fit(by_candidate).y_pred.tolist() == [7, 5]
    assert cross_fit(by_step).y_pred.tolist() == [7, 5]


def test_a_folds_predictions_owe_nothing_to_its_own_labels():
    random = np.random.default_rng(0)
    signal = random.normal(0, 2, (3, 100))
    y_true = (random.random(signal.shape) < expit(signal)).astype(int)
    paths = log_probabilities(signal + random.normal(size=(3, 2, *signal.shape)))
    flipped = np.vstack([1 - y_true[:1], y_true[1:]])
    before, after = (
        cross_fit(cv_of(BINARY, y, paths, Decision(best="f1"))) for y in (y_true, flipped)
    )
    np.testing.assert_array_equal(before.y_score[:100], after.y_score[:100])
    np.testing.assert_array_equal(before.y_pred[:100], after.y_pred[:100])
    assert not np.allclose(before.y_score[100:], after.y_score[100:])
