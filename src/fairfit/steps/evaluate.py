from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.config.params import Params
from fairfit.evidence.curves import class_details, deciles
from fairfit.evidence.evaluation import closeness, coverage, evaluate_on
from fairfit.evidence.harder_splits import HarderSplits
from fairfit.evidence.importance import permutation_importance
from fairfit.evidence.readable import readable
from fairfit.evidence.saved_outcomes import outcomes_table
from fairfit.files import Json
from fairfit.metrics.intervals import Estimate
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.units import units_of


@dataclass(frozen=True)
class Evaluated:
    predictions: pd.DataFrame
    metrics: Json
    details: Json


def evaluate(
    model: Predictor, train: pd.DataFrame, test: pd.DataFrame, params: Params
) -> Evaluated:
    """Score the model on the test rows, and find out what it leans on."""
    plan, outcomes = model.plan, model.outcomes(test)
    details = evaluate_on(model, train, outcomes, units_of(test, plan, params.split))
    metric = details["metric"]
    tested = Estimate(*(details[part][metric] for part in ("test", "low", "high")))
    harder = HarderSplits(model, train, test, params.split, metric, tested)
    importance = permutation_importance(model, test, "log_loss" if plan.classes else metric)
    details |= {
        "deciles": deciles(outcomes),
        "importance": importance,
        "future": harder.on_future(),
        "new": harder.on_new_things([row["column"] for row in importance if row["importance"] > 0]),
        "coverage": coverage(model, test, outcomes),
        **readable(model.ensemble, plan.classes),
        **(
            class_details(outcomes, plan.classes)
            if plan.classes
            else closeness(outcomes, params.task.tolerance)
        ),
    }

    # The report has every interval. These few keep `dvc exp show` readable.
    headline = [name for name in details["test"] if name in (metric, "mae", "accuracy", "roc_auc")]
    metrics = {part: details[part] for part in ("test", "train", "baseline")}
    metrics |= {part: {name: details[part][name] for name in headline} for part in ("low", "high")}
    for name in ("future", "new"):
        if details[name] and details[name]["differs"]:
            metrics[name] = {metric: details[name][name]["value"]}
    return Evaluated(outcomes_table(outcomes, np.arange(len(test))), metrics, details)
