"""`train.mitigate.constrain` against Fairlearn, on held-out rows, all with default LightGBM.

The gap is the larger of those in the false positive and the false negative rate. A loss is of
accuracy, against the same tool's model without the sensitive column and with no constraint.
Both tools run under several bounds. Their mean frontiers are compared at the least gap that both
reach, by interpolation.
"""

import time
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from fairlearn.metrics import equalized_odds_difference
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.reductions import EqualizedOdds, ExponentiatedGradient
from lightgbm import LGBMClassifier
from sklearn.model_selection import train_test_split
from tables import adult, from_r, public

import fairfit

SPLITS, MAX_ROWS = 3, 20_000
BOUNDS, TOLERANCES = (0.005, 0.02, 0.05), (0.04, 0.1, 0.16)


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


def one_split(x: pd.DataFrame, y: pd.Series, group: pd.Series, seed: int) -> pd.DataFrame:
    """Return the gap, the accuracy and the processor time of each tool under each bound."""
    rows = np.random.default_rng(seed).permutation(len(x))[:MAX_ROWS]
    train, test = train_test_split(rows, test_size=0.3, random_state=seed)
    coded = pd.get_dummies(x, dtype=float).to_numpy(float)
    labels, groups = y.to_numpy(int), group.to_numpy(int)
    table = x.assign(y=labels, group=groups)

    def ours(tolerance: float) -> np.ndarray:
        run = fairfit.fit(
            table.iloc[train],
            "y",
            clean={"drop": ["group"]},
            split={"test_size": 0.02},
            train={
                "model": "boosting",
                "mitigate": {"constrain": ["group"] * (tolerance < 1)},
                "decision": {},
            },
            bias_check={"sensitive": ["group"], "tolerance": tolerance},
        )
        return run.model.predict(table.iloc[test])["prediction"].to_numpy(int)

    def learner() -> LGBMClassifier:
        return LGBMClassifier(verbosity=-1, n_jobs=1)

    def reduction(bound: float) -> np.ndarray:
        if bound == 1:
            return learner().fit(coded[train], labels[train]).predict(coded[test])
        model = ExponentiatedGradient(learner(), EqualizedOdds(difference_bound=bound))
        model.fit(coded[train], labels[train], sensitive_features=groups[train])
        return model.predict(coded[test], random_state=0)

    def thresholds(_: float) -> np.ndarray:
        model = ThresholdOptimizer(estimator=learner(), constraints="equalized_odds")
        model.fit(coded[train], labels[train], sensitive_features=groups[train])
        return model.predict(coded[test], sensitive_features=groups[test], random_state=0)

    tools = {"ours": (ours, (*TOLERANCES, 1)), "EG": (reduction, (*BOUNDS, 1))}
    found = []
    for tool, (predict, bounds) in (tools | {"TO": (thresholds, [0])}).items():
        for bound in bounds:
            start, y_pred = time.process_time(), predict(bound)
            seconds = time.process_time() - start
            gap = equalized_odds_difference(labels[test], y_pred, sensitive_features=groups[test])
            found.append((tool, bound, gap, np.mean(y_pred == labels[test]), seconds))
    return pd.DataFrame(found, columns=["tool", "bound", "gap", "accuracy", "seconds"])


def summary(means: pd.DataFrame) -> dict[str, float]:
    ours, theirs, thresholds = (means.loc[tool].sort_values("gap") for tool in ("ours", "EG", "TO"))
    gap = max(ours["gap"].min(), theirs["gap"].min())

    def loss(frontier: pd.DataFrame) -> float:
        return frontier.loc[1, "accuracy"] - np.interp(gap, frontier["gap"], frontier["accuracy"])

    return {
        "gap before": ours.loc[1, "gap"],
        "least gap": ours["gap"].min(),
        "EG's least gap": theirs["gap"].min(),
        "loss": loss(ours),
        "EG's loss": loss(theirs),
        "TO's gap": thresholds["gap"].iloc[0],
        "TO's loss": theirs.loc[1, "accuracy"] - thresholds["accuracy"].iloc[0],
        "time ratio": ours["seconds"].drop(1).mean() / theirs["seconds"].drop(1).mean(),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name, *table in tables():
        splits = pd.concat(one_split(*table, seed) for seed in range(SPLITS))
        means = splits.groupby(["tool", "bound"]).mean()
        print(
            name, means.round(4), pd.Series(summary(means)).round(4).to_dict(), sep="\n", flush=True
        )
