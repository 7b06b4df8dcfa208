import pandas as pd

from fairfit.bias.checking import check_bias, scored_by, with_status
from fairfit.config.params import Params
from fairfit.errors import UserError, say
from fairfit.evidence.saved_outcomes import table_outcomes
from fairfit.files import Json
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.units import units_of


def bias_check(
    model: Predictor, predicted: list[tuple[pd.DataFrame, pd.DataFrame]], params: Params
) -> tuple[Json, Json]:
    """The verdict and its details, from pairs of a table and held-out predictions for its rows.

    A failed verdict is a result, not an error. `fairfit check` is the gate.
    """
    if model.plan.target in params.bias_check.sensitive:
        raise UserError("bias_check.sensitive may not name the target.")
    table = pd.concat(
        [rows.iloc[predictions["row"]] for rows, predictions in predicted], ignore_index=True
    )
    outcomes = table_outcomes(pd.concat([predictions for _, predictions in predicted]))
    scored = scored_by(model, table, outcomes, units_of(table, model.plan, params.split))
    details = check_bias(scored, params.bias_check, model)
    say(f"Bias verdict: {details['verdict']}")
    # DVC's views leave lists out, and `fairfit check` needs this one in a fresh clone.
    failed = [
        {"id": each["id"], "sentence": each["sentence"]} for each in with_status(details, "fail")
    ]
    return {"verdict": details["verdict"], "failures": len(failed), "failed": failed}, details
