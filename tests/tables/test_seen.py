import numpy as np
import pandas as pd
import pytest
from support import houses

from fairfit.config.params import Ingest
from fairfit.tables.schema import Column, parse_schema
from fairfit.tables.schema_file import redraft
from fairfit.tables.seen import with_seen


@pytest.mark.parametrize("seed", range(30))
def test_no_end_of_a_range_is_the_value_of_a_few_rows(seed):
    random = np.random.default_rng(seed)
    values = pd.Series(random.lognormal(seed % 11, 1, 10 + 9 * seed).round(seed % 3))
    low, high = map(float, with_seen(Column(kind="number"), values).seen.range)
    assert all((values == end).sum() not in (1, 2, 3, 4) for end in (low, high))
    assert max((values < low).sum(), (values > high).sum()) < 5


def test_one_persons_values_stay_out_of_the_schema_and_the_metrics(project):
    table = houses(300).assign(born=pd.date_range("1970-01-01", periods=300, freq="17D"))
    table.loc[7, ["town", "area", "born"]] = "Hermitage", 987.6, pd.Timestamp("1921-03-04")
    made = project(table, "price").run(train={"model": "linear"})
    in_git = [made.folder / "schema.yaml", made.folder / "params.yaml"]
    text = "".join(path.read_text() for path in [*in_git, *made.folder.glob("metrics/**/*.*")])
    assert "Birch" in text
    assert [secret for secret in ("Hermitage", "987.6", "1921") if secret in text] == []


def test_redrafting_cleans_a_schema_of_format_1(here):
    table = houses(300)[["town", "area"]].assign(share="35%")
    table.loc[7, ["town", "area"]] = "Hermitage", 987.6
    table.to_csv("t.csv", index=False)
    old = """format: 1
columns:
  town: {kind: category, seen: {levels: [Ash, Birch, Cedar, Hermitage]}}
  area: {kind: number, seen: {range: ['30', '987.6']}}
  share: {kind: number}
"""
    text, *_ = redraft(old, Ingest(source="t.csv"))
    columns = parse_schema(text).columns
    assert columns["town"].seen.levels == ["Ash", "Birch", "Cedar"]
    assert "987.6" not in text
    assert (columns["share"].percent, columns["area"].percent) == ("points", "fraction")
