import numpy as np
import pandas as pd
import pytest
from support import training_data

from fairfit.selection.conformal import conformal_quantile, fit_intervals


@pytest.mark.parametrize(
    ("n_scores", "level", "expected"),
    [
        (9, 0.5, 5),
        (10, 0.5, 6),
        (19, 0.9, 18),
        (20, 0.9, 19),
        (100, 0.9, 91),
        (5, 0.9, 5),
        (1, 0.9, 1),
    ],
)
def test_the_quantile_has_the_finite_sample_rank(n_scores, level, expected):
    scores = np.random.default_rng(0).permutation(n_scores) + 1
    assert conformal_quantile(scores, level) == expected


def test_each_of_twenty_scores_is_covered_by_the_others_at_the_level():
    scores = np.random.default_rng(0).exponential(size=20)
    assert (
        sum(scores[row] <= conformal_quantile(np.delete(scores, row), 0.9) for row in range(20))
        == 18
    )


def generated(rows, seed, offset=0):
    """The errors are four times as large in the noisy rows, whatever the prediction."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"x": random.uniform(0, 50, rows), "noisy": random.integers(0, 2, rows)})
    y_pred = table["x"].to_numpy() + offset
    return table, y_pred + random.normal(0, 1 + 3 * table["noisy"]), y_pred


def fitted(table, y_true, y_pred, level):
    return fit_intervals(training_data(table, y_true), np.arange(len(table)), y_pred, level)


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_intervals_cover_and_follow_the_size_of_the_errors(level):
    intervals = fitted(*generated(4000, seed=0), level)
    table, y_true, y_pred = generated(10_000, seed=1)
    lower, upper = intervals.around(y_pred, table)
    covered = (lower <= y_true) & (y_true <= upper)
    assert covered.mean() == pytest.approx(level, abs=0.025)
    quiet, noisy = pd.Series(upper - lower).groupby(table["noisy"]).median()
    assert 2 < noisy / quiet < 4.5


@pytest.mark.parametrize(("offset", "stops_at_zero"), [(100, True), (-25, False)])
def test_a_target_that_is_never_negative_gets_no_negative_bound(offset, stops_at_zero):
    table, y_true, y_pred = generated(200, seed=0, offset=offset)
    lower, _ = fitted(table, y_true, y_pred, 0.9).around(np.array([0.01]), table.head(1))
    assert np.sign(lower[0]) == (0 if stops_at_zero else -1)
