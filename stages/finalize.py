"""Refit the model on all rows, for use."""

from fairfit.steps import load_json, load_table, save_json, stage
from fairfit.steps.finalize import finalize
from fairfit.steps.models import load_model, save_model

with stage() as params:
    model, table = load_model("models/model.fairfit", params), load_table("data/clean.parquet")
    final, details = finalize(model, table, load_json("reports/evaluate.json"), params)
    save_model(final, "models/final.fairfit")
    save_json(details, "reports/finalize.json")
