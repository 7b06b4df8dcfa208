from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import say, some
from fairfit.evidence.saved_outcomes import outcomes_table
from fairfit.files import Json
from fairfit.metrics.scores import METRICS, all_scores
from fairfit.models.ranges import fit_ranges
from fairfit.models.selection import select_model
from fairfit.predictor.building import build_predictor
from fairfit.predictor.predictor import Predictor, Record
from fairfit.preparation.plan import Plan
from fairfit.preparation.units import units_of
from fairfit.wording import count, figure


@dataclass(frozen=True)
class Trained:
    model: Predictor
    predictions: pd.DataFrame  # out of fold
    metrics: Json
    details: Json
    plot: list[Json]


def train(table: pd.DataFrame, cleaned: Json, params: Params) -> Trained:
    """Choose a model by cross-validation on these rows, and fit it on all of them."""
    plan, settings = Plan.model_validate(cleaned["plan"]), params.train
    chosen = select_model(
        table, plan, units_of(table, plan, params.split), settings, params.split, say
    )
    ranges = None
    if not plan.classes:
        ranges = fit_ranges(chosen.course, chosen.rows, chosen.outcomes.scores, settings.interval)
    model = build_predictor(
        table, plan, chosen.ensemble, chosen.threshold, ranges, Record(chosen.metric)
    )

    recipe, scores, notes = (
        chosen.ensemble.recipe,
        all_scores(chosen.outcomes),
        _rare_classes(table, plan, settings.folds),
    )
    headline = (
        f"Cross-validated {METRICS[chosen.metric].label}: {figure(scores.get(chosen.metric))}"
    )
    say("\n".join([*notes, headline]))
    details = {
        "model": "auto" if recipe.name == "auto" else recipe.candidates[0].name,
        "metric": chosen.metric,
        "cv": scores,
        "folds": chosen.folds,
        "threshold": chosen.threshold if len(plan.classes) == 2 else None,
        "leaderboard": chosen.leaderboard,
        "may_hold_rows": recipe.may_hold_rows,
        "notes": notes,
    }
    plot = [{"candidate": row["name"], "cv": row["cv"]} for row in chosen.leaderboard]
    metrics: Json = {"model": recipe.name, "cv": scores}
    if settings.search:
        params_used = recipe.candidates[0].params
        metrics["chosen"] = {key: params_used[key] for key in settings.search if key in params_used}
    return Trained(model, outcomes_table(chosen.outcomes, chosen.rows), metrics, details, plot)


def _rare_classes(table: pd.DataFrame, plan: Plan, folds: int) -> list[str]:
    if not plan.classes:
        return []
    sizes = np.bincount(plan.truth(table), minlength=len(plan.classes))
    rare = [
        f"{label!r} ({count(size)})"
        for label, size in zip(plan.classes, sizes, strict=True)
        if size < folds
    ]
    if not rare:
        return []
    return [
        f"Rare classes in the training rows: {some(rare)}. They are kept, but are too rare to learn"
        " or score well."
    ]
