"""Score the model on the test rows."""

from fairfit.steps import load_table, save_json, save_table, stage
from fairfit.steps.evaluate import evaluate
from fairfit.steps.models import load_model

with stage() as params:
    model = load_model("models/model.fairfit", params)
    result = evaluate(
        model, load_table("data/train.parquet"), load_table("data/test.parquet"), params
    )
    save_table(result.predictions, "data/test_predictions.parquet")
    save_json(result.details, "reports/evaluate.json")
    save_json(result.metrics, "metrics/evaluate.json")
    save_json(result.details["deciles"], "metrics/plots/deciles.json")
    save_json(result.details["importance"], "metrics/plots/importance.json")
