import numpy as np
import pandas as pd
import pytest
from support import customers, houses, public

from fairfit import UserError

RANDOM = np.random.default_rng(5).random(600)


def cleaned(project, table, target, **clean):
    return project(table, target).run(last="clean", clean=clean).details("clean")


@pytest.mark.parametrize(
    "leak",
    [
        lambda t: t["price"],
        lambda t: np.log(t["price"]).round(3),
        lambda t: (t["price"] * 0.03).where(RANDOM < 0.6),
        lambda t: (t["price"] - 2e5) ** 2 * np.sign(t["price"] - 2e5),
        lambda t: pd.qcut(t["price"], 4, labels=list("abcd")),
        lambda t: (t["price"] / t["area"]).round(2),
    ],
)
def test_functions_of_a_numeric_target_are_leaks(project, leak):
    found = cleaned(project, houses(600).assign(extra=leak), "price")
    assert found["excluded"]["extra"].startswith("a leak")
    assert found["features"] == ["area", "rooms", "town", "garden"]


@pytest.mark.parametrize(
    "leak",
    [
        lambda t: t["outcome"].map({"stays": "open", "leaves": "closed"}),
        lambda t: (t["outcome"] == "leaves") * 0.9 + RANDOM / 20,
        lambda t: pd.Series(RANDOM * 100).where(t["outcome"] == "leaves"),
        lambda t: (t["outcome"] == "leaves") * RANDOM,
        lambda t: pd.Series("2024-01-31", t.index).where(t["outcome"] == "leaves"),
    ],
)
def test_columns_that_give_a_class_away_are_leaks(project, leak):
    assert list(cleaned(project, customers(600).assign(extra=leak), "outcome")["excluded"]) == [
        "extra"
    ]


def test_parts_that_add_up_are_leaks_even_with_a_few_wrong_rows(project):
    table = houses(600).assign(land=(RANDOM * 5e4).round())
    table["building"] = table["price"] - table["land"]
    table.loc[:5, "building"] = 1
    assert set(cleaned(project, table, "price")["excluded"]) == {"house_id", "land", "building"}


def test_strong_or_all_different_columns_stay(project):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "size": random.permutation(np.arange(500, 1100)),
            "dose": RANDOM,
            "big": RANDOM > 0.5,
            "amount_paid": random.permutation(10**5)[:600],
        }
    )
    table["y"] = table["size"] + 5000 * table["big"] + random.normal(0, 30, 600)
    assert cleaned(project, table, "y")["excluded"] == {}


def test_repeated_rows_do_not_make_a_measurement_a_leak(project):
    assert cleaned(project, pd.concat([customers(300)] * 3), "outcome")["excluded"] == {}


def test_counters_identifiers_and_constants_go_unless_kept(project):
    table = houses(600).assign(
        n=range(1, 601), same="x", mail=[f"p{n}@example.org" for n in range(600)]
    )
    assert set(cleaned(project, table, "price")["excluded"]) == {"house_id", "n", "same", "mail"}
    assert "n" in cleaned(project, table, "price", keep=["n"])["features"]


def test_every_dropped_row_is_counted(project):
    table = houses(600)
    table.loc[:4, "price"] = None
    found = cleaned(
        project,
        table,
        "price",
        filter="price < 300000",
        missing="drop_rows",
        features=["garden", "area"],
    )
    cheap = table[table["price"] < 300_000]
    assert found["features"] == ["garden", "area"]
    assert list(found["dropped"].values()) == [5, 595 - len(cheap), cheap["garden"].isna().sum()]
    assert found["target_filter"] == "price < 300000"


def test_blanks_in_unused_columns_drop_no_row(project):
    assert (
        cleaned(project, houses(600), "price", missing="drop_rows", drop=["garden"])["dropped"]
        == {}
    )


def test_derive_may_not_name_the_target(project, capsys):
    made = project(houses(100), "price")
    assert "uses the target" in made.refusal(
        capsys, clean={"derive": [{"name": "x", "value": "price / area"}]}
    )


@pytest.mark.parametrize(("values", "message"), [(7, "constant"), (None, "usable value in 0 rows")])
def test_a_target_with_nothing_to_learn(project, values, message):
    with pytest.raises(UserError, match=message):
        project(houses(100).assign(price=values), "price")


@pytest.mark.parametrize(
    ("name", "target", "gone"),
    [
        ("AmesHousing.csv", "SalePrice", ["Order", "PID"]),
        ("BankChurners.csv", "Attrition_Flag", ["CLIENTNUM", "Naive_Bayes", "Naive_Bayes"]),
        ("messy/car_insurance_claim.csv", "CLAIM_FLAG", ["ID", "CLM_AMT"]),
        (
            "messy/fbi_new_york_2013.csv",
            "Property crime",
            ["City", "Rape (rev", "Burglary", "Larceny", "Motor"],
        ),
        ("mushrooms.csv", "type", ["veil_type"]),
        ("house_prices_train.csv", "SalePrice", ["Id"]),
        ("housing_small.csv", "SalePrice", ["column_1"]),
        ("messy/SeoulBikeData.csv", "Rented Bike Count", []),
        ("german_credit_labelled.csv", "default", []),
    ],
)
def test_real_tables_lose_just_these_columns(project, name, target, gone):
    excluded = list(cleaned(project, public(name), target)["excluded"])
    assert len(excluded) == len(gone), excluded
    assert all(map(str.startswith, excluded, gone, strict=True)), excluded


@pytest.mark.parametrize("rows", [60, 2000])
def test_a_class_that_is_a_threshold_on_a_rounded_number_is_a_leak(project, rows):
    table = customers(rows).assign(
        spend=lambda t: t["spend"].round(), outcome=lambda t: t["spend"] >= 50
    )
    assert list(cleaned(project, table, "outcome")["excluded"]) == ["spend"]


def test_series_that_grow_together_are_not_leaks(project):
    growth = np.random.default_rng(0).normal(1, 0.8, (2, 200)).cumsum(axis=1) + 50
    table = pd.DataFrame({"people": growth[0], "output": growth[1], "logged": np.log(growth[1])})
    assert list(cleaned(project, table, "output")["excluded"]) == ["logged"]


def test_names_and_sizes_alone_do_not_make_an_identifier(project):
    table = houses(600).drop(columns="house_id")
    table = table.assign(
        carotid=(RANDOM * 150).astype(int), day=range(1, 601), revenue=(2e8 + RANDOM * 7e8).round()
    )
    assert cleaned(project, table, "price")["excluded"] == {}


def test_a_counter_that_starts_again_is_still_a_counter(project):
    table = pd.concat([customers(100), customers(150, seed=1)]).reset_index(names="")
    assert cleaned(project, table, "outcome")["excluded"] == {"column_1": "a row counter"}


def test_a_numbered_subject_is_the_key(project):
    found = cleaned(project, customers(120).assign(subject=np.arange(120) // 8), "outcome")
    assert (list(found["excluded"]), found["plan"]["key"]) == (["subject"], ["subject"])
