"""Scoring a model on the test rows, beside its training rows and a baseline."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from fairfit.arrays import Array, Real, quantile_bins, sample_rows
from fairfit.config.params import Params, Split
from fairfit.evaluation.ablation import Ablation, Ablations
from fairfit.evaluation.baselines import Guess, baseline, flagging
from fairfit.evaluation.calibration import Decile, deciles
from fairfit.evaluation.classification import ClassificationDetails, classification_details
from fairfit.evaluation.effects import Effect, effects
from fairfit.evaluation.expected import expected_scores
from fairfit.evaluation.harder_splits import HarderScore, HarderSplits
from fairfit.evaluation.importance import permutation_importance
from fairfit.evaluation.outcome_tables import HeldOut
from fairfit.evaluation.regression import Coverage, RegressionDetails, coverage, regression_details
from fairfit.evaluation.simple_rules import RuleScore, best_rule
from fairfit.evaluation.strays import stray_hashes
from fairfit.evaluation.thresholds import AtThreshold, threshold_table
from fairfit.metrics import METRICS
from fairfit.metrics.classification import ROC_AUC
from fairfit.metrics.decisions import possible_judges
from fairfit.metrics.intervals import (
    Estimate,
    Verdict,
    bootstrap,
    estimates,
    paired_difference,
    spanning,
    verdict_on,
    widened,
)
from fairfit.metrics.metric import Outcomes, all_scores
from fairfit.models.explanations import Explanation
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.grouping import row_groups
from fairfit.tables.profiles import as_floats
from fairfit.tasks.classification import Classification

_TRAINING_SCORE_ROWS = 10_000
_KEY_COLUMNS = 2
_MAX_PERIODS = 30
_MIN_PERIODS = 4  # for an interval, and twice as many for a verdict
_POOLED_ROWS = 100_000
_MIN_SHUFFLED_SHARE = 0.7  # of the gain over the baseline
_RANDOM_AUC = 0.5
# The groups that it takes to say that the model differs from the baseline, and that it does not.
_MIN_GROUPS_TO_DIFFER = 5
_MIN_GROUPS_TO_TIE = 20


@dataclass(frozen=True)
class Evaluation:
    metric: str
    judges: list[str]  # the metrics that a comparison may go by
    n_rows: int
    n_groups: int
    test: dict[str, Estimate]
    train: dict[str, float]
    baseline: dict[str, float]
    reference: dict[str, Estimate]  # that later rows are held against
    expected: dict[str, float]  # on the same rows, by the model's own reckoning
    guess: Guess
    cost_of_flagging: list[float]  # nobody and everybody, where there are costs
    against_baseline: Verdict | None  # None where the test rows are too few to tell
    rule: RuleScore | None  # for a split by time
    importance_metric: str
    importance: dict[str, Real]
    with_leaks: Ablation | None
    without_main: Ablation | None
    future: HarderScore | None
    new_entities: HarderScore | None
    deciles: list[Decile]
    thresholds: list[AtThreshold]
    coverage: Coverage | None
    explanation: Explanation
    effects: list[Effect]
    strays: list[int]  # by `Plan.hashes`
    details: RegressionDetails | ClassificationDetails

    @property
    def important_columns(self) -> list[str]:
        return _important(self.importance)


def _important(importance: dict[str, float]) -> list[str]:
    return [name for name, rise in importance.items() if rise > 0]


def evaluate_model(
    predictor: Predictor, train: pd.DataFrame, held_out: HeldOut, test: pd.DataFrame, params: Params
) -> tuple[Outcomes, Evaluation]:
    plan, task, outcomes = predictor.plan, predictor.task, predictor.outcomes(test)
    groups, metrics = row_groups(test, plan, params.split), predictor.metrics
    scores = estimates(metrics, outcomes, groups)
    # AUC, for one, has no value where the test rows have one class.
    metric = predictor.headline if predictor.headline.name in scores else task.default_metric
    # Rivals learn from the same rows, or a stray target would hand the model an easy win.
    recipe = predictor.ensemble.recipe
    learnt = train[~(is_ignored := recipe.ignored_rows(train, plan))]
    naive, guess = baseline(plan, learnt, test, metric, outcomes)
    sums = bootstrap(groups, outcomes.sample_weight)
    resamplings = [sums]
    if (periods := _periods(test, params.split)) is not None:
        again = estimates(metrics, outcomes, periods)
        scores = {name: spanning(own, again[name]) for name, own in scores.items()}
        if len(np.unique(periods)) >= 2 * _MIN_PERIODS:
            resamplings.append(bootstrap(periods, outcomes.sample_weight))

    def verdict_against(rival: Outcomes) -> Verdict | None:
        found = (paired_difference(metric, rival, outcomes, each) for each in resamplings)
        verdict = verdict_on(metric, reduce(spanning, found))
        return _tempered(verdict, scores, sums.n_groups) if task.can_judge(outcomes) else None

    verdict, tuning = verdict_against(naive), task.tuning_metric(metric)
    importance = permutation_importance(predictor, test, tuning)
    rule, main = None, _important(importance)
    if params.split.method == "time" and (time := params.split.time):
        ids = [plan.id, params.split.group, *plan.key[:_KEY_COLUMNS]]
        keys = list(dict.fromkeys([*filter(None, ids), *main]))
        found, forecast = best_rule(plan, (learnt, test), time, keys, tuning, predictor.threshold)
        rule = RuleScore(found, metric.score(forecast), verdict_against(forecast))
    ablations, without_main = Ablations(predictor, train, test, params.split, metric), None
    # Shuffling a column harms more than dropping it, so only such a one can carry most skill.
    gain = tuning.loss(naive) - tuning.loss(outcomes)
    if verdict == "better" and main and importance[main[0]] > _MIN_SHUFFLED_SHARE * gain:
        without_main = ablations.without(main[0], metric.score(outcomes), metric.score(naive))
    harder = HarderSplits(predictor, train, test, params.split, metric, scores[metric.name])
    rows, of_rows = _pooled(train, held_out, test, outcomes)
    pooled = reference = estimates(metrics, of_rows, row_groups(rows, plan, params.split))
    if params.split.method in ("time", "given"):  # only the test rows are like those to come
        rows, of_rows, reference = test, outcomes, scores
    seen = predictor.outcomes(train.iloc[sample_rows(len(train), _TRAINING_SCORE_ROWS)])
    cost = predictor.cost
    of_decisions = possible_judges(predictor.performance.decision) * task.has_threshold
    return outcomes, Evaluation(
        metric=metric.name,
        judges=[metric.name, predictor.performance.metric, *(each.name for each in of_decisions)],
        n_rows=len(test),
        n_groups=sums.n_groups,
        test={name: widened(METRICS[name], own, pooled.get(name)) for name, own in scores.items()},
        train=all_scores(metrics, seen),
        baseline=all_scores(metrics, naive),
        reference=reference,
        expected=_expected(predictor, rows, of_rows),
        guess=guess,
        cost_of_flagging=[cost.score(flagging(outcomes, each)) for each in (0, 1)] if cost else [],
        against_baseline=verdict,
        rule=rule,
        importance_metric=tuning.name,
        importance=importance,
        with_leaks=ablations.with_leaks(),
        without_main=without_main,
        future=harder.on_future(),
        new_entities=harder.on_new_entities(main),
        deciles=deciles(outcomes, task),
        thresholds=threshold_table(outcomes, predictor.threshold, cost)
        if task.has_threshold
        else [],
        coverage=coverage(predictor.intervals, test, outcomes) if predictor.intervals else None,
        explanation=predictor.ensemble.explain(task),
        effects=effects(predictor, train, main),
        strays=stray_hashes(plan, train, is_ignored, held_out, test, outcomes)
        if recipe.ignores_outliers
        else [],
        details=classification_details(outcomes, task)
        if isinstance(task, Classification)
        else regression_details(outcomes, params.task.tolerance),
    )


def _periods(test: pd.DataFrame, split: Split) -> Array | None:
    """Return each row's stretch of time. In a forecast, rows of one stretch share their luck."""
    if split.method != "time":
        return None
    periods = quantile_bins(as_floats(test[split.time]), _MAX_PERIODS)
    return periods if len(np.unique(periods)) >= _MIN_PERIODS else None


def _pooled(
    train: pd.DataFrame, held_out: HeldOut, test: pd.DataFrame, outcomes: Outcomes
) -> tuple[pd.DataFrame, Outcomes]:
    """Return all held-out rows, which hold rare large errors that a test lacks."""
    own, sample = (sample_rows(len(each), _POOLED_ROWS) for each in (test, held_out.rows))
    table = pd.concat([train.iloc[held_out.rows[sample]], test.iloc[own]], ignore_index=True)
    return table, Outcomes.concatenate([held_out.outcomes.take(sample), outcomes.take(own)])


def _expected(predictor: Predictor, table: pd.DataFrame, outcomes: Outcomes) -> dict[str, float]:
    rows, intervals = sample_rows(len(table), _TRAINING_SCORE_ROWS), predictor.intervals
    ends = intervals.around(outcomes.y_pred[rows], table.iloc[rows]) if intervals else ()
    return expected_scores(predictor, outcomes.take(rows), ends)


def _tempered(verdict: Verdict, scores: dict[str, Estimate], n_groups: int) -> Verdict | None:
    if verdict == "better" and (auc := scores.get(ROC_AUC.name)) and auc.low <= _RANDOM_AUC:
        verdict = "within noise"  # a few lucky predictions, from a model that cannot rank rows
    needed = _MIN_GROUPS_TO_TIE if verdict == "within noise" else _MIN_GROUPS_TO_DIFFER
    return verdict if n_groups >= needed else None
