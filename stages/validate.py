"""Hold the data to schema.yaml and checks.py."""

from fairfit.steps import load_json, load_schema, load_table, save_json, save_table, stage
from fairfit.steps.validate import load_checks, require_few_rejected, sentences, validate

with stage() as params:
    cells, ingested = load_table("data/ingested.parquet"), load_json("reports/ingest.json")
    result = validate(cells, ingested, load_schema("schema.yaml"), load_checks("checks.py"), params)
    save_table(result.rejected, "reports/rejected.csv")
    rejected = require_few_rejected(result, len(cells), params, "reports/rejected.csv")

    metrics = {"rows": len(cells), "rejected": rejected}
    save_table(result.table, "data/validated.parquet")
    save_json(metrics | {"notes": sentences(result)}, "reports/validate.json")
    save_json(metrics, "metrics/validate.json")
