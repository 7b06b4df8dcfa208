from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from fairfit.bias.mitigation import checked_settings, constrain, without_constrained
from fairfit.config.documents import updated
from fairfit.config.params import Params
from fairfit.evaluation.outcome_tables import outcomes_to_table
from fairfit.files import Json
from fairfit.metrics.metric import all_scores
from fairfit.predictor.predictor import Performance, Predictor, build_predictor
from fairfit.preparation.cleaning import CleanResult
from fairfit.preparation.grouping import row_groups
from fairfit.preparation.plan import Plan
from fairfit.report.training import describe_event
from fairfit.report.training import describe_training as describe
from fairfit.report.training_results import TrainResult
from fairfit.selection.conformal import fit_intervals
from fairfit.selection.progress import Event, Progress, Scored, Started
from fairfit.selection.search import select_model
from fairfit.terminal import progress_bar, say

__all__ = ["TrainResult", "describe", "leaderboard_plot", "metrics", "shown_progress", "train"]


def train(
    table: pd.DataFrame, cleaned: CleanResult, params: Params, progress: Progress = lambda _: None
) -> tuple[Predictor, pd.DataFrame, TrainResult]:
    """Return the model that cross-validation chooses, and its out-of-fold predictions."""
    plan, settings, constrained = cleaned.plan, params.train, params.train.mitigate.constrain
    if constrained:
        plan = without_constrained(plan, table, params)
    if set(constrained) & set(plan.features):  # a text, whose identity terms must then read alike
        settings = updated(settings, mitigate=updated(settings.mitigate, mask=True))
    groups = row_groups(table, plan, params.split)
    chosen = select_model(table, plan, groups, settings, params.split, progress)
    adjustment, outcomes, mitigation, intervals = None, chosen.outcomes, None, None
    if constrained:
        adjustment, outcomes, mitigation = constrain(chosen, table, plan, params)
    if not plan.task.is_classifier:
        intervals = fit_intervals(chosen.data, chosen.rows, outcomes.y_pred, settings.interval)
    recipe, performance = chosen.ensemble.recipe, Performance(chosen.metric.name, settings.decision)
    model = build_predictor(table, plan, chosen.ensemble, chosen.threshold, intervals, performance)
    model = replace(model, adjustment=adjustment, bias_check=checked_settings(plan, params))
    result = TrainResult(
        model=recipe.name,
        is_blend=recipe.automatic,
        metric=chosen.metric.name,
        cv=all_scores(model.metrics, outcomes),
        n_folds=chosen.n_folds,
        threshold=chosen.threshold if plan.task.has_threshold else None,
        leaderboard=chosen.leaderboard,
        may_hold_rows=recipe.may_hold_rows,
        rare_classes=_rare_classes(table, plan, params.train.folds),
        mitigation=mitigation,
    )
    return model, outcomes_to_table(outcomes, chosen.rows), result


def _rare_classes(table: pd.DataFrame, plan: Plan, n_folds: int) -> dict[str, int]:
    y = plan.y(table)
    counts = {label: int(np.sum(y == index)) for index, label in enumerate(plan.classes)}
    return {label: n_rows for label, n_rows in counts.items() if n_rows < n_folds}


def metrics(result: TrainResult, params: Params) -> Json:
    chosen = {"chosen": result.winner.grid_point} if params.train.search else {}
    return {"model": result.model, "cv": result.cv, **chosen}


def leaderboard_plot(result: TrainResult) -> list[Json]:
    return [{"candidate": row.name, "cv": row.cv} for row in result.leaderboard]


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """Yield a `progress` for `train` that prints each event, above a bar in a terminal."""
    with progress_bar("Candidates") as advance:

        def show(event: Event) -> None:
            say(describe_event(event))
            if isinstance(event, Started | Scored):
                advance(event.number if isinstance(event, Scored) else 0, event.n_candidates)

        yield show
