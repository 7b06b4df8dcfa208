"""Numbers formatted for people."""

import math

_NO_DECIMALS_FROM = 1000
_SEPARATORS_FROM = 10_000  # so that a year has none
_SCIENTIFIC_FROM = 1e15


def figure(value: float | None) -> str:
    """Return a result to about four significant digits: 21,278, 74.38, 0.0312."""
    if value is None or not math.isfinite(value):
        return "n/a"
    return f"{value:,.0f}" if _NO_DECIMALS_FROM <= abs(value) < _SCIENTIFIC_FROM else f"{value:.4g}"


def cell(value: float) -> str:
    """Return a value from the data, where 1930 may be a year and 40.7145 a latitude."""
    return f"{value:,.0f}" if _SEPARATORS_FROM <= abs(value) < _SCIENTIFIC_FROM else f"{value:.6g}"


def percent(share: float | None) -> str:
    return "n/a" if share is None or not math.isfinite(share) else f"{share:.1%}"


def count(number: int, noun: str = "row") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(low: float, high: float) -> str:
    return f"{figure(low)} to {figure(high)}"
