"""Scoring a model on the test rows, beside its training rows and a baseline."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Real, sample_rows
from fairfit.config.params import Params
from fairfit.evaluation.calibration import Decile, deciles
from fairfit.evaluation.classification import ClassificationDetails, classification_details
from fairfit.evaluation.harder_splits import HarderScore, HarderSplits
from fairfit.evaluation.importance import permutation_importance
from fairfit.evaluation.regression import Coverage, RegressionDetails, coverage, regression_details
from fairfit.metrics.classification import ROC_AUC
from fairfit.metrics.intervals import (
    Estimate,
    Verdict,
    bootstrap,
    estimates,
    paired_difference,
    verdict_on,
)
from fairfit.metrics.metric import Outcomes, all_scores
from fairfit.models.explanations import Explanation
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.grouping import row_groups
from fairfit.tasks.classification import Classification

_TRAINING_SCORE_ROWS = 10_000
_RANDOM_AUC = 0.5
# The groups that it takes to say that the model differs from the baseline, and that it does not.
_MIN_GROUPS_TO_DIFFER = 5
_MIN_GROUPS_TO_TIE = 20


@dataclass(frozen=True)
class Evaluation:
    metric: str
    n_rows: int
    n_groups: int
    test: dict[str, Estimate]
    train: dict[str, float]
    baseline: dict[str, float]
    against_baseline: Verdict | None  # None where the test rows are too few to tell
    importance: dict[str, Real]
    future: HarderScore | None
    new_entities: HarderScore | None
    deciles: list[Decile]
    coverage: Coverage | None
    explanation: Explanation
    details: RegressionDetails | ClassificationDetails

    @property
    def important_columns(self) -> list[str]:
        return _important(self.importance)


def _important(importance: dict[str, float]) -> list[str]:
    return [name for name, rise in importance.items() if rise > 0]


def evaluate_model(
    predictor: Predictor, train: pd.DataFrame, test: pd.DataFrame, params: Params
) -> tuple[Outcomes, Evaluation]:
    plan, task, outcomes = predictor.plan, predictor.task, predictor.outcomes(test)
    groups, metric = row_groups(test, plan, params.split), task.metric(predictor.performance.metric)
    baseline = task.baseline(plan.y(train), plan.sample_weight(train), metric, outcomes)
    scores = estimates(task.metrics, outcomes, groups)
    if metric.name not in scores:  # such as AUC, where the test rows have one class
        metric = task.default_metric
    gain = paired_difference(metric, baseline, outcomes, bootstrap(groups, outcomes.sample_weight))
    n_groups = len(np.unique(groups))
    seen = predictor.outcomes(train.iloc[sample_rows(len(train), _TRAINING_SCORE_ROWS)])
    importance = permutation_importance(predictor, test, task.tuning_metric(metric))
    harder = HarderSplits(predictor, train, test, params.split, metric, scores[metric.name])
    return outcomes, Evaluation(
        metric=metric.name,
        n_rows=len(test),
        n_groups=n_groups,
        test=scores,
        train=all_scores(task.metrics, seen),
        baseline=all_scores(task.metrics, baseline),
        against_baseline=_tempered(verdict_on(metric, gain), scores, n_groups),
        importance=importance,
        future=harder.on_future(),
        new_entities=harder.on_new_entities(_important(importance)),
        deciles=deciles(outcomes, task),
        coverage=coverage(predictor.intervals, test, outcomes) if predictor.intervals else None,
        explanation=predictor.ensemble.explain(task),
        details=classification_details(outcomes, task)
        if isinstance(task, Classification)
        else regression_details(outcomes, params.task.tolerance),
    )


def _tempered(verdict: Verdict, scores: dict[str, Estimate], n_groups: int) -> Verdict | None:
    if verdict == "better" and (auc := scores.get(ROC_AUC.name)) and auc.low <= _RANDOM_AUC:
        verdict = "within noise"  # a few lucky predictions, from a model that cannot rank rows
    needed = _MIN_GROUPS_TO_TIE if verdict == "within noise" else _MIN_GROUPS_TO_DIFFER
    return verdict if n_groups >= needed else None
