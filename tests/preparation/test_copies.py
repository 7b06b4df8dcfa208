"""Near-copies, oversampled rows, serial numbers and repeated ids."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score
from sklearn.neighbors import NearestNeighbors
from support import customers, houses

import fairfit
from fairfit.config.params import load_params
from fairfit.preparation.oversampling import made_up_rows


def cases(rows, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(rows, 5)).round(3), columns=list("abcde"))
    return table.assign(y=(table["a"] + random.normal(0, 100, rows)).round(4))


@pytest.mark.parametrize(
    "vary",
    [
        lambda t, random: t.assign(views=random.integers(0, 500, 900), day=random.random(900)),
        lambda t, random: t.assign(**{n: t[n] + random.normal(0, 0.005, 900) for n in "abcde"}),
    ],
)
@pytest.mark.parametrize("named", [False, True])
def test_near_copies_stay_on_one_side(project, vary, named):
    table = vary(pd.concat([cases(300)] * 3), np.random.default_rng(1)).sample(
        frac=1, random_state=0
    )
    table = table.assign(listing_id=[f"L{n}" for n in range(900)]) if named else table
    made = project(table, "y").run(last="split")
    assert set(made.table("train")["y"]).isdisjoint(made.table("test")["y"])
    assert 150 < len(made.table("test")) < 300


def smote(rare, n_new, random):
    neighbours = NearestNeighbors(n_neighbors=5).fit(rare).kneighbors(return_distance=False)
    own = random.integers(0, len(rare), n_new)
    other = neighbours[own, random.integers(0, 5, n_new)]
    return rare[own] + random.random((n_new, 1)) * (rare[other] - rare[own])


@pytest.mark.parametrize("decimals", [3, 12])
@pytest.mark.parametrize("make", [smote, lambda rare, n, random: random.choice(rare, n)])
def test_made_up_rows_are_found_and_real_ones_are_not(make, decimals):
    random = np.random.default_rng(0)
    real, y = random.normal(size=(1000, 5)), (np.arange(1600) >= 900).astype(int)
    table = pd.DataFrame(np.vstack([real, make(real[900:], 600, random)]).round(decimals))
    found = made_up_rows(table, y)
    assert found[1000:].mean() > 0.97
    assert found[:1000].sum() <= 3
    assert not made_up_rows(table[:1000], y[:1000]).any()


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_serial_number_of_sorted_batches_is_excluded(project, shuffled):
    table = customers(1000).assign(batch=np.arange(1000) // 200).sort_values(["batch", "outcome"])
    table = table.drop(columns="batch").assign(invoice=100_000 + np.arange(1000))
    made = project(table.sample(frac=1, random_state=0) if shuffled else table, "outcome")
    assert list(made.run(last="clean").details("clean")["excluded"]) == ["invoice"]


def sales(seed):
    random, levels = np.random.default_rng(seed), np.random.default_rng(9).normal(200, 30, 150)
    shop, promo = random.integers(0, 150, 2400), random.integers(0, 2, 2400)
    y = levels[shop] + 10 * promo + random.normal(0, 10, 2400)
    return pd.DataFrame({"shop_id": shop, "promo": promo, "temp": random.random(2400), "y": y})


def test_a_repeated_id_with_signal_is_used_and_has_both_scores():
    run, new = fairfit.fit(sales(0), "y", train={"model": "linear"}), sales(1)
    assert r2_score(new["y"], run.model.predict(new)["prediction"]) > 0.85
    assert (
        run.metrics["evaluate"]["test"]["rmse"] < 12 < 25 < run.metrics["evaluate"]["new"]["rmse"]
    )


def test_a_measurement_that_is_named_as_an_id_is_used(project):
    days = np.random.default_rng(0).integers(0, 700, 600)
    table = cases(600).assign(id_verified_days=days, y=lambda t: t["y"] + days)
    assert project(table, "y").run(last="clean").details("clean")["excluded"] == {}


def test_rows_with_a_blank_id_keep_their_side_when_a_column_is_dropped(project):
    table = houses(600).assign(house_id=lambda t: t["house_id"].mask(t.index % 15 == 0))
    made = project(table, "price")
    before = made.run(last="split").table("test")["price"]
    assert load_params().split.key == ["house_id"]
    assert made.run(last="split", clean={"drop": ["garden"]}).table("test")["price"].equals(before)


def test_real_repeats_of_an_ordinary_row_are_kept():
    random, y = np.random.default_rng(0), (np.arange(900) < 300).astype(int)
    table = pd.DataFrame(random.geometric(np.where(y, 0.2, 0.8)[:, None], (900, 8)))
    assert table[y == 0].duplicated().mean() > 0.5
    assert not made_up_rows(table, y).any()


def test_near_copies_make_no_column_a_leak(project):
    table = pd.concat([cases(300), cases(300).add([1e-5] * 5 + [0])])
    assert project(table, "y").run(last="clean").details("clean")["excluded"] == {}


@pytest.mark.parametrize("told_by", [["a", "b", "c"], ["store"]])
def test_entities_with_no_id_get_a_second_score(told_by):
    random = np.random.default_rng(0)
    entities = cases(100).assign(store=random.permutation(100))
    table = entities[[*told_by, "y"]].sample(1200, replace=True, random_state=0)
    table = table.assign(x=random.random(1200), y=table["y"] + random.normal(0, 50, 1200))
    scores = fairfit.fit(table, "y", train={"model": "forest"}).metrics["evaluate"]
    assert scores["new"]["rmse"] > 1.4 * scores["test"]["rmse"]


def test_entities_that_are_numbered_class_by_class_are_the_key(project):
    animal = np.arange(600) // 12
    project(cases(600).assign(animal=animal + 1, y=animal < 25), "y")
    assert load_params().split.key == ["animal"]


def test_a_class_with_few_possible_rows_is_not_oversampled():
    random, y = np.random.default_rng(0), (np.arange(800) < 200).astype(int)
    amount = np.where(y, random.choice([1, 9.99, 49.99, 99], 800), random.lognormal(3, 1, 800))
    assert not made_up_rows(pd.DataFrame({"a": amount, "b": random.integers(0, 12, 800)}), y).any()
