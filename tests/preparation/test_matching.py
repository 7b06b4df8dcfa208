import numpy as np
import pandas as pd
import pytest
from support import customers, houses

from fairfit.preparation.matching import match_tables


def test_rows_are_found_through_a_shuffle_a_rename_and_an_edit():
    old = houses(500).drop(columns="house_id")
    new = old.rename(columns={"town": "place"}).assign(garden=old["garden"].fillna(0), flag=1)
    new = pd.concat([new.sample(frac=1, random_state=0), houses(50, 1).set_axis([-1] * 50)])
    found = match_tables(old, new.drop(columns=["house_id", "town"]), "price")
    assert (found.rows.tolist(), found.renamed) == (new.index.tolist(), {"town": "place"})


def test_another_column_with_the_same_levels_is_no_rename():
    old = customers(500)
    new = old.drop(columns="sex").assign(other=customers(500, seed=1)["sex"])
    assert match_tables(old, new, "outcome").renamed == {}


def test_rows_of_another_table_are_not_found():
    assert (
        match_tables(customers(2000), customers(2000, seed=1), "outcome").rows >= 0
    ).mean() < 0.1


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_rows_are_found_through_many_changes_at_once(is_shuffled):
    random = np.random.default_rng(0)
    whole = customers(3000).assign(
        temp=random.normal(size=3000).round(1), z=random.normal(size=3000)
    )
    whole = whole.assign(load=random.normal(size=3000), age=random.integers(18, 80, 3000))
    new = whole.drop(columns="z").rename(columns={"temp": "heat"}).round({"load": 3})
    new = new.replace({"plan": {"basic": "plus", "plus": "basic"}})
    new = new.sample(frac=1, random_state=0) if is_shuffled else new
    found = match_tables(whole[:2000], new, "outcome")
    assert found.rows.tolist() == np.where(new.index < 2000, new.index, -1).tolist()
    assert (found.renamed, found.recoded) == ({"temp": "heat"}, ["plan"])


@pytest.mark.parametrize("shift", [1, 6])
def test_a_panel_that_moves_on_is_not_taken_for_a_recoded_one(shift):
    traits = houses(300).drop(columns="price")
    whole = pd.concat([traits.assign(month=month) for month in range(12)], ignore_index=True)
    whole["left"] = np.random.default_rng(0).integers(0, 2, len(whole))
    new = whole[300 * shift : 300 * shift + 1800]
    found = match_tables(whole[:1800], new, "left")
    assert found.rows.tolist() == np.where(new.index < 1800, new.index, -1).tolist()
