"""Set the test rows apart."""

from fairfit.steps import load_json, load_table, save_json, save_table, stage
from fairfit.steps.split import split

with stage() as params:
    table, cleaned = load_table("data/clean.parquet"), load_json("reports/clean.json")
    train, test, sides, details = split(table, cleaned, params)
    save_table(train, "data/train.parquet")
    save_table(test, "data/test.parquet")
    save_table(sides, "data/sides.parquet")
    save_json(details, "reports/split.json")
