"""Seeded simulations of the statistical promises. Run with -s to see the measured rates."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from support import customers, houses, loans

import fairfit
from fairfit.bias.checking import check_bias
from fairfit.bias.scored import ScoredRows
from fairfit.config.params import BiasCheck
from fairfit.metrics import METRICS
from fairfit.metrics.intervals import bootstrap, estimates, paired_difference, verdict_on, widened
from fairfit.monitoring.decay import score_changes
from fairfit.tasks.classification import Binary
from fairfit.tasks.regression import Regression

pytestmark = pytest.mark.slow

BINARY = Binary(["0", "1"])


def rate(name, found):
    print(f"\n{name}: {np.mean(found):.3f}")
    return np.mean(found)


def predictions(random, rows, classifies, models=1):
    """Several equally good models' outcomes on the same rows."""
    signal = random.normal(size=rows)
    noises = random.normal(0, 0.5, (models, rows))
    if classifies:
        y_true = (random.random(rows) < expit(1.5 * signal - 1)).astype(int)
        probabilities = expit(1.3 * (signal + noises) - 1)
        return [
            BINARY.outcomes(y_true, np.column_stack([1 - each, each]), np.ones(rows))
            for each in probabilities
        ]
    y_true = np.exp(signal / 2 + random.normal(0, 0.3, rows))
    return [
        Regression().outcomes(y_true, np.exp((signal + noise) / 2), np.ones(rows))
        for noise in noises
    ]


@pytest.mark.parametrize("metrics", [["mae"], ["accuracy", "roc_auc", "log_loss"]])
def test_intervals_cover(metrics):
    random, classifies = np.random.default_rng(0), len(metrics) > 1
    [population] = predictions(random, 3_000_000, classifies)
    drawn = [
        estimates(
            [METRICS[name] for name in metrics],
            predictions(random, 1000, classifies)[0],
            np.arange(1000),
        )
        for _ in range(1000)
    ]
    for metric in metrics:
        true = METRICS[metric].score(population)
        assert (
            0.93
            <= rate(metric, [each[metric].low <= true <= each[metric].high for each in drawn])
            <= 0.97
        )


def log_normal(random, rows):
    mean = random.normal(0, 0.5, rows)
    return Regression().outcomes(random.lognormal(mean), np.exp(mean + 0.5), np.ones(rows))


def mostly_zero(random, rows):
    chance = 0.08 * random.lognormal(0, 0.4, rows)
    y_true = (random.random(rows) < chance) * random.lognormal(7, 1.2, rows)
    return Regression().outcomes(y_true, chance * np.exp(7.72), np.ones(rows))


def one_percent_positive(random, rows):
    chance = expit(1.5 * random.normal(size=rows) - 5.6)
    y_true, y_score = (random.random(rows) < chance).astype(int), np.c_[1 - chance, chance]
    return BINARY.outcomes(y_true, y_score, np.ones(rows), threshold=0.08)


@pytest.mark.parametrize(
    ("draw", "names"),
    [
        (log_normal, ["rmse", "mae", "r2"]),
        (mostly_zero, ["rmse", "mae", "tweedie_deviance"]),
        (one_percent_positive, ["log_loss", "roc_auc", "recall", "f1"]),
    ],
)
def test_intervals_cover_where_a_few_rows_carry_the_error(draw, names):
    random, metrics = np.random.default_rng(7), [METRICS[name] for name in names]
    population, covered = draw(random, 5_000_000), {name: [] for name in names}
    true = {metric.name: metric.score(population) for metric in metrics}
    for _ in range(300):
        held_out = draw(random, 2000)
        test = estimates(metrics, held_out.take(np.arange(500)), np.arange(500))
        pooled = estimates(metrics, held_out, np.arange(2000))
        for name, own in test.items():
            interval = widened(METRICS[name], own, pooled.get(name))
            covered[name].append(interval.low <= true[name] <= interval.high)
    assert min(rate(f"{draw.__name__}, {name}", covered[name]) for name in names) >= 0.9


@pytest.mark.parametrize("metric", ["rmse", "log_loss"])
@pytest.mark.parametrize("rows", [40, 700])
def test_equal_models_are_seldom_called_different(metric, rows):
    random, sums = np.random.default_rng(1), bootstrap(np.arange(rows), np.ones(rows))
    pairs = (predictions(random, rows, metric == "log_loss", models=2) for _ in range(4000))
    verdicts = [
        verdict_on(METRICS[metric], paired_difference(METRICS[metric], *pair, sums))
        for pair in pairs
    ]
    assert rate(f"{metric} on {rows} rows", [each != "within noise" for each in verdicts]) <= 0.06


@pytest.mark.parametrize(
    ("make", "target", "metric"), [(houses, "price", "rmse"), (customers, "outcome", "log_loss")]
)
def test_the_cross_validated_score_does_not_flatter(project, make, target, metric):
    ratios = []
    for seed in range(20):
        made = project(make(500, seed=seed), target).run(last="train")
        fresh = made.model("model").predictor.outcomes(make(5000, seed=100 + seed))
        ratios.append(made.metrics("train")["cv"][metric] / METRICS[metric].score(fresh))
    assert rate(f"cv over fresh {metric}", ratios) >= 1 - 2 * np.std(ratios) / len(ratios) ** 0.5


def bias_of(table, y_true, y_pred, sensitive):
    outcomes = BINARY.outcomes(y_true, np.eye(2)[y_pred], np.ones(len(y_true)))
    scored = ScoredRows(
        table,
        outcomes,
        np.arange(len(y_true), dtype=np.uint64),
        BINARY,
        list(table),
        [],
        response="y_pred",
    )
    return check_bias(scored, BiasCheck(sensitive=sensitive))


def people(random, groups):
    rows = len(groups)
    columns = {f"x{n}": random.normal(size=rows) for n in range(5)} | {
        f"c{n}": random.choice(list("abcd"), rows) for n in range(3)
    }
    return pd.DataFrame({"group": groups.astype(str), **columns}), random.integers(0, 2, rows)


def slices_in(found):
    return [each.id for each in found.by_criteria("weak_slice")]


SIZES = np.geomspace(5, 2000, 30).round().astype(int)


def test_fair_data_seldom_fails():
    random, alarms = np.random.default_rng(2), []
    for _ in range(200):
        table, y_true = people(random, np.repeat(np.arange(30), SIZES))
        found = bias_of(table, y_true, y_true ^ (random.random(len(y_true)) < 0.2), ["group"])
        alarms.append(found.verdict == "fail" or bool(slices_in(found)))
    assert rate("false alarms", alarms) <= 0.05


def test_fair_data_mostly_passes():
    random, verdicts = np.random.default_rng(8), []
    for _ in range(200):
        x = random.normal(size=5000)
        table = pd.DataFrame(
            {"sex": random.choice(["F", "M"], 5000), "age": random.integers(18, 75, 5000)}
        )
        table["y"], table["p"] = (random.random(5000) < expit(2 * x - 0.4)) * 1, expit(2 * x - 0.4)
        verdicts.append(fairfit.audit(table, "y", prediction="p").verdict)
    assert rate("fair tables that pass", [each == "pass" for each in verdicts]) >= 0.7
    assert rate("fair tables that fail", [each == "fail" for each in verdicts]) <= 0.05


def test_a_planted_gap_is_found():
    random, hits = np.random.default_rng(3), []
    for _ in range(200):
        table, y_true = people(random, np.repeat(np.arange(30), [800, *SIZES[1:]]))
        y_true[:800] = np.arange(800) >= 400
        wrong = random.random(len(y_true)) < 0.2 + 0.25 * (np.arange(len(y_true)) < 400)
        found = bias_of(table, y_true, y_true ^ wrong, ["group"])
        hits.append("false_positive_rate:group=0" in [each.id for each in found.counted("fail")])
    assert rate("planted gaps found", hits) >= 0.95


@pytest.mark.parametrize("error", [0.15, 0.2])
def test_a_planted_slice_is_found(error):
    random, hits = np.random.default_rng(4), []
    for _ in range(100):
        table, y_true = people(random, random.integers(0, 30, 10_000))
        inside = (table["c0"] == "a") & (table["x0"] < -0.84)
        found = bias_of(
            table, y_true, y_true ^ (random.random(10_000) < error * (1 + inside.to_numpy())), []
        )
        hits.append("weak_slice:c0=a&x0=low" in slices_in(found))
    assert rate(f"planted slices found at {error}", hits) >= 0.9


def test_monitoring_seldom_cries_wolf_and_finds_a_fall_in_auc():
    def judged(predictor, table, n_periods):
        changes = score_changes(predictor, predictor.outcomes(table), table.index, n_periods)
        return any(each.status == "decayed" for each in changes.values())

    def auc(table):
        return roc_auc_score(table["default"], 1.2 * table["debt"] - 0.7 * table["income"])

    flipped, alarms, found = 0.073, [], []
    fall = auc(loans(10**6, 0)) - auc(loans(10**6, 0, flipped=flipped))
    for seed in range(0, 4000, 100):
        training = loans(5000, seed).drop(columns=["day", "sex"])
        model = fairfit.fit(training, "default", train={"model": "logistic"}).model.predictor
        for own in range(seed + 1, seed + 6):
            year = loans(6000, own)
            parts = [year, year[-1500:], *(year[at : at + 500] for at in range(0, 6000, 500))]
            alarms.append(any(judged(model, each, 12) for each in parts))
            found.append(judged(model, loans(2000, own + 10, flipped=flipped), 1))
    print(f"False alarms {np.mean(alarms):.1%}; a fall of {fall:.3f} is found {np.mean(found):.1%}")
    assert np.mean(alarms) <= 0.05
    assert fall <= 0.051
    assert np.mean(found) >= 0.9
