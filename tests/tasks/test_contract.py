"""What every kind of target must do."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fairfit import UserError
from fairfit.config.params import Decision, TaskSettings, Train
from fairfit.metrics.metric import all_scores
from fairfit.tasks import TASKS, guess_type, make_task

TARGETS = {
    "binary": pd.Series(["stays", "leaves", "stays"] * 4, name="y"),
    "multiclass": pd.Series(["c", "a", "b", "c", "c", "a"] * 2, name="y"),
    "regression": pd.Series([1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 44.5], name="y"),
    "ordinal": pd.Series(["high", "low", "medium", "high", "high", "low"] * 2, name="y"),
    "poisson": pd.Series([1.0, 2, 1, 4, 1, 1, 7, 1, 3, 1, 2, 8], name="y"),
    "tweedie": pd.Series([1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 44.5], name="y"),
}
WEIGHT = np.array([1.0] * 11 + [5])
# The weighted class shares, and the weighted mean.
CONSTANTS = {
    "binary": [12 / 16, 4 / 16],
    "multiclass": [8 / 16, 2 / 16, 6 / 16],
    "regression": 298 / 16,
    "ordinal": [8 / 16, 2 / 16, 6 / 16],
    "poisson": 64 / 16,
    "tweedie": 298 / 16,
}


def task_of(target, **settings):
    return make_task(target, TaskSettings(**{"target": "y", "type": guess_type(target)} | settings))


@pytest.fixture(params=TASKS)
def task(request):
    kind = TASKS[request.param]
    found = task_of(TARGETS[request.param], type=kind.type, **kind.settings)
    assert type(found) is TASKS[request.param]
    return found


@pytest.fixture
def y(task):
    return task.encode(TARGETS[task.name])


@pytest.fixture
def perfect(task, y):
    return task.outcomes(y, np.eye(len(task.classes))[y] if task.is_classifier else y, WEIGHT)


def test_a_task_is_rebuilt_from_what_a_model_file_keeps(task):
    assert TASKS[task.name](task.classes, task.bounds) == task


def test_perfect_scores_give_the_target_back(task, perfect):
    columns = task.prediction_columns(
        perfect.y_score, 0.5, "category" if task.is_classifier else "number"
    )
    assert list(columns["prediction"]) == list(TARGETS[task.name])
    assert list(columns)[1:] == [f"proba_{label}" for label in sorted(task.classes)]


def test_perfect_scores_have_no_error(task, perfect):
    assert not task.errors(perfect).any()
    assert_array_equal(*task.calibration_pairs(perfect))
    assert all_scores(task.metrics, perfect) == pytest.approx(
        {each.name: int(each.greater_is_better) for each in task.metrics}
    )


def test_the_baseline_and_the_intercept_are_the_weighted_constant(task, y, perfect):
    expected = [CONSTANTS[task.name]] * len(y)
    baseline = task.baseline(y, WEIGHT, task.default_metric, perfect)
    assert_allclose(baseline.y_score, expected)
    assert task.errors(baseline).any()
    link = task.link(y, y.min(), log_target=False, clip=False)
    raw = np.tile(task.intercept(link.forward(y), WEIGHT), (len(y), 1))
    assert_allclose(task.activate(link.inverse(raw)), expected)


def test_every_method_gives_a_value_for_each_row(task, y, perfect):
    reported, by_label = task.reported_scores(perfect.y_score), dict(task.row_metrics(perfect))
    assert list(reported) == list(by_label)
    assert len(reported) == task.n_outputs == task.boosting_params().get("num_class", 1)
    vectors = [
        task.strata(y),
        task.explained_score(perfect.y_score, perfect.y_pred),
        *task.target_columns(y).T,
        *reported.values(),
        *(part for metrics in by_label.values() for each in metrics.values() for part in each),
    ]
    assert {each.shape for each in vectors} == {y.shape}


def test_metrics_are_found_by_name(task):
    assert task.metric("auto") == task.default_metric
    assert [task.metric(each.name) for each in task.metrics] == task.metrics
    assert {task.tuning_metric(each) for each in task.metrics} <= set(task.metrics)
    with pytest.raises(UserError, match="not a metric of this task"):
        task.metric("rmse" if task.is_classifier else "accuracy")


def test_foreign_values_are_refused(task):
    task.require_known(TARGETS[task.name])
    with pytest.raises(UserError, match="other"):
        task.require_known(pd.Series(["other"], name="y"))


@pytest.mark.parametrize(
    ("settings", "suits"),
    [
        (Train(decision=Decision(best="f1")), "binary"),
        (Train(target_transform="log"), "regression"),
    ],
)
def test_settings_for_another_kind_are_refused(task, y, settings, suits):
    if task.name == suits:
        task.validate(settings, y)
    else:
        with pytest.raises(UserError, match=suits):
            task.validate(settings, y)


def test_a_constant_or_tiny_target_is_refused(task):
    target = TARGETS[task.name]
    with pytest.raises(UserError, match="constant"):
        task_of(target.iloc[[0] * 12], type=task.type)
    with pytest.raises(UserError, match="at least 10"):
        task_of(target.head(9), type=task.type)


def test_the_positive_class_is_the_rarer_unless_named():
    assert task_of(TARGETS["binary"]).classes == ["stays", "leaves"]
    assert task_of(TARGETS["binary"], positive="Stays").classes == ["leaves", "stays"]


def test_a_class_that_a_fold_lacks_is_unlikely_but_possible():
    task, y = task_of(TARGETS["multiclass"]), np.array([0, 2] * 5)
    seen, renumbered = task.restricted_to(y)
    assert (seen.classes, renumbered.tolist()) == (["a", "c"], [0, 1] * 5)
    output = task.link(y, 0, log_target=False, clip=False).inverse(np.log([[3.0]]))
    assert_allclose(np.exp(output), [[0.25, 0.5 / 10, 0.75]])


@pytest.mark.parametrize("y", [np.array([1.0, 10, 100]), np.array([0.0, 10, 100])])
def test_a_log_link_is_undone_and_bounded(y):
    link = TASKS["regression"]().link(y, y.min(), log_target=True, clip=True)
    assert_allclose(link.forward(y), np.log(y) if y.min() else np.log1p(y))
    assert_allclose(link.inverse(link.forward(y)[:, None]), y)
    assert link.inverse(np.array([[-1e3], [1e3]])) == pytest.approx([0, 2000], rel=0.02)
