"""Sentences and charts on a table's columns."""

import math
from collections.abc import Iterator

import numpy as np

from fairfit.errors import some
from fairfit.exploration.columns import Bin, ColumnSummary
from fairfit.exploration.exploring import Exploration, Places, Target
from fairfit.exploration.oddities import Oddity
from fairfit.report.charts import BOTTOM, LEFT, RIGHT, TOP, Bar, Chart, Series, bars, chart
from fairfit.tables.profiles import as_day
from fairfit.wording import cell, count, figure, percent

_SHOWN_BLANKS = 15
_MAP_MARGIN = 1  # widths of the middle 96% of places, beyond which one is off the map
_ODDITIES = {  # the gravest first
    "code": "{column} is {value} in {rows}, which looks like a code for “no value”.",
    "negative": "{column} is below zero in only {rows}, down to {value}.",
    "outliers": "{column} is far from its other values in {rows}, as far as {value}.",
    "two scales": "{column} is at most {value} in {rows}, and many times that in all others. They"
    " may be in another unit.",
    "placeholder": "{column} is “{value}” in {rows}, which may stand for a blank.",
    "zeros": "{column} is 0 in {rows}, well apart from its other values. That may mean “none” or"
    " “not known”.",
}
_LISTED_ODDITIES = {
    "empty": "Wholly blank",
    "constant": "The same in every row",
    "mostly blank": "Blank in most rows",
}


def _shown(value: float, column: ColumnSummary) -> str:
    return as_day(value) if column.kind == "date" else cell(value)


def describe_values(column: ColumnSummary) -> str:
    if column.quantiles and column.kind == "text":
        return f"about {column.quantiles[1]:.0f} words each"
    if column.quantiles:
        return "{0} to {2}, median {1}".format(*(_shown(each, column) for each in column.quantiles))
    levels = [f"{b.level} ({b.n_rows / column.n_rows:.0%})" for b in column.bins if b.level]
    more = column.n_distinct - 3
    return some(levels[:3]) + f" and {more:,} more" * (more > 0)


def bin_label(own: Bin, column: ColumnSummary) -> str:
    if own.kind in ("value", "range"):
        ends = dict.fromkeys(_shown(each, column) for each in (own.low, own.high))
        return " to ".join(ends) + " words" * (column.kind == "text")
    return {"level": own.level, "blank": "(blank)"}.get(own.kind) or f"({own.high:,.0f} others)"


def target_title(target: Target) -> str:
    return f"mean {target.name}" if target.label is None else f"share of “{target.label}”"


def target_marks(column: ColumnSummary) -> list[Bar]:
    """Return a bar for the mean target in each bin, or none where the column has no means."""
    means = [each.mean_target for each in column.bins]
    marks = bars(("", each if math.isfinite(each) else 0) for each in means)
    return [b._replace(value=m) for b, m in zip(marks, means, strict=True)] * any(
        np.isfinite(means).tolist()
    )


def concerns(found: Exploration) -> Iterator[str]:
    """Yield what looks wrong, the target's first."""
    columns = {each.name: each for each in found.columns}
    target, kinds = found.target and found.target.name, list(_ODDITIES)
    told = [each for each in found.oddities if each.kind in kinds]
    for each in sorted(told, key=lambda each: (each.column != target, kinds.index(each.kind))):
        yield _describe_oddity(each, columns[each.column], found.n_rows)
    for kind, title in _LISTED_ODDITIES.items():
        if names := [each.column for each in found.oddities if each.kind == kind]:
            yield f"{title}: {some(names, 30)}."
    if found.n_repeated:
        yield f"An earlier row is repeated exactly in {_rows(found.n_repeated, found.n_rows)}."


def _rows(n_rows: int, of: int) -> str:
    return count(n_rows) + f" ({percent(n_rows / of)})" * (1000 * n_rows >= of)


def _describe_oddity(oddity: Oddity, column: ColumnSummary, n_rows: int) -> str:
    value = oddity.value if isinstance(oddity.value, str) else _shown(oddity.value, column)
    rows = _rows(oddity.n_rows, n_rows)
    return _ODDITIES[oddity.kind].format(column=oddity.column, rows=rows, value=value)


def blank_bars(found: Exploration) -> tuple[str, list[Bar]]:
    shares = sorted(((c.name, c.missing_share) for c in found.columns), key=lambda pair: -pair[1])
    shares = [pair for pair in shares if pair[1]]
    of_all = f": the {_SHOWN_BLANKS} blankest of {len(shares)} columns" * (
        len(shares) > _SHOWN_BLANKS
    )
    return f"Missing values{of_all}", bars(shares[:_SHOWN_BLANKS])


def association_bars(found: Exploration) -> Iterator[tuple[str, list[Bar]]]:
    if found.target and found.with_target:
        title = f"Strongest associations with {found.target.name}"
        yield title, bars((each.first, each.strength) for each in found.with_target)
    if pairs := found.associations:
        title = "Strongest associations between columns"
        yield title, bars((f"{e.first} and {e.second}", e.strength) for e in pairs)


def map_chart(places: Places, target: Target | None) -> Chart:
    points = np.array([places.longitudes, places.latitudes])
    low, high = np.quantile(points, [0.02, 0.98], axis=1, method="nearest")[..., None]
    margin = _MAP_MARGIN * (high - low).max()
    is_near = ((points >= low - margin) & (points <= high + margin)).all(axis=0)
    series = [
        Series(name, "dots", *points[:, rows & is_near]) for name, rows in _layers(places, target)
    ]
    # A degree east is shorter than a degree north, and the frame is wider than it is high.
    near = points[:, is_near]
    aspect = np.array([(RIGHT - LEFT) / max(np.cos(np.radians(near[1].mean())), 0.1), BOTTOM - TOP])
    reach = 0.52 * (np.ptp(near, axis=1) / aspect).max() * aspect
    centre = (near.min(axis=1) + near.max(axis=1)) / 2
    frame = Series("", "frame", *np.array([centre - reach, centre + reach]).T)
    notes = [f"A sample of {len(is_near):,} of {count(places.n_rows)}."] * (
        len(is_near) < places.n_rows
    )
    notes += [f"{(~is_near).sum():,} of these lie far off the map."] * (not is_near.all())
    return chart("Map", places.names[1], places.names[0], [frame, *series], note=" ".join(notes))


def _layers(places: Places, target: Target | None) -> Iterator[tuple[str, np.ndarray]]:
    if target is None or (y := places.y) is None:
        yield "", np.ones(len(places.latitudes), bool)
    elif target.label is not None:
        yield from ((f"not {target.label}", y == 0), (target.label, y == 1))
    else:
        low, high = np.nanquantile(y, [1 / 3, 2 / 3])
        yield f"{target.name} up to {figure(low)}", y <= low
        yield f"above {figure(high)}", y > high
        yield "between", (y > low) & (y <= high)
