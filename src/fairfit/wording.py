"""Numbers as people read them."""

import math


def figure(value: float | None) -> str:
    """About four significant digits: 21,278, 74.38, 0.0312."""
    if value is None or not math.isfinite(value):
        return "n/a"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def cell(value: float) -> str:
    """A value of the user's, where 1930 may be a year and 40.7145 a latitude."""
    return f"{value:,.0f}" if 10_000 <= abs(value) < 1e15 else f"{value:.6g}"


def percent(share: float | None) -> str:
    return "n/a" if share is None or not math.isfinite(share) else f"{share:.1%}"


def count(number: int, noun: str = "row") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
