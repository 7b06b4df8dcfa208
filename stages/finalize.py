"""Refit the model on all rows, for use."""

from fairfit.steps import load_result, load_table, save_json, say, stage
from fairfit.steps.evaluate import Evaluation
from fairfit.steps.finalize import describe, details, finalize
from fairfit.steps.models import load_model, save_model

with stage() as params:
    model, table = load_model("models/model.fairfit", params), load_table("data/clean.parquet")
    final, result = finalize(model, table, load_result(Evaluation, "reports/evaluate.json"), params)
    save_model(final, "models/final.fairfit")
    save_json(details(result), "reports/finalize.json")
    say(describe(result))
