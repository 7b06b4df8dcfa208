"""Set the test rows apart."""

from fairfit.steps import load_result, load_table, save_json, save_table, say, stage
from fairfit.steps.clean import CleanResult
from fairfit.steps.split import describe, split

with stage() as params:
    cleaned = load_result(CleanResult, "reports/clean.json")
    tables, result = split(load_table("data/clean.parquet"), cleaned, params)
    save_table(tables.train, "data/train.parquet")
    save_table(tables.test, "data/test.parquet")
    save_table(tables.indices.to_table(), "data/sides.parquet")
    save_json(result, "reports/split.json")
    say(describe(result))
