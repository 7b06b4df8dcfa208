"""Where the marks of a chart go. The templates draw them as SVG, so text stays text."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from fairfit.arrays import Array
from fairfit.wording import count, figure

LEFT, RIGHT, TOP, BOTTOM = 58, 404, 10, 220


class Series(NamedTuple):
    name: str
    style: Literal[
        "line", "dots", "marked", "columns", "guide", "frame"
    ]  # a frame only sets the ends
    x: Any
    y: Any


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[Series]  # in the picture's coordinates
    note: str = ""  # on what it leaves out
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)


def chart(
    title: str,
    x_label: str,
    y_label: str,
    series: list[Series],
    x_names: Sequence[str] = (),
    note: str = "",
    x_format: Callable[[float], str] | None = None,
) -> Chart:
    """Return the chart. With `x_names`, x counts from 0 along those names."""
    xs, ys = (np.concatenate([np.asarray(each[axis], float) for each in series]) for axis in (2, 3))
    if any(each.style == "columns" for each in series):
        half = np.ptp(xs) / max(2 * len(xs) - 2, 1) or 0.5
        xs, ys = np.append(xs, [xs.min() - half, xs.max() + half]), np.append(ys, 0)
    across, up = (
        _ticks(np.append(xs, [-0.4, len(x_names) - 0.6]) if x_names else xs, snap=False),
        _ticks(ys, snap=series[0].style != "frame"),
    )

    def x_at(values: Any) -> Any:
        return np.interp(np.asarray(values, float), across[0], (LEFT, RIGHT)).round(1)

    def y_at(values: Any) -> Any:
        return np.interp(np.asarray(values, float), up[0], (BOTTOM, TOP)).round(1)

    named = [(float(at), name) for at, name in enumerate(x_names) if name]
    named = named[:: 1 + len(named) // 11]
    return Chart(
        title,
        x_label,
        y_label,
        [
            (float(x_at(at)), text)
            for at, text in named
            or [(at, (x_format or _short)(at)) for at in across[1][:: 1 + bool(x_format)]]
        ],
        [(float(y_at(at)), _short(at)) for at in up[1]],
        [each._replace(x=x_at(each.x).tolist(), y=y_at(each.y).tolist()) for each in series],
        note,
    )


def histogram(title: str, x_label: str, values: Array) -> Chart:
    """Return a histogram that counts in words the outer half percent at each end."""
    low, high = (
        np.quantile(values, 0.005, method="lower"),
        np.quantile(values, 0.995, method="higher"),
    )
    n_bins = int(np.clip(len(values) ** 0.5, 5, 30))
    counts, edges = np.histogram(values[(values >= low) & (values <= high)], n_bins)
    tails = [
        f"{count(len(tail))} {way} to {figure(end)}"
        for tail, way, end in (
            (values[values < low], "down", values.min()),
            (values[values > high], "up", values.max()),
        )
        if len(tail)
    ]
    columns = Series("", "columns", (edges[:-1] + edges[1:]) / 2, counts)
    note = f"Off the chart: {' and '.join(tails)}." * bool(tails)
    return chart(title, x_label, "rows", [columns], note=note)


def _ticks(values: Array, snap: bool) -> tuple[tuple[float, float], list[float]]:
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    if high - low <= 1e-9 * abs(high):
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * size for size in (1, 2, 5, 10) if power * size * 6 >= high - low)
    if snap:
        low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return (low, high), [number * step for number in steps]


def _short(value: float) -> str:
    for size, suffix in ((1e9, "bn"), (1e6, "m"), (1e4, "k")):
        if abs(value) >= size:
            return f"{value / (1e3 if suffix == 'k' else size):.5g}{suffix}"
    return f"{value:.5g}"


class Bar(NamedTuple):
    label: str
    value: float
    start: float  # in percent of the width
    width: float


def bars(values: Iterable[tuple[str, float]]) -> list[Bar]:
    """Return bars from zero, to the left for negative values."""
    pairs = list(values)
    low, high = min([0, *(value for _, value in pairs)]), max([0, *(value for _, value in pairs)])
    unit = 100 / (high - low or 1)
    return [
        Bar(label, value, round((min(value, 0) - low) * unit, 1), round(abs(value) * unit, 1))
        for label, value in pairs
    ]
