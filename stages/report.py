"""Write the report and the model card."""

from fairfit.steps import load_table, save_text, say, stage
from fairfit.steps.report import describe, load_run, model_card, report_page

with stage() as params:
    train = load_table("data/train.parquet")
    run = load_run("reports", train, load_table("data/test_predictions.parquet"), params)
    save_text(report_page(run), "reports/report.html")
    save_text(model_card(run), "reports/model_card.md")
    say(f"\n{describe(run)}\nReport: reports/report.html")
