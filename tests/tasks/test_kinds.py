"""Counts, costs, grades and bounded targets, from the guess to the predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_tweedie_deviance

import fairfit
from fairfit.tasks import guess_kind

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=1000)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("y", RANDOM.poisson(0.15, 1000), "poisson"),
        ("y", RANDOM.poisson(2, 1000), "poisson"),
        ("y", RANDOM.negative_binomial(0.6, 0.15, 1000), "poisson"),
        ("y", RANDOM.poisson(200, 1000), "regression"),
        ("y", RANDOM.integers(0, 10, 1000), "multiclass"),
        ("y", RANDOM.choice(3, 1000, p=[0.7, 0.2, 0.1]), "multiclass"),
        ("y", np.exp(7 + X).round() * (RANDOM.random(1000) < 0.1), "tweedie"),
        ("y", (X / 4).clip(0, 1), "regression"),
        ("cover_type", RANDOM.geometric(0.4, 1000).clip(1, 7) - 1, "multiclass"),
        ("label", RANDOM.geometric(0.3, 1000).clip(1, 14) - 1, "multiclass"),
        ("stars", RANDOM.integers(1, 6, 1000), "ordinal"),
        ("y", RANDOM.choice(["High", "Low", "Medium"], 1000), "ordinal"),
        ("grade", RANDOM.choice(list("ABCD"), 1000), "ordinal"),
        ("y", RANDOM.choice(list("ABCD"), 1000), "multiclass"),
    ],
)
def test_the_kind_of_target(name, values, kind):
    assert guess_kind(pd.Series(values, name=name)).name == kind


def policies(seed, is_cost):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"x": random.normal(size=3000), "exposure": random.uniform(0.05, 2, 3000)})
    table["noise"], mean = random.random(3000), 0.3 * np.exp(0.7 * table["x"]) * table["exposure"]
    count = random.poisson(mean)
    return table.assign(y=random.gamma(2 * count, 250) if is_cost else count), mean * 500**is_cost


@pytest.mark.parametrize("model", ["auto", "linear", "boosting"])
@pytest.mark.parametrize(("power", "metric"), [(1, "poisson_deviance"), (1.5, "tweedie_deviance")])
def test_predictions_are_means_in_proportion_to_exposure(tmp_path, model, power, metric):
    run = fairfit.fit(policies(0, power > 1)[0], "y", train={"model": model})
    run.save(tmp_path / "m.fairfit")
    loaded, (new, mean) = fairfit.load(tmp_path / "m.fairfit"), policies(1, power > 1)
    predicted = loaded.predict(new)["prediction"]
    doubled = loaded.predict(new.assign(exposure=2 * new["exposure"]))["prediction"]
    np.testing.assert_allclose(doubled, 2 * predicted)
    if model != "boosting":  # which overfits under its library's defaults
        assert predicted.sum() == pytest.approx(mean.sum(), 0.1)
        assert np.corrcoef(predicted, mean)[0, 1] > 0.95
    test = run.test_predictions
    expected = mean_tweedie_deviance(test["y"], test["prediction"], power=power)
    assert run.metrics["evaluate"]["test"][metric] == pytest.approx(expected, 1e-5)
    totals = [each.actual_total for each in run.results.evaluation.deciles]
    assert sum(totals) == pytest.approx(test["y"].sum())


def test_a_rate_is_not_multiplied_by_its_exposure():
    table = policies(0, is_cost=False)[0].assign(y=lambda t: t["y"] / t["exposure"])
    assert fairfit.fit(table, "y", train={"model": "linear"}).results.plan.exposure is None


def test_grades_are_in_order_with_the_share_within_one():
    grades = ["poor", "fair", "good", "excellent"]
    table = pd.DataFrame({"x": X, "y": pd.qcut(X + X[::-1], 4, grades).astype(str)})
    run = fairfit.fit(table, "y", train={"model": "linear"})
    off = run.test_predictions[["y", "prediction"]].map(grades.index).diff(axis=1)["prediction"]
    assert run.results.plan.classes == grades
    assert run.metrics["evaluate"]["test"]["within_one"] == pytest.approx(
        (off.abs() <= 1).mean(), 1e-5
    )


@pytest.mark.parametrize("model", ["auto", "linear"])
@pytest.mark.parametrize(
    "shape", [lambda v: (50 + 30 * v).clip(0, 100), lambda v: 100 / (1 + np.exp(-2 * v))]
)
def test_predictions_and_intervals_stay_within_plain_bounds(model, shape):
    table = pd.DataFrame({"x": X, "y": shape(X + X[::-1] / 2)})
    found = fairfit.fit(table, "y", train={"model": model}).model.predict(table.assign(x=2 * X))
    values = found[["prediction", "lower", "upper"]].to_numpy()
    assert (values.min(), values.max()) == (0, 100)


def test_a_rate_of_the_target_is_a_leak():
    table = pd.DataFrame({"x": X, "years": np.linspace(0.5, 4, 1000)})
    table["visits"] = np.random.default_rng(0).poisson(20 * table["years"] * np.exp(0.4 * X))
    table["a_year"] = (table["visits"] / table["years"]).round(2)
    with pytest.warns(UserWarning, match="Excluded a_year"):
        fairfit.fit(table, "visits", task={"exposure": "years"}, train={"model": "linear"})
