"""The training data in outline: each column, and how the target goes with it."""

import numpy as np
import pandas as pd

from fairfit.arrays import sample_rows
from fairfit.errors import some
from fairfit.files import Json
from fairfit.preparation.plan import Plan
from fairfit.tables.labels import labels_of
from fairfit.tables.profiles import as_day, as_floats
from fairfit.wording import cell


def column_summaries(table: pd.DataFrame, plan: Plan) -> list[Json]:
    kinds = {plan.target: plan.columns[plan.target].kind} | plan.kinds
    return [
        {
            "name": name,
            "kind": kind,
            "blank": table[name].isna().mean(),
            "values": _values(table[name].dropna(), kind),
        }
        for name, kind in kinds.items()
    ]


def _values(present: pd.Series, kind: str) -> str:
    if present.empty:
        return ""
    if kind == "text":
        return f"about {present.head(5000).str.split().str.len().median():.0f} words each"
    if kind in ("number", "date"):
        low, middle, high = map(
            as_day if kind == "date" else cell, np.quantile(as_floats(present), [0, 0.5, 1])
        )
        return f"{low} to {high}, median {middle}"
    shares = present.value_counts(normalize=True)
    return some([f"{label} ({share:.0%})" for label, share in shares.items()], 3)


def target_against(table: pd.DataFrame, plan: Plan, name: str) -> list[tuple[str, float]]:
    """The mean target, or the share of the followed class, across the values of one column."""
    table = table.iloc[sample_rows(len(table), 100_000)]
    y, values, kind = plan.truth(table), table[name], plan.columns[name].kind
    target = pd.Series(y == followed_class(table, plan) if plan.classes else y)
    if kind == "text":
        return []
    if kind in ("category", "boolean"):
        groups = target.groupby(labels_of(values, "(blank)")).agg(["mean", "size"])
        return list(groups.nlargest(10, "size")["mean"].sort_values().items())
    floats, show = pd.Series(as_floats(values)), as_day if kind == "date" else cell
    bins = floats if floats.nunique() <= 10 else pd.qcut(floats, 8, labels=False, duplicates="drop")
    spans = floats.groupby(bins).agg(["min", "max"]).map(show)
    labels = [low if low == high else f"{low} to {high}" for low, high in spans.to_numpy()]
    return list(zip(labels, target.groupby(bins).mean(), strict=True))


def followed_class(table: pd.DataFrame, plan: Plan) -> int:
    """The positive class, or the commonest of many."""
    return 1 if len(plan.classes) == 2 else int(np.bincount(plan.truth(table)).argmax())
