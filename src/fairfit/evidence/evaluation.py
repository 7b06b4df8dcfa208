"""Scoring a model on the test rows, beside its training rows and a naive guess."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array, sample_rows
from fairfit.files import Json
from fairfit.metrics.decisions import naive_scores, outcomes_of
from fairfit.metrics.intervals import difference, estimates, resampling, verdict_on
from fairfit.metrics.scores import Outcomes, all_scores, main_metric
from fairfit.predictor.predictor import Predictor


def scores_with_intervals(outcomes: Outcomes, units: Array) -> Json:
    found = estimates(outcomes, units)
    return {
        part: {name: getattr(estimate, field) for name, estimate in found.items()}
        for part, field in (("test", "value"), ("low", "low"), ("high", "high"))
    }


def evaluate_on(predictor: Predictor, train: pd.DataFrame, tested: Outcomes, units: Array) -> Json:
    plan, metric = predictor.plan, predictor.record.metric
    guess = naive_scores(plan.truth(train), plan.weights(train), len(plan.classes), metric)
    naive = outcomes_of(tested.truth, np.repeat(guess, len(units), axis=0), tested.weights)
    if metric in ("precision", "recall", "f1") and len(plan.classes) == 2:
        # "Always no" is too easy to beat.
        naive = replace(naive, answers=np.ones_like(naive.answers))
    result = scores_with_intervals(tested, units)
    if metric not in result["test"]:  # such as AUC, where the test rows have one class
        metric = main_metric("auto", bool(plan.classes))
    gain = difference(metric, naive, tested, resampling(units, tested.weights))
    verdict, distinct = verdict_on(metric, gain), len(np.unique(units))
    if verdict == "better" and result["low"].get("roc_auc", 1) <= 0.5:
        verdict = "within noise"  # a few lucky answers, from a model that cannot rank rows
    too_few = distinct < (20 if verdict == "within noise" else 5)
    return result | {
        "metric": metric,
        "rows": len(units),
        "train": all_scores(predictor.outcomes(train.iloc[sample_rows(len(train), 10_000)])),
        "baseline": all_scores(naive),
        "units": distinct,
        "against_baseline": asdict(gain) | {"verdict": None if too_few else verdict},
    }


def closeness(outcomes: Outcomes, tolerance: str) -> Json:
    """Errors of amounts in terms that a reader can picture."""
    errors, weights = np.abs(outcomes.scores - outcomes.truth), outcomes.weights
    allowed = float(tolerance.rstrip("% "))
    bound = np.abs(outcomes.truth) * allowed / 100 if "%" in tolerance else allowed
    mean = np.average(outcomes.truth, weights=weights)
    return {
        "tolerance": tolerance,
        "within_tolerance": np.average(errors <= bound, weights=weights),
        "mae_share_of_mean": np.average(errors, weights=weights) / mean if mean > 0 else None,
    }


def coverage(predictor: Predictor, test: pd.DataFrame, outcomes: Outcomes) -> Json | None:
    """How often the predicted range held the truth, overall and by third of the prediction."""
    if predictor.ranges is None:
        return None
    rows = sample_rows(len(test), 20_000)
    some = outcomes.take(rows)
    lower, upper = predictor.ranges.around(some.scores, test.iloc[rows])
    held = (lower <= some.truth) & (some.truth <= upper)
    thirds = np.array_split(held[np.argsort(some.scores, kind="stable")], 3)
    return {
        "level": predictor.ranges.level,
        "overall": held.mean(),
        "by_third": [third.mean() for third in thirds if len(third)],
        "median_width": np.median(upper - lower),
    }
