"""Write the report and the model card."""

from fairfit.steps import load_table, save_text, say, stage
from fairfit.steps.report import describe, load_run, model_card, report_page

with stage() as params:
    table, sides = load_table("data/clean.parquet"), load_table("data/sides.parquet")
    cv, test = (load_table(f"data/{part}_predictions.parquet") for part in ("cv", "test"))
    run = load_run("reports", table, sides, cv, test, params)
    save_text(report_page(run), "reports/report.html")
    save_text(model_card(run), "reports/model_card.md")
    say(f"\n{describe(run)}\nReport: reports/report.html")
