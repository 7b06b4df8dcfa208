import pandas as pd

from fairfit.config.params import Params
from fairfit.errors import say
from fairfit.evidence.readable import readable
from fairfit.files import Json
from fairfit.models.fitting import refit
from fairfit.predictor.building import build_predictor
from fairfit.predictor.predictor import Predictor, Record
from fairfit.preparation.units import units_of


def finalize(
    model: Predictor, table: pd.DataFrame, evaluated: Json, params: Params
) -> tuple[Predictor, Json]:
    """Refit the model's specification on all rows. Nothing is searched or chosen again."""
    plan = model.plan
    say(f"Fitting the final model on all {len(table):,} rows")
    ensemble = refit(model.ensemble.recipe, table, plan, units_of(table, plan, params.split))
    importance = list(
        dict.fromkeys([*(row["column"] for row in evaluated["importance"]), *plan.inputs])
    )
    record = Record(model.record.metric, evaluated["test"], importance)
    final = build_predictor(table, plan, ensemble, model.threshold, model.ranges, record)
    return final, {"rows": len(table), **readable(ensemble, plan.classes)}
