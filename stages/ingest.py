"""Read the source into cells, whatever form it was saved in."""

from fairfit.steps import save_json, save_table, say, stage
from fairfit.steps.ingest import describe, ingest, with_checksum

with stage() as params:
    cells, result = ingest(params)
    save_table(cells, "data/ingested.parquet")
    save_json(with_checksum(result, "data/ingested.parquet"), "reports/ingest.json")
    say(describe(result))
