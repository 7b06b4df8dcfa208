"""Choose and fit a model. The test rows are never opened."""

from fairfit.steps import load_result, load_table, save_json, save_table, say, stage
from fairfit.steps.clean import CleanResult
from fairfit.steps.models import save_model
from fairfit.steps.train import describe, leaderboard_plot, metrics, shown_progress, train

with stage() as params, shown_progress() as progress:
    cleaned = load_result(CleanResult, "reports/clean.json")
    model, predictions, result = train(load_table("data/train.parquet"), cleaned, params, progress)
    save_model(model, "models/model.fairfit")
    save_table(predictions, "data/cv_predictions.parquet")
    save_json(result, "reports/train.json")
    save_json(metrics(result, params), "metrics/train.json")
    save_json(leaderboard_plot(result), "metrics/plots/leaderboard.json")
    say(describe(result))
