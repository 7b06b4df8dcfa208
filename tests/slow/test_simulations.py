"""Seeded simulations of the statistical promises. Run with -s to see the measured rates."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import customers, houses

from fairfit.bias.checking import Scored, check_bias, with_status
from fairfit.config.params import BiasCheck
from fairfit.metrics.decisions import outcomes_of
from fairfit.metrics.intervals import difference, estimates, resampling, verdict_on
from fairfit.metrics.scores import score

pytestmark = pytest.mark.slow


def rate(name, found):
    print(f"\n{name}: {np.mean(found):.3f}")
    return np.mean(found)


def predictions(random, rows, classifies, models=1):
    """Several equally good models' outcomes on the same rows."""
    signal = random.normal(size=rows)
    noises = random.normal(0, 0.5, (models, rows))
    if classifies:
        truth = (random.random(rows) < expit(1.5 * signal - 1)).astype(int)
        chances = expit(1.3 * (signal + noises) - 1)
        return [
            outcomes_of(truth, np.column_stack([1 - each, each]), np.ones(rows)) for each in chances
        ]
    truth = np.exp(signal / 2 + random.normal(0, 0.3, rows))
    return [outcomes_of(truth, np.exp((signal + noise) / 2), np.ones(rows)) for noise in noises]


@pytest.mark.parametrize("metrics", [["mae"], ["accuracy", "roc_auc", "log_loss"]])
def test_intervals_cover(metrics):
    random, classifies = np.random.default_rng(0), len(metrics) > 1
    [population] = predictions(random, 3_000_000, classifies)
    drawn = [
        estimates(predictions(random, 1000, classifies)[0], np.arange(1000)) for _ in range(1000)
    ]
    for metric in metrics:
        true = score(metric, population)
        assert (
            0.93
            <= rate(metric, [each[metric].low <= true <= each[metric].high for each in drawn])
            <= 0.97
        )


@pytest.mark.parametrize("metric", ["rmse", "log_loss"])
@pytest.mark.parametrize("rows", [40, 700])
def test_equal_models_are_seldom_called_different(metric, rows):
    random, sums = np.random.default_rng(1), resampling(np.arange(rows), np.ones(rows))
    pairs = (predictions(random, rows, metric == "log_loss", models=2) for _ in range(4000))
    verdicts = [verdict_on(metric, difference(metric, *pair, sums)) for pair in pairs]
    assert rate(f"{metric} on {rows} rows", [each != "within noise" for each in verdicts]) <= 0.06


@pytest.mark.parametrize(
    ("make", "target", "metric"), [(houses, "price", "rmse"), (customers, "outcome", "log_loss")]
)
def test_the_cross_validated_score_does_not_flatter(project, make, target, metric):
    ratios = []
    for seed in range(20):
        made = project(make(500, seed=seed), target).run(last="train")
        fresh = made.model("model").outcomes(make(5000, seed=100 + seed))
        ratios.append(made.metrics("train")["cv"][metric] / score(metric, fresh))
    assert rate(f"cv over fresh {metric}", ratios) >= 1 - 2 * np.std(ratios) / len(ratios) ** 0.5


def bias_of(table, truth, answers, sensitive):
    outcomes = outcomes_of(truth, np.eye(2)[answers], np.ones(len(truth)))
    scored = Scored(
        table,
        outcomes,
        np.arange(len(truth), dtype=np.uint64),
        ["0", "1"],
        list(table),
        [],
        chances=False,
    )
    return check_bias(scored, BiasCheck(sensitive=sensitive))


def people(random, groups):
    rows = len(groups)
    columns = {f"x{n}": random.normal(size=rows) for n in range(5)} | {
        f"c{n}": random.choice(list("abcd"), rows) for n in range(3)
    }
    return pd.DataFrame({"group": groups.astype(str), **columns}), random.integers(0, 2, rows)


def slices_in(found):
    return [each["id"] for each in found["findings"] if each["criterion"] == "weak_slice"]


SIZES = np.geomspace(5, 2000, 30).round().astype(int)


def test_fair_data_seldom_fails():
    random, alarms = np.random.default_rng(2), []
    for _ in range(200):
        table, truth = people(random, np.repeat(np.arange(30), SIZES))
        found = bias_of(table, truth, truth ^ (random.random(len(truth)) < 0.2), ["group"])
        alarms.append(found["verdict"] == "fail" or bool(slices_in(found)))
    assert rate("false alarms", alarms) <= 0.05


def test_a_planted_gap_is_found():
    random, hits = np.random.default_rng(3), []
    for _ in range(200):
        table, truth = people(random, np.repeat(np.arange(30), [800, *SIZES[1:]]))
        truth[:800] = np.arange(800) >= 400
        wrong = random.random(len(truth)) < 0.2 + 0.25 * (np.arange(len(truth)) < 400)
        found = bias_of(table, truth, truth ^ wrong, ["group"])
        hits.append(
            "false_positive_rate:group=0" in [each["id"] for each in with_status(found, "fail")]
        )
    assert rate("planted gaps found", hits) >= 0.95


@pytest.mark.parametrize("error", [0.15, 0.2])
def test_a_planted_slice_is_found(error):
    random, hits = np.random.default_rng(4), []
    for _ in range(100):
        table, truth = people(random, random.integers(0, 30, 10_000))
        inside = (table["c0"] == "a") & (table["x0"] < -0.84)
        found = bias_of(
            table, truth, truth ^ (random.random(10_000) < error * (1 + inside.to_numpy())), []
        )
        hits.append("weak_slice:c0=a&x0=low" in slices_in(found))
    assert rate(f"planted slices found at {error}", hits) >= 0.9
