"""`train.mitigate.constrain` against Fairlearn, on held-out rows, all with default LightGBM.

The gap is the larger of those in the false positive and the false negative rate. A loss is of
accuracy, against the same tool's model without the sensitive column and with no constraint.
ExponentiatedGradient runs under three bounds, and its loss at fairfit's gap is interpolated.
"""

import time
import warnings
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from fairlearn.metrics import equalized_odds_difference
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.reductions import EqualizedOdds, ExponentiatedGradient
from lightgbm import LGBMClassifier
from sklearn.model_selection import train_test_split
from tables import adult, from_r, public

import fairfit

SPLITS, BOUNDS, MAX_ROWS = 3, (0.005, 0.02, 0.05), 20_000


def tables() -> Iterator[tuple[str, pd.DataFrame, pd.Series, pd.Series]]:
    """Yield a name, the features, the target and the group."""
    t = adult()
    yield "Adult, by sex", t.drop(columns=["c9", "c14"]), t["c14"] == ">50K", t["c9"] == "Male"
    t = pd.read_csv(public("compas.csv"))
    features = t[["age", "sex", "priors_count", "c_charge_degree"]]
    yield "COMPAS, by race", features, t["two_year_recid"] == 1, t["race"] == "African-American"
    t = from_r("AER", "CPS1988")
    features = t.drop(columns=["wage", "ethnicity"])
    yield "CPS 1988 wages, by ethnicity", features, t["wage"] > 520, t["ethnicity"] == "afam"
    t = from_r("wooldridge", "k401ksubs")
    features = t[["inc", "marr", "age", "fsize", "pira", "e401k"]]
    yield "Net assets, by marriage", features.drop(columns="marr"), t["nettfa"] > 2, t["marr"] == 1
    t = from_r("AER", "NMES1988")
    features = t.drop(columns=["income", "gender"])
    yield "NMES incomes, by sex", features, t["income"] > 1.7, t["gender"] == "male"


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def one_split(x: pd.DataFrame, y: pd.Series, group: pd.Series, seed: int) -> dict[str, float]:
    rows = np.random.default_rng(seed).permutation(len(x))[:MAX_ROWS]
    train, test = train_test_split(rows, test_size=0.3, random_state=seed)
    coded = pd.get_dummies(x, dtype=float).to_numpy(float)
    labels, groups = y.to_numpy(int), group.to_numpy(int)

    def judged(y_pred: np.ndarray) -> tuple[float, float]:
        gap = equalized_odds_difference(labels[test], y_pred, sensitive_features=groups[test])
        return float(gap), float(np.mean(y_pred == labels[test]))

    def ours(constrain: list[str]) -> tuple[float, float, float]:
        start, table = time.process_time(), x.assign(y=labels, group=groups)
        run = fairfit.fit(
            table.iloc[train],
            "y",
            clean={"drop": ["group"]},
            split={"test_size": 0.02},
            train={"model": "boosting", "mitigate": {"constrain": constrain}, "decision": {}},
        )
        seconds = time.process_time() - start
        return *judged(run.model.predict(table.iloc[test])["prediction"].to_numpy(int)), seconds

    def learner() -> LGBMClassifier:
        return LGBMClassifier(verbosity=-1, n_jobs=1)

    (own_gap, own, plain_seconds), (gap, accuracy, seconds) = ours([]), ours(["group"])
    plain_gap, plain = judged(learner().fit(coded[train], labels[train]).predict(coded[test]))
    points, times = [(plain_gap, plain)], []
    for bound in BOUNDS:
        model = ExponentiatedGradient(learner(), EqualizedOdds(difference_bound=bound))
        times.append(
            timed(
                lambda m=model: m.fit(coded[train], labels[train], sensitive_features=groups[train])
            )
        )
        points.append(judged(model.predict(coded[test], random_state=0)))
    optimiser = ThresholdOptimizer(estimator=learner(), constraints="equalized_odds")
    optimiser.fit(coded[train], labels[train], sensitive_features=groups[train])
    threshold_gap, threshold_accuracy = judged(
        optimiser.predict(coded[test], sensitive_features=groups[test], random_state=0)
    )
    return {
        "accuracy": own,
        "gap before": own_gap,
        "gap": gap,
        "loss": own - accuracy,
        "EG loss": plain - np.interp(gap, *zip(*sorted(points), strict=True)),
        "TO gap": threshold_gap,
        "TO loss": plain - threshold_accuracy,
        "seconds": seconds,
        "added seconds": seconds - plain_seconds,
        "EG seconds": float(np.mean(times)),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name, *table in tables():
        found = pd.DataFrame(one_split(*table, seed) for seed in range(SPLITS)).mean()
        print(name, found.round(4).to_dict(), flush=True)
