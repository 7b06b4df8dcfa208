"""Forecasts for entities that come back, period after period."""

import numpy as np
import pandas as pd
import pytest

import fairfit


def panel(years, shops=300, spread=5):
    """Each shop has a level of its own, which wanders. The best forecast is off by about 1."""
    random = np.random.default_rng(0)
    levels = random.normal(0, spread, shops) + random.normal(0, spread / 5, (years, shops)).cumsum(
        0
    )
    table = pd.DataFrame(
        {
            "shop_id": np.tile(random.permutation(shops), years),
            "year": np.repeat(2010 + np.arange(years), shops),
            "price": random.normal(size=years * shops).round(2),
        }
    )
    noise = random.normal(0, 0.3, len(table))
    return table.assign(sales=(50 + levels.ravel() - table["price"] + noise).round(2))


def features(table, **split):
    run = fairfit.fit(table, "sales", split=split, train={"model": "baseline"})
    return run.results.cleaned.plan.features


@pytest.mark.parametrize("years", [4, 9])
def test_a_short_panel_is_forecast_better_than_by_its_last_value(years):
    table = panel(years)
    past, future = table[:-300], table[-300:]
    model = fairfit.fit(past, "sales", split={"time": "year"}).model
    errors = model.predict(future)["prediction"].to_numpy() - future["sales"]
    assert (errors**2).mean() < (table["sales"].diff(300)[-300:] ** 2).mean()


@pytest.mark.parametrize("time", ["year", "date(year, 1, 1)"])
def test_an_id_that_comes_back_is_a_category_of_a_forecast(time):
    assert features(panel(4), time=time)["shop_id"] == "category"


def test_any_other_id_with_few_rows_stays_out():
    assert "shop_id" not in features(panel(4))
    assert "shop_id" not in features(panel(4, spread=0), time="year")
    once = panel(4).assign(year=lambda table: 2010 + table["shop_id"] % 4)
    assert "shop_id" not in features(once, time="year")
