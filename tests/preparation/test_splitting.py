import numpy as np
import pandas as pd
import pytest
from support import customers, days_after, houses

from fairfit.config.params import load_params
from fairfit.files import load_result
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.grouping import row_groups
from fairfit.preparation.hashing import row_hashes, uniform_hash
from fairfit.selection.folds import make_folds


def sides_and_folds(made, **split):
    made.run(last="split", split=split)
    train, params = made.table("train"), load_params().split
    plan = load_result(CleanResult, "reports/clean.json").plan
    folds = make_folds(train, row_groups(train, plan, params), plan, params, 5, 0)
    return [(train, made.table("test")), *((train.iloc[a], train.iloc[b]) for a, b in folds)]


def visits():
    random = np.random.default_rng(0)
    days = days_after("2020-01-01", random.integers(0, 900, 1200))
    return customers(1200).assign(clinic=random.integers(0, 80, 1200), day=days)


@pytest.mark.parametrize(
    "columns",
    [["house_id", "area", "price"], ["area", "garden", "town", "price"], ["town", "price"]],
)
def test_rows_keep_their_side_as_the_data_grows(project, columns):
    old = houses(1000)[columns]
    made = project(old, "price").run(last="split")
    before = made.table("test")
    pd.concat([old, houses(100, seed=1)[columns]]).sample(frac=1, random_state=0).to_csv(
        "table.csv", index=False
    )
    after = made.run(last="split").table("test")
    assert (
        len(before.merge(after.drop_duplicates()))
        == len(before)
        == len(after.merge(old.drop_duplicates()))
    )
    assert 200 < len(before) < 300


def test_the_hash_never_changes():
    table = pd.DataFrame({"a": [1, 2.5], "b": ["x", None]})
    assert uniform_hash(row_hashes(table, ["a", "b"]), 42).round(6).tolist() == [0.545346, 0.294372]


def test_a_repeating_id_beside_a_counter_is_the_key(project):
    table = customers(900).assign(customer_id=np.arange(900) // 3 * 7 + 1000).reset_index(names="")
    for train, test in sides_and_folds(project(table, "outcome")):
        assert set(train["customer_id"]).isdisjoint(test["customer_id"])
    assert load_params().split.key == ["customer_id"]


@pytest.mark.parametrize(
    "code", [lambda n: n * 7 + 1000, lambda n: f"w{n}"], ids=["number", "label"]
)
@pytest.mark.parametrize(
    "labels", [["a", "b"], np.arange(500.0)], ids=["classification", "regression"]
)
def test_entities_with_several_rows_and_one_label_stay_together(project, code, labels):
    random = np.random.default_rng(0)
    people = pd.DataFrame(
        {
            "who": map(code, range(250)),
            "height": random.normal(170, 9, 250).round(1),
            "y": random.choice(labels, 250),
        }
    )
    table = people.merge(pd.DataFrame({"wave": [1, 2, 3, 4]}), how="cross")
    made = project(table.sample(frac=1, random_state=0), "y").run(
        last="evaluate", train={"model": "forest"}
    )
    assert load_params().split.key == ["who"]
    assert made.details("evaluate")["against_baseline"] != "better"


@pytest.mark.parametrize("rule", [lambda n: 3 * n, lambda n: (n > 90) & (n < 200)])
def test_a_measure_that_the_label_follows_is_not_a_key(project, rule):
    table = houses(2000)[["area", "town", "garden"]].dropna()
    project(table.assign(y=rule(table["garden"])), "y")
    assert load_params().split.key == ["area", "town", "garden"]


@pytest.mark.parametrize("method", ["stable", "random", "stratified"])
def test_copies_of_a_row_share_a_side_and_a_fold(project, method):
    table = pd.concat([houses(300).drop(columns="house_id")] * 2, ignore_index=True).reset_index()
    for train, test in sides_and_folds(project(table, "price"), method=method):
        assert train.drop(columns="index").merge(test.drop(columns="index")).empty


def test_a_small_table_of_categories_is_split_row_by_row(project):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            name: random.choice(list("wxyz"[:size]), 2000)
            for name, size in zip("abc", (2, 3, 4), strict=True)
        }
    )
    table["y"] = (table["a"] == "w") ^ (random.random(2000) < 0.2)
    made = project(table, "y").run(last="evaluate", train={"model": "tree"})
    assert len(made.table("test")[list("abc")].drop_duplicates()) == 24
    assert made.metrics("evaluate")["test"]["accuracy"] == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize("method", ["stable", "random", "stratified", "time"])
def test_groups_and_time_hold_inside_cross_validation(project, method):
    pairs = sides_and_folds(project(visits(), "outcome", group="clinic"), method=method, time="day")
    assert len(pairs) == 6
    for train, test in pairs:
        assert set(train["clinic"]).isdisjoint(test["clinic"])
        assert (train["day"].max() < test["day"].min()) == (method == "time")


def test_stratified_keeps_the_class_shares(project):
    train, test = sides_and_folds(project(customers(400), "outcome"), method="stratified")[0]
    assert (test["outcome"] == "leaves").mean() == pytest.approx(
        (train["outcome"] == "leaves").mean(), abs=0.02
    )


def test_a_given_test_file_stays_whole_and_overlap_is_reported(project, here, capsys):
    (here / "both").mkdir()
    houses(300)[:200].to_csv("both/train.csv", index=False)
    houses(300)[190:].to_csv("both/test.csv", index=False)
    made = project(here / "both", "price").run(
        last="split", split={"method": "given", "test_file": "test.csv"}
    )
    assert (len(made.table("train")), len(made.table("test"))) == (190, 110)
    assert made.details("split")["overlap_rows"] == 10
    assert "Overlap: 10 rows" in capsys.readouterr().out


@pytest.mark.parametrize("groups", [3, 4, 5, 6])
def test_few_groups_are_split_and_the_verdict_admits_it(project, capsys, groups):
    table = houses(100).assign(site=[f"{groups}-{row % groups}" for row in range(100)])
    project(table, "price", group="site").run(train={"model": "linear"})
    assert "too few to tell whether" in capsys.readouterr().out


@pytest.mark.parametrize("named", [None, "order_id"])
def test_of_nested_identifiers_the_widest_is_the_key(project, named):
    rows = np.arange(1200)
    table = customers(1200).assign(order_id=rows // 2 * 7 + 500, customer_id=rows // 8 * 3 + 900)
    project(table, "outcome", id=named)
    assert load_params().split.key == ["customer_id"]


@pytest.mark.parametrize(("entities", "is_key"), [(150, True), (30, False)])
def test_an_id_of_many_entities_is_the_key_and_one_of_a_few_is_a_feature(project, entities, is_key):
    table = customers(1800).assign(machine_id=[f"M{row % entities}" for row in range(1800)])
    features = project(table, "outcome").run(last="clean").details("clean")["features"]
    assert (load_params().split.key == ["machine_id"]) == is_key != ("machine_id" in features)


def test_a_time_stamp_does_not_hide_copies(project):
    table = houses(400).drop(columns="house_id")
    table = pd.concat([table, table[:150]], ignore_index=True)
    made = project(table.assign(loaded=pd.date_range("2024", periods=550, freq="min")), "price")
    for train, test in sides_and_folds(made):
        assert train.merge(test, on=["area", "garden", "price"]).empty


def test_the_date_stays_in_the_key_of_a_series(project):
    table = customers(550).assign(spend=lambda t: t["spend"].round())
    project(table.assign(day=pd.date_range("2024", periods=550)), "outcome")
    assert "day" in load_params().split.key
