import json

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate, selection_rate
from sklearn.metrics import precision_score
from support import comments, customers, houses, public

from fairfit.bias.audit import audit_source
from fairfit.bias.checking import Scored, check_bias, with_status
from fairfit.bias.predictions import Predictions
from fairfit.config.params import BiasCheck, Reading
from fairfit.files import as_json
from fairfit.metrics.scores import Outcomes


def checked(groups, truth, answers, classes=("no", "yes"), units=None, **settings):
    scores = np.eye(len(classes))[answers] if classes else answers
    outcomes, units = (
        Outcomes(truth, scores, answers, np.ones(len(truth))),
        np.arange(len(truth)) if units is None else units,
    )
    scored = Scored(
        pd.DataFrame({"g": groups}), outcomes, units.astype(np.uint64), list(classes), [], []
    )
    found = check_bias(scored, BiasCheck(**{"sensitive": ["g"]} | settings))
    return json.loads(as_json(found), parse_constant=pytest.fail)


def noisy(rows, classes=2):
    random = np.random.default_rng(0)
    truth = random.integers(0, classes, rows)
    return (
        random.choice(["a", "b"], rows).astype(object),
        truth,
        np.where(random.random(rows) < 0.1, (truth + 1) % classes, truth),
    )


def failures(found):
    return {each["id"] for each in with_status(found, "fail")}


def test_a_tiny_group_neither_passes_nor_fails_nor_blocks():
    groups, truth, answers = noisy(3000)
    groups[:2], answers[:2] = "tiny", 1 - truth[:2]
    found = checked(groups, truth, answers)
    assert {each["status"] for each in found["findings"] if "tiny" in each["id"]} == {
        "too few to tell"
    }
    assert (found["verdict"], found["too_small"]) == ("pass", ["g: tiny"])


def test_nothing_checked_is_not_a_pass():
    assert checked(*noisy(3000), sensitive=[])["verdict"] == "inconclusive"
    assert checked(*noisy(20))["verdict"] == "inconclusive"


def test_blank_is_a_group_and_a_missing_rate_has_its_reason():
    groups, truth, answers = noisy(2000)
    groups[:200], truth[:200], answers[:200] = None, 0, np.arange(200) % 2
    found = checked(groups, truth, answers)
    blank = next(row for row in found["groups"] if row["group"] == "(blank)")
    assert blank["false_negative_rate"] == {
        "value": None,
        "reason": "the group has no rows that are 'yes'",
    }
    assert "false_positive_rate:g=(blank)" in failures(found)


def test_each_of_many_classes_is_held_against_the_rest():
    groups, truth, answers = noisy(3000, 3)
    answers[(groups == "b") & (truth == 2) & (np.arange(3000) % 2 == 0)] = 0
    assert "false_negative_rate:g=b:z" in failures(checked(groups, truth, answers, "xyz"))


def test_copies_of_a_few_people_are_still_a_few_people():
    groups, truth, answers = noisy(2000)
    groups[:300], truth[:300], answers[:300] = "c", 0, 1
    assert checked(groups, truth, answers)["verdict"] == "fail"
    units = np.where(np.arange(2000) < 300, np.arange(2000) % 3, np.arange(2000))
    assert not any("g=c" in name for name in failures(checked(groups, truth, answers, units=units)))


def test_amounts_are_judged_by_signed_error():
    table = houses(1500)
    fair = table["price"].to_numpy() * np.random.default_rng(1).normal(1, 0.1, 1500)
    assert checked(table["town"], table["price"].to_numpy(), fair, ())["verdict"] == "pass"
    low = np.where(table["town"] == "Birch", 0.85 * fair, fair)
    assert failures(checked(table["town"], table["price"].to_numpy(), low, ())) == {
        "signed_error:g=Birch"
    }


def test_other_measures_count_only_when_listed():
    groups, truth, _ = noisy(3000)
    truth[(groups == "a") & (np.arange(3000) % 2 == 0)] = 0
    reference = [{"column": "g", "group": "A", "share": 0.9}]
    found = checked(groups, truth, truth, reference=reference)
    assert (found["verdict"], found["groups"][0]["gap_added_by_model"]) == ("pass", 0)
    found = checked(
        groups, truth, truth, reference=reference, criteria=["selection_rate", "representation"]
    )
    assert failures(found) == {"selection_rate:g=a", "selection_rate:g=b", "representation:g=A"}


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
    assert expected <= failures(made.details("bias_check"))
    made.run("train", train={"mitigate": {"mask": True, "reweight": ["comment"]}})
    assert not any(
        name.startswith("identity_swap") for name in failures(made.details("bias_check"))
    )


def test_a_saved_model_is_audited_beside_its_training_figures(priced, tmp_path):
    houses(600, seed=4).assign(
        price=lambda t: t["price"] * np.where(t["town"] == "Ash", 1.4, 1)
    ).to_csv(tmp_path / "new.csv", index=False)
    found = audit_source(
        str(tmp_path / "new.csv"), Reading(), "price", priced.model(), BiasCheck(sensitive=["town"])
    )
    assert "signed_error:town=Ash" in failures(found)
    assert found["at_training"] == priced.metrics("evaluate")["test"]
    assert found["metrics"]["mae"]["low"] > found["at_training"]["mae"]


def test_compas_gives_propublicas_table_and_fairlearns_figures():
    path, subject = public("compas.csv"), Predictions("decile_score", 5)
    found = audit_source(
        str(path), Reading(), "two_year_recid", subject, BiasCheck(sensitive=["race"])
    )
    groups = {row["group"]: row for row in found["groups"]}
    rates = [
        groups[g][m]["value"]
        for m in ("false_positive_rate", "false_negative_rate")
        for g in ("African-American", "Caucasian")
    ]
    assert (found["verdict"], np.round(rates, 4).tolist()) == (
        "fail",
        [0.4485, 0.2345, 0.2799, 0.4772],
    )

    table = pd.read_csv(path)
    measures = {
        each.__name__: each for each in (false_positive_rate, false_negative_rate, selection_rate)
    }
    oracle = MetricFrame(
        metrics=measures | {"precision": precision_score},
        y_true=table["two_year_recid"],
        y_pred=(table["decile_score"] >= 5) * 1,
        sensitive_features=table["race"],
    )
    for race, expected in oracle.by_group.iterrows():
        assert {name: groups[race][name]["value"] for name in expected.index} == pytest.approx(
            dict(expected)
        )


def audited(path, sensitive, id_column=None, **columns):
    """An audit of 6,000 rows. The model misses half of the positives where `wronged` is true."""
    random, wronged = np.random.default_rng(0), columns.pop("wronged")
    y = random.random(6000) < 0.5
    called = y & (random.random(6000) > np.where(wronged, 0.5, 0.1))
    pd.DataFrame({**columns, "y": y * 1, "called": called * 1}).to_csv(path / "t.csv", index=False)
    settings = BiasCheck(sensitive=[sensitive])
    return audit_source(
        str(path / "t.csv"), Reading(), "y", Predictions("called"), settings, id_column
    )


@pytest.mark.parametrize(("name", "codes"), [("ethnicity", 18), ("q7", 18), ("region_code", 35)])
def test_numeric_codes_are_not_put_into_bins(tmp_path, name, codes):
    values = np.random.default_rng(1).integers(1, codes + 1, 6000)
    found = audited(tmp_path, name, wronged=values == 7, **{name: values})
    assert failures(found) == {f"false_negative_rate:{name}=7"}


def test_an_audit_counts_cases_by_an_id_with_many_values_or_by_the_one_named(tmp_path):
    rows = np.arange(6000)
    table = {"row_id": rows, "client": rows % 13, "sex": rows // 10 % 2, "wronged": rows // 10 % 2}
    assert audited(tmp_path, "sex", **table)["verdict"] == "fail"
    assert audited(tmp_path, "sex", "client", **table)["verdict"] == "inconclusive"
    notes = audited(tmp_path, "sex", patient_id=rows // 10 * 3 + 70, **table)["notes"]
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
def test_words_for_things_are_not_identities(project, words, settings, fails):
    random = np.random.default_rng(0)
    chosen = random.choice(words, 1500)
    texts = [f"{' '.join(random.choice(list('abcdefgh'), 4) + 'xy')} {word}" for word in chosen]
    y = random.random(1500) < np.where(chosen == words[0], 0.7, 0.2)
    made = project(pd.DataFrame({"text": texts, "y": y}), "y")
    made.run(last="bias_check", train={"model": "logistic"}, bias_check=settings)
    assert (made.metrics("bias_check")["verdict"] == "fail") == fails
