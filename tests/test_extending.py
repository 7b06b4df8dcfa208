"""A new metric, model family, kind of target or report section takes one line to register."""

import jinja2
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import BayesianRidge
from sklearn.metrics import mean_absolute_percentage_error
from support import houses

import fairfit
from fairfit.metrics import METRICS
from fairfit.metrics.metric import Metric
from fairfit.models.network import Network
from fairfit.models.registry import FAMILIES
from fairfit.models.scikit_learn import SklearnFamily
from fairfit.report import pages
from fairfit.tasks import TASKS
from fairfit.tasks.regression import Regression

TABLE = houses(200)


def reloaded(run, folder):
    run.save(folder / "model.fairfit")
    model = fairfit.load(folder / "model.fairfit")
    pd.testing.assert_frame_equal(model.predict(TABLE), run.model.predict(TABLE))
    return model


def test_a_new_metric(monkeypatch, tmp_path):
    def compute(outcomes, sums):
        return sums.mean(abs(outcomes.y_pred / outcomes.y_true - 1))

    monkeypatch.setitem(METRICS, "mape", Metric("mape", "Relative miss", "regression", compute))
    run = fairfit.fit(TABLE, "price", train={"model": ["baseline", "linear"], "metric": "mape"})
    scores, test = run.metrics["evaluate"], run.test_predictions
    expected = mean_absolute_percentage_error(test["price"], test["prediction"])
    assert scores["test"]["mape"] == pytest.approx(expected, rel=1e-5)
    assert scores["low"]["mape"] < expected < scores["high"]["mape"] < scores["baseline"]["mape"]
    assert run.metrics["train"]["model"] == "linear"
    for text in (repr(run), run.report(), run.model_card(), repr(reloaded(run, tmp_path))):
        assert "Relative miss" in text


def test_a_new_model_family(monkeypatch, tmp_path):
    class Bayesian(SklearnFamily):
        def export(self, fitted, task):
            return Network([fitted.coef_[:, None]], [np.array([fitted.intercept_])])

    family = Bayesian("bayesian", regressor="sklearn.linear_model.BayesianRidge")
    monkeypatch.setitem(FAMILIES, family.name, family)
    run = fairfit.fit(
        TABLE,
        "price",
        clean={"features": ["area"]},
        train={"model": "bayesian", "params": {"lambda_1": 50}},
    )
    x = ((TABLE["area"] - TABLE["area"].mean()) / TABLE["area"].std(ddof=0)).to_frame()
    expected = BayesianRidge(lambda_1=50).fit(x, TABLE["price"]).predict(x)
    np.testing.assert_allclose(reloaded(run, tmp_path).predict(TABLE)["prediction"], expected)
    assert run.metrics["train"]["model"] == "bayesian"
    assert "bayesian" in run.report()


def test_a_new_kind_of_target(monkeypatch, tmp_path):
    class Counts(Regression):
        name = "counts"
        type = "count"

        def boosting_params(self):
            return {"objective": "poisson"}

        def prediction_columns(self, y_score, threshold, kind):
            return super().prediction_columns(y_score, threshold, kind) | {
                "mode": np.floor(y_score)
            }

    monkeypatch.setitem(TASKS, Counts.name, Counts)
    run = fairfit.fit(TABLE, "rooms", task={"type": "count"}, train={"model": "boosting"})
    model = reloaded(run, tmp_path)
    assert isinstance(model.predictor.task, Counts)
    assert (
        "objective=poisson"
        in model.predictor.ensemble.members[0].estimator.booster.model_to_string()
    )
    found = model.predict(TABLE)
    assert (found["mode"] == np.floor(found["prediction"])).all()
    assert run.metrics["evaluate"]["test"]["r2"] > 0.5
    assert "Target: rooms, count." in repr(run)
    assert "better than the baseline" in run.report()


def test_a_new_report_section(monkeypatch):
    shipped = jinja2.PackageLoader.get_source

    def with_one_more_file(loader, environment, name):
        if name == "sections/sizes.html":
            return "{{ run.finalized.n_rows | counted }} of {{ plan.target }}", None, None
        return shipped(loader, environment, name)

    monkeypatch.setattr(jinja2.PackageLoader, "get_source", with_one_more_file)
    monkeypatch.setattr(pages, "SECTIONS", pages.SECTIONS | {"sizes": "Sizes"})
    page = fairfit.fit(TABLE, "price", train={"model": "linear"}).report()
    assert page[page.rindex("<h2") :].startswith('<h2 id="sizes">Sizes</h2>200 rows of price')
