import numpy as np
import pandas as pd
import pytest

from fairfit import read_table


def sales(seed):
    random = np.random.default_rng(seed)
    regions = np.sort(random.choice(["East", "North", "South", "West"], 80))
    units, price = random.integers(1, 50, 80), random.lognormal(8, 1, 80).round(2)
    return pd.DataFrame({"region": regions, "units": units, "price": price})


def total(rows, label):
    return pd.DataFrame([{"region": label, **rows[["units", "price"]].sum()}])


def with_subtotals(table, label, above=False):
    parts = []
    for region, rows in table.groupby("region"):
        parts += [rows, total(rows, label.format(region))][:: -1 if above else 1]
    return pd.concat(parts)


@pytest.mark.parametrize(
    ("add", "n_totals"),
    [
        (lambda t: pd.concat([t, total(t, "Total")]), 1),
        (lambda t: pd.concat([t, total(t[1:], "Total")]), 1),
        (lambda t: pd.concat([total(t, "Everywhere"), t]), 1),
        (lambda t: with_subtotals(t, "{} Total"), 4),
        (lambda t: with_subtotals(t, ""), 4),
        (lambda t: with_subtotals(t, "Subtotal", above=True), 4),
        (lambda t: pd.concat([with_subtotals(t, "Summe {}"), total(t, "Gesamt")]), 5),
    ],
)
def test_rows_that_sum_others_are_left_out_and_counted(here, add, n_totals):
    for seed in range(5):
        add(table := sales(seed)).to_csv("t.csv", index=False)
        with pytest.warns(UserWarning, match=f"left out {n_totals} total"):
            pd.testing.assert_frame_equal(read_table("t.csv"), table)


@pytest.mark.parametrize("label", ["Total", "All", "Average", None])
def test_a_label_alone_is_no_proof(here, label):
    for seed in range(20):
        table = sales(seed)
        table.loc[[0, 1, 17, 40, 41, 79], "region"] = label
        table.to_csv("t.csv", index=False)
        pd.testing.assert_frame_equal(read_table("t.csv"), table)
