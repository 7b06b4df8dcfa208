"""What a prediction owes to each column: how it moves when that column alone is changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.metrics.decisions import answers_of
from fairfit.tables.labels import as_label
from fairfit.wording import figure

Scorer = Callable[[pd.DataFrame], Array]
_BATCH_CELLS = 2_000_000
_SHOWN = 3
_MOST_COLUMNS = 100


def scores_with(
    table: pd.DataFrame, changes: Sequence[Mapping[str, Any]], scorer: Scorer
) -> Iterator[Array]:
    """The table's scores under each change of some of its columns. Changes are scored in bulk."""
    table = table.reset_index(drop=True)
    size = max(_BATCH_CELLS // max(table.size, 1), 1)
    for start in range(0, len(changes), size):
        batch = changes[start : start + size]
        stacked = {
            name: values.array.take(np.tile(table.index, len(batch)))
            for name, values in table.items()
        }
        for number, change in enumerate(batch):
            for name, values in change.items():
                if stacked[name].dtype.kind in "iu":
                    stacked[name] = stacked[name].astype(float)
                stacked[name][number * len(table) : (number + 1) * len(table)] = values
        yield from np.split(scorer(pd.DataFrame(stacked, copy=False)), len(batch))


def reasons_for(
    table: pd.DataFrame,
    typical: pd.DataFrame,
    scorer: Scorer,
    threshold: float,
    importance: list[str],
) -> dict[str, list[str]]:
    """For each row, in words, the columns that push it furthest from where a typical value would.

    For two classes that is the chance of the positive one; for more, of the one predicted.
    """
    names = (importance or list(table))[:_MOST_COLUMNS]
    own = scorer(table)
    rows = np.arange(len(table))

    def followed(scores: Array) -> Array:
        if own.ndim == 1:
            return scores
        chances: Array = 100 * scores[rows, 1 if own.shape[1] == 2 else answers_of(own, threshold)]
        return chances

    changes = [{name: typical[name].iloc[0]} for name in names]
    pushes = np.column_stack(
        [followed(own) - followed(each) for each in scores_with(table, changes, scorer)]
    )
    cells, least = (
        table[names].to_numpy(object),
        0.05 if own.ndim == 2 else 1e-9 * np.abs(own).max(),
    )

    def sentence(row: int, sign: int) -> str:
        strongest = np.argsort(-sign * pushes[row], kind="stable")[:_SHOWN]
        return "; ".join(
            _reason(names[j], cells[row, j], pushes[row, j], " points" if own.ndim == 2 else "")
            for j in strongest
            if sign * pushes[row, j] > least
        )

    return {
        "pushed_up": [sentence(row, 1) for row in rows.tolist()],
        "pushed_down": [sentence(row, -1) for row in rows.tolist()],
    }


def _reason(name: str, value: Any, push: float, unit: str) -> str:
    shown = "blank" if pd.isna(value) else as_label(value)[:40]
    size = figure(float(f"{abs(push):.3g}"))
    return f"{name} is {shown} ({'+' if push > 0 else '-'}{size}{unit})"
