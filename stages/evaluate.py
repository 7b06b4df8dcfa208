"""Score the model on the test rows."""

from fairfit.steps import load_table, save_json, save_table, stage
from fairfit.steps.evaluate import evaluate, importance_plot, metrics
from fairfit.steps.models import load_model

with stage() as params:
    model = load_model("models/model.fairfit", params)
    train, test = load_table("data/train.parquet"), load_table("data/test.parquet")
    cv_predictions = load_table("data/cv_predictions.parquet")
    predictions, result = evaluate(model, train, cv_predictions, test, params)
    save_table(predictions, "data/test_predictions.parquet")
    save_json(result, "reports/evaluate.json")
    save_json(metrics(result), "metrics/evaluate.json")
    save_json(result.deciles, "metrics/plots/deciles.json")
    save_json(importance_plot(result), "metrics/plots/importance.json")
