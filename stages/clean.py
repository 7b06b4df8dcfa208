"""Filter rows, derive columns, and leave out identifiers, constants and leaks."""

from fairfit.steps import load_schema, load_table, save_json, save_table, say, stage
from fairfit.steps.clean import clean, describe, details, metrics

with stage() as params:
    table, result = clean(load_table("data/validated.parquet"), load_schema("schema.yaml"), params)
    save_table(table, "data/clean.parquet")
    save_json(details(result), "reports/clean.json")
    save_json(metrics(result), "metrics/clean.json")
    say(describe(result))
