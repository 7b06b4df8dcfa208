"""What the verdict counts, and how it tells it."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import houses, run

import fairfit
from fairfit.preparation.sensitive import propose_sensitive

LINEAR = {"model": "linear"}


def people(rows=5000, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"sex": random.choice(["F", "M"], rows), "x": random.normal(size=rows)})
    table["age"], table["chance"] = random.integers(18, 75, rows), random.random(rows)
    return table.assign(y=(table["chance"] < expit(2 * table["x"] - 0.3)).astype(int))


def audited(table, called, sensitive=("sex",)):
    return fairfit.audit(table.assign(p=called * 1), "y", prediction="p", sensitive=sensitive)


def failed(found):
    return [each.id for each in found.counted("fail")]


def test_direct_use_fails_and_the_model_file_keeps_the_settings(tmp_path):
    table = people(1500).drop(columns="age").rename(columns={"sex": "group"})
    salary = 55 + 5 * table["x"] + 10 * table.pop("chance")
    table["y"] = salary * np.where(table["group"] == "F", 0.75, 1)
    found = fairfit.fit(table, "y", train=LINEAR, bias_check={"sensitive": "group"})
    assert failed(found.results.bias) == ["counterfactual:group"]
    assert "Changing only group, from M to F, lowers the prediction" in repr(found)
    assert found.results.bias.findings[0].value == pytest.approx(0.25, abs=0.01)
    found.save(tmp_path / "m.fairfit")
    again = fairfit.audit(table, "y", model=tmp_path / "m.fairfit")
    assert failed(again.result.bias) == ["counterfactual:group"]


def test_a_true_cause_is_one_finding_until_it_is_justified():
    table = people(3000)
    table["y"] = table.pop("chance") < expit(table["x"] + (table["age"] - 46) / 15)
    assert len(failed(fairfit.fit(table, "y", train=LINEAR).results.bias)) == 1
    justified = [{"column": "age", "reason": "Risk grows with age."}]
    found = fairfit.fit(table, "y", train=LINEAR, bias_check={"justified": justified})
    assert failed(found.results.bias) == []
    assert "Risk grows with age." in found.model_card()


def test_twice_the_error_rate_fails():
    table = people().assign(y=lambda t: t["x"] > 1)
    called = table["y"] | (table["chance"] < np.where(table["sex"] == "F", 0.08, 0.005))
    assert failed(audited(table, called).result.bias) == ["false_positive_rate:sex=F"]


def test_overwhelming_evidence_fails_a_small_group():
    table = people()
    table.loc[table.index[table["x"] < 0][:12], ["sex", "y"]] = "X", 1
    assert failed(audited(table, table["x"] > 0).result.bias) == ["false_negative_rate:sex=X"]


@pytest.mark.parametrize("called", [lambda t: t["x"] > 9, lambda t: t["age"] % 2 == 0])
def test_a_model_that_makes_no_distinctions_does_not_pass(called):
    assert audited(people(), called(people())).verdict == "inconclusive"


def test_a_pass_names_its_columns_and_a_doubt_its_size():
    passed = audited(people(), people()["x"] > 0)
    assert (passed.verdict, passed["covered"]) == ("pass", ["sex"])
    doubt = audited(people(300), people(300)["x"] > 0).result.bias.doubt
    assert 0.1 < doubt.ruled_out < 0.3
    enough = [people(doubt.rows_needed, seed) for seed in range(10)]
    assert sum(audited(each, each["x"] > 0).verdict == "pass" for each in enough) >= 8


def test_one_zero_does_not_move_the_scale():
    table = houses(2000).rename(columns={"price": "y"})
    table["p"] = table["y"] * np.where(table["town"] == "Ash", 0.85, 1)
    with_zero = table.assign(y=table["y"].mask(table.index == 0, 0))
    first, second = (
        fairfit.audit(each, "y", prediction="p", sensitive=["town"]).result.bias.findings[0]
        for each in (table, with_zero)
    )
    assert (second.id, second.status) == ("signed_error:town=Ash", "fail")
    assert second.value == pytest.approx(first.value, abs=0.002)


def test_two_groups_with_gaps_of_their_own_are_two_findings():
    table = people(12_000).assign(sex=lambda t: np.resize(list("ABCDEF"), len(t)))
    shift = table["sex"].map({"A": 1, "B": -1}).fillna(0)
    found = audited(table, table["x"] + shift > 0).result.bias
    assert sorted(failed(found)) == ["false_negative_rate:sex=B", "false_positive_rate:sex=A"]


@pytest.mark.slow
def test_a_gap_is_told_from_the_harmed_side_and_any_of_its_ids_accepts_it(here):
    table = people(3000)
    table["y"] = (table.pop("chance") < expit(2 * table["x"] - 2 * (table["sex"] == "F"))) * 1
    table.to_csv("people.csv", index=False)
    run("fairfit", "init", "people.csv", "--target", "y")
    text = (here / "params.yaml").read_text().replace("model: auto", "model: linear")
    accepted = 'accepted: [{id: "false_negative_rate:sex=M", reason: "Known."}]'
    (here / "params.yaml").write_text(text.replace("accepted: []", accepted))
    said = run("dvc", "repro").stdout
    assert re.search("Where sex is (F, the model misses|M, the model wrongly flags)", said)
    assert """dvc exp run -S '++train.mitigate.constrain=["sex"]'""" in said
    run("fairfit", "check")


@pytest.mark.parametrize(
    ("name", "values", "is_proposed"),
    [
        ("policy_holder_gender", ["a", "b"], True),
        ("is_female", [0, 1], True),
        ("hispanic", [True, False], True),
        ("race_id", [1, 2, 3], True),
        ("SeniorCitizen", [0, 1], True),
        ("date_of_birth", pd.date_range("1950", periods=60, freq="300D"), True),
        ("q7", ["Male", "Female", "Other"], True),
        ("q8", ["White", "Black", "Asian", "Other"], True),
        ("ageband", ["18-59", "60+"], True),
        ("foreign_transaction", [0, 1], False),
        ("car_age", range(30), False),
        ("birth_weight", range(2000, 2060), False),
        ("race_time", np.arange(60) / 7, False),
        ("q9", ["white", "black", "red", "blue"], False),
        ("size", ["S", "M", "L"], False),
    ],
)
def test_sensitive_columns_are_proposed_from_names_and_values(name, values, is_proposed):
    table = pd.DataFrame({name: np.resize(values, 120), "y": 1})
    assert propose_sensitive(table, "y") == [name] * is_proposed


def test_a_group_with_no_weight_is_not_an_error():
    table = people(900).drop(columns="age").assign(chance=1.0)
    model = fairfit.fit(table, "y", task={"weight": "chance"}, train=LINEAR).model
    found = fairfit.audit(table.assign(chance=(table["sex"] == "M") * 1.0), "y", model=model)
    assert found.verdict == "inconclusive"
    assert "Too few to tell: sex: F" in repr(found)


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (lambda t: t["age"].isna(), "age=(blank)"),
        (lambda t: (t["sex"] == "F") & (t["race"] == "C"), "race=C&sex=F"),
    ],
)
def test_an_unrelated_gap_is_not_hidden_in_another(second, expected):
    table = people(12_000).assign(race=np.resize(list("AAAABBBC"), 12_000))
    table["age"] = table["age"].mask(table.index % 11 == 0)
    first, column = (
        ((table["age"] >= 60), "age") if "age" in expected else (table["race"] == "B", "race")
    )
    shift = 0.5 * first - (1 if "age" in expected else 0.45) * second(table)
    found = audited(table, table["x"] + shift > 0, [column, "sex"]).result.bias
    assert f"false_negative_rate:{expected}" in failed(found)
    assert len(failed(found)) == 2


def test_a_derived_column_is_proposed_and_audited():
    table = people(2000).assign(opened=lambda t: 2024 - t["age"])
    table["y"] = table.pop("chance") < expit(table["x"] + (table.pop("age") - 46) / 15)
    derive = [{"name": "age", "value": "2024 - opened"}]
    found = fairfit.fit(table, "y", clean={"derive": derive}, train=LINEAR)
    assert (
        found.results.bias.verdict == fairfit.audit(table, "y", model=found.model).verdict == "fail"
    )


def test_a_code_for_unknown_does_not_widen_the_bins():
    table = people().assign(y=lambda t: 100 + 20 * t["x"])
    table["p"], table["age"] = (
        table["y"] - 30 * (table["age"] // 10 == 6),
        table["age"].mask(table["chance"] < 0.03, 999),
    )
    assert failed(fairfit.audit(table, "y", prediction="p").result.bias) == [
        "signed_error:age=60 to 69"
    ]


def test_gaps_at_both_ends_with_no_trend_between_are_two():
    table = people().assign(y=lambda t: t["x"] > 0)
    harmed = np.where(table["y"], table["age"] // 10 == 6, table["age"] // 10 == 2)
    called = table["y"] ^ (table["chance"] < np.where(harmed, 0.5, 0.1))
    assert len(failed(audited(table, called, ["age"]).result.bias)) == 2


def test_a_gap_that_is_spread_over_many_classes_fails():
    table = people().assign(y=lambda t: t["age"] % 10)
    called = (table["y"] + (table["chance"] < np.where(table["sex"] == "F", 0.25, 0.08))) % 10
    [found] = audited(table, called).result.bias.counted("fail")
    assert "false_negative_rate:sex=F" in [found.id, *found.also]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (lambda f, b, age: 0.5 * (f & b), ["race=B&sex=F"]),
        (lambda f, b, age: 0.25 * f + 0.25 * b, ["race=B", "sex=F"]),
        (lambda f, b, age: 0.35 * age.isin([2, 6]), ["age=20 to 29", "age=60 to 69"]),
    ],
)
def test_each_cause_is_one_finding(extra, expected):
    table = people(8000).assign(y=lambda t: t["x"] > 0, race=np.resize(list("AAAAABBBCC"), 8000))
    missed = 0.1 + extra(table["sex"] == "F", table["race"] == "B", table["age"] // 10)
    called = table["y"] ^ (table["chance"] < np.where(table["y"], missed, 0.1))
    found = audited(table, called, ["sex", "race", "age"]).result.bias
    assert sorted(failed(found)) == [f"false_negative_rate:{each}" for each in expected]


def test_a_group_with_no_predictions_holds_back_a_pass():
    table = people().assign(race=lambda t: np.resize(["a", "b", "c"], len(t)))
    called = (table["x"] > 0.15) * 1.0
    assert audited(table, called, ["race"]).verdict == "pass"
    found = audited(table, called.mask(table["race"] == "c"), ["race"])
    assert found.verdict == "inconclusive"
    assert "no prediction where race is c" in repr(found)


def test_what_a_few_rows_teach_by_chance_is_no_failure():
    runs = [fairfit.fit(people(300, seed).drop(columns="chance"), "y") for seed in range(4)]
    assert [each.results.bias.verdict for each in runs] == ["inconclusive"] * 4
    assert max(f.value for r in runs for f in r.results.bias.by_criteria("counterfactual")) > 0.1
