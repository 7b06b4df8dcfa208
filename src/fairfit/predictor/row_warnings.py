"""The `warning` column: all that is amiss in a row, in one short text."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from fairfit.arrays import Array
from fairfit.errors import some

_MOST_SENTENCES = 4


def warnings_by_row(
    rows: int, found: Iterable[tuple[int, str, str]], blanks: Iterable[tuple[int, str]]
) -> Array:
    """`found` holds a row, a column and a sentence. Only the first about a cell is told."""
    told: dict[int, dict[str, str]] = defaultdict(dict)
    for row, name, sentence in found:
        told[row].setdefault(name, sentence)
    blank: dict[int, list[str]] = defaultdict(list)
    for row, name in blanks:
        if name not in told[row]:
            blank[row].append(name)

    warnings = np.full(rows, "", object)
    for row, by_column in told.items():
        sentences = list(by_column.values())[:_MOST_SENTENCES]
        if others := list(by_column)[_MOST_SENTENCES:]:
            sentences.append(f"also check {some(others)}")
        if blank[row]:
            sentences.append(f"blank, so taken as typical: {some(blank[row])}")
        warnings[row] = "; ".join(sentences)
    return warnings
