"""Find whom the model fails, from out-of-fold and test predictions together."""

from fairfit.steps import load_table, save_json, say, stage
from fairfit.steps.bias_check import bias_check, describe, details, metrics
from fairfit.steps.models import load_model

with stage() as params:
    predicted = [
        (load_table("data/train.parquet"), load_table("data/cv_predictions.parquet")),
        (load_table("data/test.parquet"), load_table("data/test_predictions.parquet")),
    ]
    result = bias_check(load_model("models/model.fairfit", params), predicted, params)
    save_json(details(result), "reports/bias_check.json")
    save_json(metrics(result), "metrics/bias_check.json")
    say(describe(result))
