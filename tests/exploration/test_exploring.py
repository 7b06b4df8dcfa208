import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association
from support import houses, run

from fairfit.exploration.associations import associations
from fairfit.exploration.columns import summarise
from fairfit.exploration.oddities import oddities

RANDOM = np.random.default_rng(0)
SIZES = RANDOM.lognormal(5, 0.5, 2000).round()


def with_share(values, share, value):
    return np.where(np.arange(len(values)) < share * len(values), value, values)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (SIZES, []),
        (RANDOM.poisson(6, 2000), []),
        (RANDOM.normal(size=2000), []),
        (RANDOM.integers(0, 120, 2000), []),
        (RANDOM.integers(-1, 2, 2000), []),
        (with_share(SIZES, 1 / 3, 0), [("zeros", 0)]),
        (with_share(RANDOM.integers(18, 90, 2000), 0.02, 999), [("code", 999)]),
        (with_share(RANDOM.integers(1, 6, 2000), 0.02, 99), [("code", 99)]),
        (with_share(SIZES * 7, 0.05, 999), [("code", 999)]),
        (with_share(SIZES, 0.0005, 90_000), [("outliers", 90_000)]),
        (with_share(SIZES, 0.0005, -40), [("negative", -40)]),
        (RANDOM.integers(-1, 4, 2000), []),
        (RANDOM.choice([49, 99, 149, 199, 249, 999], 2000), []),
        (
            with_share(RANDOM.normal(170, 9, 2000).round(), 0.08, np.linspace(1.9, 1.5, 2000)),
            [("two scales", 1.9)],
        ),
        (RANDOM.normal(-5, 8, 2000).round(), []),
        (RANDOM.normal(15, 8, 2000).round(1), []),
        (with_share(-SIZES, 1 / 3, 0), [("zeros", 0)]),
        (with_share(RANDOM.integers(0, 7, 2000), 0.0005, 250), [("outliers", 250)]),
        (with_share(RANDOM.integers(1, 6, 2000), 0.0005, -4), [("negative", -4)]),
        (with_share(SIZES, 0.03, 1000 * SIZES), [("outliers", 1000 * SIZES[:60].max())]),
        (with_share(SIZES, 0.03, -SIZES), [("negative", -SIZES[:60].max())]),
    ],
)
def test_what_looks_wrong(values, expected):
    assert [(each.kind, each.value) for each in oddities(pd.Series(values), "number")] == expected


@pytest.mark.parametrize(
    "values", [SIZES, SIZES**4, with_share(SIZES, 0.95, 0), with_share(SIZES, 0.1, np.nan)]
)
def test_bins_leave_no_row_out_and_are_several(values):
    bins = summarise(pd.Series(values), "number")[0].bins
    assert sum(each.n_rows for each in bins) == len(values)
    assert 5 <= len(bins) <= 14
    for each in (each for each in bins if each.kind != "blank"):
        assert each.n_rows == ((values >= each.low) & (values <= each.high)).sum()


def test_associations_are_the_textbooks():
    table = houses(4000).drop(columns="house_id")
    table["band"] = pd.qcut(table["price"], 4, list("abcd")).astype("str")
    table["less"] = -table["area"].mask(table["garden"] < 100)
    found, ranks = associations(dict(table.items())), table["price"].rank()
    assert found["area"]["price"] == pytest.approx(
        table["area"].corr(table["price"], "spearman"), abs=0.01
    )
    assert found["less"]["area"] == pytest.approx(-1, abs=0.01)
    ratio = ranks.groupby(table["town"]).transform("mean").std() / ranks.std()
    assert found["town"]["price"] == pytest.approx(ratio, abs=0.01)
    cramer = association(pd.crosstab(table["town"], table["band"]))
    assert found["town"]["band"] == pytest.approx(cramer, abs=0.01)
    assert found["garden"]["price"] == 0


@pytest.mark.parametrize("target", [[], ["--target", "price"], ["--target", "town"]])
def test_the_command_needs_no_project(here, target):
    table = houses(500).assign(lat=RANDOM.uniform(50, 51, 500), lon=RANDOM.uniform(0, 1, 500))
    table.loc[:166, "price"], table["<b>"] = 0, None
    table.to_csv("h.csv", index=False)
    run("fairfit", "explore", "h.csv", "--output", "h.html", *target)
    page = (here / "h.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("price is 0 in 167 rows", "area and rooms", ">Map<"))
    assert ("associations with" in page) == bool(target)
    assert not re.search(r"<b>|<script|<link|src=|https?:", page)


def test_a_mostly_blank_column_is_judged_in_its_own_rows():
    zone = pd.Series(RANDOM.choice(list("abc"), 6000, p=[0.9, 0.05, 0.05]), dtype="str")
    lane = pd.Series(RANDOM.choice(["paved", "gravel"], 6000), dtype="str").where(zone != "a")
    size = pd.Series(RANDOM.normal(size=6000) + 3 * (zone != "a") + (lane == "paved"))
    found = associations({"zone": zone, "lane": lane, "size": size})
    assert found["zone"]["lane"] == 0
    assert found["size"]["lane"] == pytest.approx(
        size.rank()[lane.notna()].corr(lane.dropna() == "paved"), abs=0.01
    )


def test_a_category_of_many_levels_is_not_understated():
    towns = np.arange(2000) % 200
    price = pd.Series(towns + RANDOM.normal(0, 20, 2000))
    found = associations({"town": pd.Series(towns).astype("str"), "price": price})
    assert found["town"]["price"] == pytest.approx(0.95, abs=0.02)
