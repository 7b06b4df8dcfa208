import hashlib
from dataclasses import astuple, replace

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.config.params import Params
from fairfit.evaluation.evaluation import Evaluation
from fairfit.files import Json, rounded
from fairfit.metrics.intervals import Estimate
from fairfit.predictor.predictor import Predictor, build_predictor
from fairfit.predictor.record import RowSketch, TrainingRecord
from fairfit.preparation.expressions import Expression
from fairfit.preparation.grouping import row_groups
from fairfit.preparation.plan import sources_of
from fairfit.preparation.times import date_column
from fairfit.report.predictions import row_names
from fairfit.report.training import describe_final as describe
from fairfit.report.training_results import FinalizeResult
from fairfit.selection.fitting import refit
from fairfit.tables.profiles import as_floats

__all__ = ["FinalizeResult", "describe", "details", "finalize"]

_SHAPING = {"task", "clean", "split", "train", "bias_check"}


def finalize(
    model: Predictor, table: pd.DataFrame, evaluation: Evaluation, params: Params
) -> tuple[Predictor, FinalizeResult]:
    """Return the model's specification refitted on all rows. Nothing is chosen again."""
    plan, hashes = model.plan, model.plan.hashes(table)
    is_stray = np.isin(hashes, np.array(evaluation.strays, np.uint64))
    groups = row_groups(table, plan, params.split)
    ensemble = refit(model.ensemble.recipe, table, plan, groups, is_stray)
    performance = replace(
        model.performance,
        test={name: rounded(each.value) for name, each in evaluation.test.items()},
        ranked_inputs=list(dict.fromkeys([*evaluation.importance, *plan.inputs])),
        importance={name: rounded(rise) for name, rise in evaluation.importance.items()},
    )
    final = build_predictor(table, plan, ensemble, model.threshold, model.intervals, performance)
    record = _record(table, hashes, evaluation, params)
    final = replace(final, adjustment=model.adjustment, bias_check=model.bias_check, record=record)
    ignored = row_names(table[is_stray], plan.id)
    return final, FinalizeResult(len(table), ensemble.explain(plan.task), ignored)


def _record(
    table: pd.DataFrame, hashes: Array, scores: Evaluation, params: Params
) -> TrainingRecord:
    settings = params.model_dump_json(include=_SHAPING, exclude={"task": {"card"}})
    time = params.split.time or date_column(table)
    filtered_on = Expression(own, "clean.filter").columns if (own := params.clean.filter) else []
    needed = sources_of([*filtered_on, *filter(None, [time])], params.clean.derive)
    return TrainingRecord(
        data_hash=hashlib.sha256(hashes.tobytes()).hexdigest(),
        params_hash=hashlib.sha256(settings.encode()).hexdigest(),
        scores={n: Estimate(*map(rounded, astuple(e))) for n, e in scores.reference.items()},
        baseline={name: rounded(each) for name, each in scores.baseline.items()},
        expected={name: rounded(each) for name, each in scores.expected.items()},
        rows=RowSketch.of(hashes),
        derive=[each for each in params.clean.derive if each.name in needed],
        filter=params.clean.filter,
        group=params.split.group,
        time=time,
        last_time=_last(as_floats(table[time])) if time else None,
    )


def _last(times: Array) -> float:
    """Return the latest time, but for mistyped ones far beyond the others."""
    low, high = np.nanquantile(times, [0.01, 0.99])
    return float(times[times <= high + (high - low) / 10].max())


def details(result: FinalizeResult) -> Json:
    """Return the result, and a linear model's coefficients as a plain table."""
    explanation = result.explanation
    coefficients = [
        {"term": each.term, "class": each.label, "coefficient": each.value}
        for each in explanation.coefficients
    ]
    return {"coefficients": coefficients, "log_target": explanation.log_target, **vars(result)}
