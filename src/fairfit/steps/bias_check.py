import pandas as pd

from fairfit.bias.checking import BiasResult, check_bias
from fairfit.bias.mitigation import checked_settings
from fairfit.bias.scored import ScoredRows
from fairfit.config.params import Params
from fairfit.errors import UserError
from fairfit.evaluation.outcome_tables import outcomes_from_table
from fairfit.files import Json
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.grouping import row_groups
from fairfit.report.audit import finding_document
from fairfit.report.bias import describe_bias as describe
from fairfit.report.bias import describe_finding

__all__ = ["BiasResult", "bias_check", "describe", "details", "metrics"]


def bias_check(
    model: Predictor, predicted: list[tuple[pd.DataFrame, pd.DataFrame]], params: Params
) -> BiasResult:
    """Return the verdict, from pairs of a table and held-out predictions for its rows.

    A failed verdict is a result, not an error. `fairfit check` is the gate.
    """
    if model.plan.target in params.bias_check.sensitive:
        raise UserError("bias_check.sensitive may not name the target.")
    table = pd.concat([rows.iloc[each["row"]] for rows, each in predicted], ignore_index=True)
    outcomes = outcomes_from_table(pd.concat([each for _, each in predicted]))
    groups = row_groups(table, model.plan, params.split)
    scored = ScoredRows.by_plan(model.plan, table, outcomes, groups)
    return check_bias(scored, checked_settings(model.plan, params), model)


def metrics(result: BiasResult) -> Json:
    # DVC's views leave lists out, and `fairfit check` needs this one in a fresh clone.
    failed = [
        {"id": each.id, "sentence": describe_finding(each), "also": each.also}
        for each in result.counted("fail")
    ]
    return {"verdict": result.verdict, "failures": len(failed), "failed": failed}


def details(result: BiasResult) -> Json:
    """Return the result, with each finding's id and sentence for people."""
    return vars(result) | {"findings": list(map(finding_document, result.findings))}
