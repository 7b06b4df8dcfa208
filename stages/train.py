"""Choose and fit a model. The test rows are never opened."""

from fairfit.steps import load_json, load_table, save_json, save_table, stage
from fairfit.steps.models import save_model
from fairfit.steps.train import train

with stage() as params:
    trained = train(load_table("data/train.parquet"), load_json("reports/clean.json"), params)
    save_model(trained.model, "models/model.fairfit")
    save_table(trained.predictions, "data/cv_predictions.parquet")
    save_json(trained.details, "reports/train.json")
    save_json(trained.metrics, "metrics/train.json")
    save_json(trained.plot, "metrics/plots/leaderboard.json")
