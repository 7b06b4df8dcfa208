import json

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate, selection_rate
from sklearn.metrics import precision_score
from support import comments, customers, houses, public

import fairfit
from fairfit.bias.checking import check_bias
from fairfit.bias.scored import ScoredRows
from fairfit.config.params import BiasCheck
from fairfit.files import as_json
from fairfit.metrics.metric import Outcomes
from fairfit.report.bias import too_small
from fairfit.tasks.classification import classification_of
from fairfit.tasks.regression import Regression

FAIRLEARN = {
    "false_positive_rate": false_positive_rate,
    "false_negative_rate": false_negative_rate,
    "selection_rate": selection_rate,
    "precision": precision_score,
}


def checked(groups, y_true, y_pred, classes=("no", "yes"), clusters=None, weight=None, **settings):
    task = classification_of(list(classes)) if classes else Regression()
    y_score = np.eye(len(classes))[y_pred] if classes else y_pred
    outcomes = Outcomes(y_true, y_score, y_pred, np.ones(len(y_true)) if weight is None else weight)
    clusters = np.arange(len(y_true)) if clusters is None else clusters
    scored = ScoredRows(
        pd.DataFrame({"g": groups}), outcomes, clusters.astype(np.uint64), task, [], []
    )
    found = check_bias(scored, BiasCheck(**{"sensitive": ["g"]} | settings))
    json.loads(as_json(found), parse_constant=pytest.fail)
    return found


def noisy(rows, classes=2):
    random = np.random.default_rng(0)
    y_true = random.integers(0, classes, rows)
    return (
        random.choice(["a", "b"], rows).astype(object),
        y_true,
        np.where(random.random(rows) < 0.1, (y_true + 1) % classes, y_true),
    )


def failures(found):
    return {each.id for each in found.counted("fail")}


def failures_of(made):
    return {each["id"] for each in made.metrics("bias_check")["failed"]}


def test_a_tiny_group_neither_passes_nor_fails_nor_blocks():
    groups, y_true, y_pred = noisy(3000)
    groups[:2], y_pred[:2] = "tiny", 1 - y_true[:2]
    found = checked(groups, y_true, y_pred)
    assert {each.status for each in found.findings if "tiny" in each.id} == {"too few to tell"}
    assert (found.verdict, too_small(found)) == ("pass", ["g: tiny"])


def test_nothing_checked_is_not_a_pass():
    assert checked(*noisy(3000), sensitive=[]).verdict == "inconclusive"
    assert checked(*noisy(20)).verdict == "inconclusive"


def test_blank_is_a_group_and_a_missing_rate_has_its_reason():
    groups, y_true, y_pred = noisy(2000)
    groups[:200], y_true[:200], y_pred[:200] = None, 0, np.arange(200) % 2
    found = checked(groups, y_true, y_pred)
    blank = next(each for each in found.subgroups if each.conditions[0].value == "(blank)")
    assert blank.metrics["false_negative_rate"] is None
    table = pd.DataFrame({"g": groups, "y": y_true, "p": y_pred}).replace({0: "no", 1: "yes"})
    rows = fairfit.audit(table, "y", prediction="p", sensitive=["g"])["groups"]
    assert next(row for row in rows if row["group"] == "(blank)")["false_negative_rate"] == {
        "value": None,
        "reason": "the group has no rows that are 'yes'",
    }
    assert "false_positive_rate:g=(blank)" in failures(found)


def test_each_of_many_classes_is_held_against_the_rest():
    groups, y_true, y_pred = noisy(3000, 3)
    y_pred[(groups == "b") & (y_true == 2) & (np.arange(3000) % 2 == 0)] = 0
    assert "false_negative_rate:g=b:z" in failures(checked(groups, y_true, y_pred, "xyz"))


def test_copies_of_a_few_people_are_still_a_few_people():
    groups, y_true, y_pred = noisy(2000)
    groups[:300], y_true[:300], y_pred[:300] = "c", 0, 1
    assert checked(groups, y_true, y_pred).verdict == "fail"
    clusters = np.where(np.arange(2000) < 300, np.arange(2000) % 3, np.arange(2000))
    assert not any(
        "g=c" in name for name in failures(checked(groups, y_true, y_pred, clusters=clusters))
    )


def test_regression_is_judged_by_signed_error():
    table = houses(1500)
    fair = table["price"].to_numpy() * np.random.default_rng(1).normal(1, 0.1, 1500)
    assert checked(table["town"], table["price"].to_numpy(), fair, ()).verdict == "pass"
    low = np.where(table["town"] == "Birch", 0.85 * fair, fair)
    assert failures(checked(table["town"], table["price"].to_numpy(), low, ())) == {
        "signed_error:g=Birch"
    }


def test_other_criteria_count_only_when_listed():
    groups, y_true, _ = noisy(3000)
    y_true[(groups == "a") & (np.arange(3000) % 2 == 0)] = 0
    reference = [{"column": "g", "group": "A", "share": 0.9}]
    found = checked(groups, y_true, y_true, reference=reference)
    assert (found.verdict, found.subgroups[0].gap_added_by_model) == ("pass", 0)
    found = checked(
        groups, y_true, y_true, reference=reference, criteria=["selection_rate", "representation"]
    )
    assert failures(found) == {"selection_rate:g=a", "representation:g=A"}


def test_proxies_counterfactuals_and_reweighting(project):
    table, random = customers(3000), np.random.default_rng(2)
    table["outcome"] = table["outcome"].mask(
        (table["sex"] == "F") & (random.random(3000) < 0.5), "stays"
    )
    table["title"] = np.where((table["sex"] == "F") ^ (random.random(3000) < 0.05), "Ms", "Mr")
    made = project(table, "outcome")

    def values(**train):
        made.run(last="bias_check", train={"model": "logistic", **train})
        return {each["id"]: abs(each["value"]) for each in made.details("bias_check")["findings"]}

    before, after = values(), values(mitigate={"reweight": "sex"})
    assert [each["feature"] for each in made.details("bias_check")["proxies"]] == ["title"]
    assert before["counterfactual:sex"] > 0.1
    assert after["selection_rate:sex=F"] < before["selection_rate:sex=F"] / 3


def test_identity_swaps_and_probes_fail_until_the_terms_are_masked(project):
    probes = [{"text": "the muslim people here", "expect": 0}]
    made = project(comments(1500), "rude").run(
        train={"model": "logistic"}, bias_check={"probes": probes}
    )
    expected = {
        "identity_swap:comment:neutral:muslim",
        "identity_swap:comment:real:muslim",
        "probe:the muslim people here",
    }
    assert expected <= failures_of(made)
    made.run("train", train={"mitigate": {"mask": True, "reweight": ["comment"]}})
    assert not any(name.startswith("identity_swap") for name in failures_of(made))


def test_a_saved_model_is_audited_beside_its_training_figures(priced):
    table = houses(600, seed=4).assign(
        price=lambda t: t["price"] * np.where(t["town"] == "Ash", 1.4, 1)
    )
    found = fairfit.audit(table, "price", model=priced.model(), sensitive=["town"])
    assert "signed_error:town=Ash" in failures(found.result.bias)
    assert found["at_training"] == priced.metrics("evaluate")["test"]
    assert found["metrics"]["mae"]["low"] > found["at_training"]["mae"]


@pytest.mark.parametrize("weighted", [False, True])
def test_rates_by_group_equal_fairlearns(weighted):
    random = np.random.default_rng(0)
    groups = random.choice(list("abc"), 900, p=[0.6, 0.3, 0.1])
    y_true = (random.random(900) < np.where(groups == "a", 0.3, 0.6)).astype(int)
    y_pred = y_true ^ (random.random(900) < np.where(groups == "b", 0.35, 0.15))
    weight = random.lognormal(size=900) if weighted else np.ones(900)

    def oracle(features):
        return MetricFrame(
            metrics=FAIRLEARN,
            y_true=y_true,
            y_pred=y_pred,
            sensitive_features=features,
            sample_params={name: {"sample_weight": weight} for name in FAIRLEARN},
        ).by_group

    found = {
        each.conditions[0].value: each.metrics
        for each in checked(groups, y_true, y_pred, weight=weight).subgroups
    }
    assert list(found) == ["a", "b", "c"]
    for group, metrics in found.items():
        expected = oracle(np.where(groups == group, "inside", "rest"))
        assert {name: metrics[name].value for name in FAIRLEARN} == pytest.approx(
            dict(expected.loc["inside"])
        )
        assert {name: metrics[name].rest for name in FAIRLEARN} == pytest.approx(
            dict(expected.loc["rest"])
        )


def test_compas_gives_propublicas_table():
    table = fairfit.read_table(public("compas.csv"))
    found = fairfit.audit(
        table, "two_year_recid", prediction="decile_score", threshold=5, sensitive=["race"]
    )
    groups = {row["group"]: row for row in found["groups"]}
    rates = [
        groups[g][m]["value"]
        for m in ("false_positive_rate", "false_negative_rate")
        for g in ("African-American", "Caucasian")
    ]
    assert (found.verdict, np.round(rates, 4).tolist()) == (
        "fail",
        [0.4485, 0.2345, 0.2799, 0.4772],
    )


def audited(sensitive, id_column=None, **columns):
    """An audit of 6,000 rows. The model misses half of the positives where `wronged` is true."""
    random, wronged = np.random.default_rng(0), columns.pop("wronged")
    y = random.random(6000) < 0.5
    called = y & (random.random(6000) > np.where(wronged, 0.5, 0.1))
    table = pd.DataFrame({**columns, "y": y * 1, "called": called * 1})
    return fairfit.audit(table, "y", prediction="called", sensitive=[sensitive], id=id_column)


@pytest.mark.parametrize(("name", "codes"), [("ethnicity", 18), ("q7", 18), ("region_code", 35)])
def test_numeric_codes_are_not_put_into_bins(name, codes):
    values = np.random.default_rng(1).integers(1, codes + 1, 6000)
    found = audited(name, wronged=values == 7, **{name: values})
    assert failures(found.result.bias) == {f"false_negative_rate:{name}=7"}


def test_an_audit_counts_cases_by_an_id_with_many_values_or_by_the_one_named():
    rows = np.arange(6000)
    table = {"row_id": rows, "client": rows % 13, "sex": rows // 10 % 2, "wronged": rows // 10 % 2}
    assert audited("sex", **table).verdict == "fail"
    assert audited("sex", "client", **table).verdict == "inconclusive"
    notes = audited("sex", patient_id=rows // 10 * 3 + 70, **table)["notes"]
    assert "Rows with the same patient_id count as one case" in " ".join(notes)


@pytest.mark.parametrize(
    ("words", "settings", "fails"),
    [
        (["white sofa", "black sofa", "red sofa", "blue sofa"], {}, False),
        (["white people", "black people", "red sofa", "blue sofa"], {}, True),
        (["white", "black"], {}, True),
        (["chinese vase", "indian vase"], {"not_identities": ["Chinese", "indian"]}, False),
    ],
)
def test_words_for_objects_are_not_identities(project, words, settings, fails):
    random = np.random.default_rng(0)
    chosen = random.choice(words, 1500)
    texts = [f"{' '.join(random.choice(list('abcdefgh'), 4) + 'xy')} {word}" for word in chosen]
    y = random.random(1500) < np.where(chosen == words[0], 0.7, 0.2)
    made = project(pd.DataFrame({"text": texts, "y": y}), "y")
    made.run(last="bias_check", train={"model": "logistic"}, bias_check=settings)
    assert (made.metrics("bias_check")["verdict"] == "fail") == fails
