"""The examples' walks, and what the docs say of real tables. Run with -s to see the figures."""

import shutil

import numpy as np
import pandas as pd
import pytest
from support import ROOT, Project, public, walk

pytestmark = pytest.mark.slow


@pytest.fixture
def example(here, monkeypatch):
    def follow(name, *files):
        monkeypatch.setenv("EXAMPLES", str(ROOT / "examples"))
        for file in files:
            shutil.copyfile(public(file), file)
        return walk(f"examples/{name}/README.md"), Project(here)

    return follow


def test_ames(example):
    _, made = example("ames")
    textbook = {64: 26143.86, 128: 26521.32}[made.metrics("train")["chosen"]["max_leaf_nodes"]]
    assert made.metrics("evaluate")["test"]["mae"] == pytest.approx(textbook, abs=0.005)


def test_house_prices(example):
    example("house-prices", "house_prices_train.csv", "house_prices_test.csv")
    ours, sample = (
        pd.read_csv("submission.csv"),
        pd.read_csv(public("house_prices_sample_submission.csv")),
    )
    assert list(ours) == list(sample)
    assert ours["Id"].equals(sample["Id"])
    assert ours["SalePrice"].between(20_000, 900_000).all()


def test_card_churn(example):
    said, made = example("card-churn", "BankChurners.csv")
    assert "Excluded Naive_Bayes" in said
    assert made.metrics("evaluate")["test"]["recall"] > 0.93


def test_mushrooms(example):
    _, made = example("mushrooms", "mushrooms.csv")
    assert made.metrics("evaluate")["test"]["accuracy"] == 1
    assert made.details("evaluate")["explanation"]["tree"]["split"]["feature"] == "odor is n"


def test_rent_price(example):
    said, _ = example("rent-price", "rent.csv")
    assert "filter on the target" in said
    assert "latitude is 42.36, outside" in said


def test_rent_interest(example):
    said, _ = example("rent-interest", "rent.csv")
    assert "is better than the baseline" in said


def test_toxic_comments(example):
    said, _ = example("toxic-comments", "civil_comments.csv")
    assert "Bias verdict: fail" in said
    assert "Finding went" in said


@pytest.mark.parametrize(
    ("name", "target"), [("AmesHousing.csv", "SalePrice"), ("rent-ideal.csv", "price")]
)
def test_prediction_intervals_cover_and_warnings_are_rare(project, name, target):
    made = project(public(name), target).run()
    held, test = made.details("evaluate")["coverage"], made.table("test")
    warned = (made.model("model").predict(test)["warning"] != "").mean()
    print(f"\n{name}: {held}, warned {warned:.4f}")
    assert 0.87 <= held["overall"] <= 0.93
    assert min(held["by_third"]) >= 0.85
    assert warned <= 0.03
    if "Gr Liv Area" in test:
        cramped = test.head(20).assign(**{"Gr Liv Area": 600, "Bedroom AbvGr": 6})
        assert (
            made.model()
            .predict(cramped)["warning"]
            .str.contains("unusual combination|outside")
            .all()
        )


def gaps(made, **train):
    made.run("train", "bias_check", train=train)
    found = {each["id"]: each["value"] for each in made.details("bias_check")["findings"]}
    return found, made.metrics("evaluate")["test"]


def test_mitigating_toxic_comments(project):
    made = project(public("civil_comments.csv"), "target").run(last="split")
    name = "false_positive_rate:comment_text~an identity"

    def failing():
        failed = made.metrics("bias_check")["failed"]
        return [name for each in failed for name in [each["id"], *each["also"]]]

    plain, before = gaps(made, model="logistic")
    friend = {
        row["term"]: row["example"]
        for row in made.details("bias_check")["term_scores"]
        if row["texts"] == "neutral"
    }
    assert friend["black"] > friend["white"]
    assert friend["muslim"] > friend["christian"]
    assert any(each.startswith("identity_swap") for each in failing())
    masked, middle = gaps(made, mitigate={"mask": True})
    assert name in failing()
    both, after = gaps(made, mitigate={"mask": True, "reweight": "comment_text"})
    print(
        "\nGap and AUC:",
        [(g[name], s["roc_auc"]) for g, s in ((plain, before), (masked, middle), (both, after))],
    )
    assert not any(each.startswith("identity_swap") for each in failing())
    assert abs(both[name]) <= 0.6 * plain[name]
    assert after["roc_auc"] >= before["roc_auc"] - 0.01


def test_reweighting_adult(project):
    made = project(
        public("adult.data"), "column_15", reading={"header_row": 0}, sensitive=["column_10"]
    )
    made.run(last="split", bias_check={"criteria": ["selection_rate"]})
    plain, before = gaps(made)
    assert made.metrics("bias_check")["verdict"] == "fail"
    weighted, after = gaps(made, mitigate={"reweight": "column_10"})
    selected, missed = (
        np.array([plain[key], weighted[key]])
        for key in ("selection_rate:column_10=Male", "false_negative_rate:column_10=Male")
    )
    print(
        "\nSelection gaps, false negative gaps, accuracy:",
        selected,
        missed,
        before["accuracy"],
        after["accuracy"],
    )
    assert selected[0] == pytest.approx(0.18, abs=0.02)
    assert selected[1] <= 0.6 * selected[0]
    assert after["accuracy"] >= before["accuracy"] - 0.01
    assert missed[1] > -missed[0] > 0
