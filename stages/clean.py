"""Filter rows, derive columns, and leave out identifiers, constants and leaks."""

from fairfit.steps import load_schema, load_table, save_json, save_table, stage
from fairfit.steps.clean import clean

with stage() as params:
    table, details = clean(load_table("data/validated.parquet"), load_schema("schema.yaml"), params)
    save_table(table, "data/clean.parquet")
    save_json(details, "reports/clean.json")
    save_json({"rows": len(table), "features": len(details["features"])}, "metrics/clean.json")
