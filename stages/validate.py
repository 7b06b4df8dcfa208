"""Hold the data to schema.yaml and checks.py."""

from fairfit.steps import load_result, load_schema, load_table, save_json, save_table, say, stage
from fairfit.steps.ingest import IngestResult
from fairfit.steps.validate import describe, load_checks, metrics, require_few_rejected, validate

with stage() as params:
    cells = load_table("data/ingested.parquet")
    ingested = load_result(IngestResult, "reports/ingest.json")
    schema, checks = load_schema("schema.yaml"), load_checks("checks.py")
    table, rejected, result = validate(cells, ingested, schema, checks, params)
    save_table(rejected, "reports/rejected.csv")
    require_few_rejected(result, params, "reports/rejected.csv")

    save_table(table, "data/validated.parquet")
    save_json(result, "reports/validate.json")
    save_json(metrics(result), "metrics/validate.json")
    say(describe(result, "reports/rejected.csv"))
