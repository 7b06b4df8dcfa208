import numpy as np
import pandas as pd
import pytest
from support import customers, houses, run

import fairfit
from fairfit.config.params import load_params

pytestmark = pytest.mark.filterwarnings("ignore:Excluded")

RANDOM = np.random.default_rng(3)
CHANCE, NOISE = RANDOM.random(600), RANDOM.normal(size=(3, 600))
PRICED = houses(600).drop(columns=["house_id", "area"])
PRICE, PEOPLE = PRICED["price"], customers(600)
LEAVES = PEOPLE["outcome"] == "leaves"
SPENT = ~LEAVES * CHANCE
CAUSE = np.where(LEAVES & (CHANCE < 0.97), RANDOM.integers(0, 3, 600), -1)
MARKS = {name: (70 + 12 * each).round() for name, each in zip("abc", NOISE, strict=True)}
MEAN_MARK = 0.2 * MARKS["a"] + 0.3 * MARKS["b"] + 0.5 * MARKS["c"]


def excluded(project, table, target):
    return list(project(table, target).run(last="clean").details("clean")["excluded"])


@pytest.mark.parametrize(
    ("table", "target", "leaks"),
    [
        (PRICED, "price", {"a": PRICE * 0.03 * (1 + 0.02 * NOISE[0])}),
        (PRICED, "price", {"a": PRICE.where(CHANCE > 0.06, 5)}),
        (PRICED, "price", {"a": PRICE * CHANCE / 1e3, "b": PRICE * (1 - CHANCE) / 1e3 + NOISE[0]}),
        (PRICED, "price", {"a": (PRICE / PRICED["rooms"]).round(2).mask(CHANCE < 0.2)}),
        (PRICED, "price", {"a": PRICE * CHANCE, "b": (PRICE * (1 - CHANCE)).mask(NOISE[0] > 0.8)}),
        (PEOPLE, "outcome", {"a": SPENT, "b": SPENT + 0.3 * (CHANCE > 0.97)}),
        (PRICED.assign(price=MEAN_MARK.round()), "price", MARKS),
        (PEOPLE.assign(outcome=MEAN_MARK > 65), "outcome", MARKS),
        (PEOPLE, "outcome", {"a": np.where(LEAVES ^ (CHANCE < 0.03), "closed", "open")}),
        (PEOPLE, "outcome", {"a": pd.Series("moved", PEOPLE.index).where(LEAVES & (CHANCE < 0.4))}),
        (PEOPLE, "outcome", {"a": np.where(LEAVES & (CHANCE < 0.6), 1 + CHANCE, 0)}),
        (PEOPLE, "outcome", {name: index == CAUSE for index, name in enumerate("abc")}),
    ],
)
def test_noisy_and_shared_leaks_are_excluded(project, table, target, leaks):
    assert excluded(project, table.assign(**leaks), target) == list(leaks)


def test_a_strong_column_stays_where_the_others_do_nearly_as_well(project):
    kind = CHANCE < 0.5
    table = pd.DataFrame({name: 3 * kind + each for name, each in zip("abc", NOISE, strict=True)})
    assert excluded(project, table.assign(odour=kind ^ (CHANCE > 0.96), kind=kind), "kind") == []


def test_the_last_value_of_a_series_is_no_leak(project):
    walk = NOISE[0].cumsum()
    table = pd.DataFrame({"yesterday": walk[:-1], "x": NOISE[1, 1:], "today": walk[1:]})
    assert excluded(project, table, "today") == []


def test_a_possible_leak_is_scored_and_the_printed_line_keeps_it():
    table = PRICED.assign(km=CHANCE * 20, price=3 + 50 * CHANCE + 0.4 * NOISE[0])
    found = fairfit.fit(table, "price", train={"model": "linear"})
    scores = found.metrics["evaluate"]
    assert scores["with_leaks"]["rmse"] < 0.5 < 13 < scores["test"]["rmse"]
    assert 'keep: ["km"]' in repr(found)
    kept = fairfit.fit(table, "price", train={"model": "linear"}, clean={"keep": ["km"]})
    scores = kept.metrics["evaluate"]
    assert scores["test"]["rmse"] < 0.5 < 13 < scores["without_main"]["rmse"]


def with_unfilled_rows():
    """So many that the reason is no longer seen to be filled in for one outcome."""
    old = PEOPLE.assign(reason=np.where(LEAVES, "moved", None))
    return old, pd.concat([old, customers(600, seed=1).assign(reason=CHANCE.round().astype(str))])


def test_an_exclusion_does_not_lapse(project):
    old, new = with_unfilled_rows()
    made = project(old, "outcome")
    new.to_csv("table.csv", index=False)
    assert list(made.run(last="clean").details("clean")["excluded"]) == ["reason"]
    assert made.run(last="clean", clean={"excluded": []}).details("clean")["excluded"] == {}


def test_redraft_writes_down_what_a_later_run_found(project, capsys):
    project(with_unfilled_rows()[0], "outcome").run(last="clean", clean={"excluded": []})
    assert "To keep reason out" in capsys.readouterr().out
    run("fairfit", "redraft")
    assert [(each.column, each.of) for each in load_params().clean.excluded] == [
        ("reason", "outcome")
    ]
