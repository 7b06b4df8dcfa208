"""Read the source into cells, whatever form it was saved in."""

from fairfit.steps import save_json, save_table, stage
from fairfit.steps.ingest import checksum, ingest

with stage() as params:
    cells, details = ingest(params)
    save_table(cells, "data/ingested.parquet")
    save_json(details | {"md5": checksum("data/ingested.parquet")}, "reports/ingest.json")
