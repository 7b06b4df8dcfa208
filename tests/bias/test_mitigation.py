import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import equalized_odds_difference
from scipy.special import expit
from support import comments

import fairfit

CONSTRAINED = {"model": "linear", "mitigate": {"constrain": ["sex"]}}


def people(rows, seed, proxy_noise=0.4):
    random = np.random.default_rng(seed)
    woman, x = random.random(rows) < 0.4, random.normal(size=rows)
    table = pd.DataFrame({"sex": np.where(woman, "F", "M"), "x": x})
    table["proxy"] = woman + random.normal(0, proxy_noise, rows)
    return table, woman, random


def hired(rows, seed):
    table, woman, random = people(rows, seed, proxy_noise=0.15)
    return table.assign(y=(random.random(rows) < expit(2.5 * (table["x"] - 0.9 * woman))) * 1)


def paid(rows, seed, proxy_noise):
    table, woman, random = people(rows, seed, proxy_noise)
    return table.assign(y=60 + 10 * table["x"] - 15 * woman + random.normal(0, 3, rows))


def test_gaps_close_on_fresh_rows_without_the_column(tmp_path):
    new = hired(20_000, 1)
    plain = fairfit.fit(hired(5000, 0), "y", train={"model": "linear"}).model.predict(new)
    run = fairfit.fit(hired(5000, 0), "y", train=CONSTRAINED)
    run.save(tmp_path / "m.fairfit")
    fair = fairfit.load(tmp_path / "m.fairfit").predict(new.drop(columns="sex"))
    before, after = (
        equalized_odds_difference(new["y"], each["prediction"], sensitive_features=new["sex"])
        for each in (plain, fair)
    )
    assert after < 0.1 < 0.15 < before
    assert (fair["prediction"] == new["y"]).mean() > (plain["prediction"] == new["y"]).mean() - 0.03
    assert run.results.bias.verdict != "fail"
    assert run.results.trained.mitigation.frontier[0].gap > 1.2
    assert "Score against gap" in run.report()
    again = fairfit.fit(hired(5000, 0), "y", train=CONSTRAINED).model.predict(new)
    pd.testing.assert_frame_equal(again, fair)


def test_a_regression_is_constrained_and_its_intervals_hold():
    run, new = fairfit.fit(paid(4000, 0, 0.5), "y", train=CONSTRAINED), paid(20_000, 1, 0.5)
    found = run.model.predict(new)
    errors = (found["prediction"] - new["y"]).groupby(new["sex"]).mean()
    assert run.results.trained.mitigation.frontier[0].gap > 1.5
    assert 0.05 < (errors["F"] - errors["M"]) / new.query("sex == 'F'")["y"].mean() < 0.1
    assert new["y"].between(found["lower"], found["upper"]).mean() == pytest.approx(0.9, abs=0.03)


def test_it_does_not_pretend_where_only_a_useless_model_would_do():
    run = fairfit.fit(paid(3000, 0, 50), "y", train=CONSTRAINED)
    assert "Only a near-useless model" in repr(run)
    assert run.results.bias.verdict == "fail"
    assert run.metrics["evaluate"]["test"]["r2"] > 0.45


def test_identity_mentions_are_constrained():
    train = {"model": "logistic", "mitigate": {"constrain": ["comment"]}}
    run = fairfit.fit(comments(3000), "rude", train=train)
    assert run.results.trained.mitigation.frontier[0].gap > 2
    assert run.results.bias.counted("fail") == []


def test_a_gap_in_a_thin_bin_is_not_called_closed():
    table, _, random = people(5000, 0)
    old = random.random(5000) < 0.08
    table["age"] = np.where(old, 65, random.integers(20, 60, 5000))
    table["y"], table["x"] = random.random(5000) < expit(3 * table["x"]), table["x"] - old
    run = fairfit.fit(table, "y", train={"model": "linear", "mitigate": {"constrain": ["age"]}})
    assert run.results.trained.mitigation.frontier[0].gap > 3
    assert "need no adjustment" not in repr(run)
