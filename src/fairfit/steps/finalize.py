from dataclasses import replace

import pandas as pd

from fairfit.config.params import Params
from fairfit.evaluation.evaluation import Evaluation
from fairfit.files import Json, rounded
from fairfit.predictor.predictor import Predictor, build_predictor
from fairfit.preparation.grouping import row_groups
from fairfit.report.training import describe_final as describe
from fairfit.report.training_results import FinalizeResult
from fairfit.selection.fitting import refit

__all__ = ["FinalizeResult", "describe", "details", "finalize"]


def finalize(
    model: Predictor, table: pd.DataFrame, evaluation: Evaluation, params: Params
) -> tuple[Predictor, FinalizeResult]:
    """Return the model's specification refitted on all rows. Nothing is chosen again."""
    plan = model.plan
    ensemble = refit(model.ensemble.recipe, table, plan, row_groups(table, plan, params.split))
    performance = replace(
        model.performance,
        test={name: rounded(each.value) for name, each in evaluation.test.items()},
        ranked_inputs=list(dict.fromkeys([*evaluation.importance, *plan.inputs])),
        importance={name: rounded(rise) for name, rise in evaluation.importance.items()},
    )
    final = build_predictor(table, plan, ensemble, model.threshold, model.intervals, performance)
    final = replace(final, adjustment=model.adjustment, bias_check=model.bias_check)
    return final, FinalizeResult(len(table), ensemble.explain(plan.task))


def details(result: FinalizeResult) -> Json:
    """Return the result, and a linear model's coefficients as a plain table."""
    explanation = result.explanation
    coefficients = [
        {"term": each.term, "class": each.label, "coefficient": each.value}
        for each in explanation.coefficients
    ]
    return {"coefficients": coefficients, "log_target": explanation.log_target, **vars(result)}
