"""Write the report and the model card."""

from fairfit.steps import load_json, load_table, save_text, say, stage
from fairfit.steps.report import report

STAGES = ["ingest", "validate", "clean", "split", "train", "evaluate", "bias_check", "finalize"]

with stage() as params:
    details = {name: load_json(f"reports/{name}.json") for name in STAGES}
    train, predictions = (
        load_table("data/train.parquet"),
        load_table("data/test_predictions.parquet"),
    )
    page, card, summary = report(details, train, predictions, params)
    save_text(page, "reports/report.html")
    save_text(card, "reports/model_card.md")
    say(f"\n{summary}\nReport: reports/report.html")
