"""Which numbers of a column are in its unit. Those in another are never merged with them."""

from collections import Counter
from collections.abc import Callable, Iterable

from fairfit.tables.numbers import Quantity, Unit

PERCENT = Unit.of("", "%")


def usual_unit(quantities: Iterable[tuple[Quantity, float]]) -> Unit:
    """Return the unit of most rows. Each quantity comes with its number of rows."""
    units: Counter[Unit] = Counter()
    fractions = 0
    for (value, unit), n_rows in quantities:
        if not unit and abs(value) <= 1:
            fractions += round(n_rows)  # as a workbook holds percentages, and zero is in any unit
        else:
            units[unit] += round(n_rows)
    if PERCENT in units:
        units[PERCENT] += fractions
    elif Unit() in units:
        units[Unit()] += fractions
    # A sum of money is often written without its sign, so the bare ones do not outvote it.
    if bare := units[Unit()]:
        for unit in [unit for unit in units if unit.currency and not unit.word]:
            units[unit] += bare
    return max(units, key=units.__getitem__, default=Unit())


def unit_test(named: Unit, quantities: list[tuple[Quantity, float]]) -> Callable[[Quantity], bool]:
    """Return a test of whether a quantity, among these, is in the unit that the schema names.

    Where it names none, a currency or a percent sign is still accepted: a workbook holds those
    only as a cell's format, so the schema may never have seen them.
    """
    usual = usual_unit(quantities)
    expected = named or (usual if usual.word in ("", "%") else Unit())
    currency = expected.currency or usual.currency * expected.is_magnitude
    is_written = any(quantity.unit.word == expected.word for quantity, _ in quantities)

    def fits(quantity: Quantity) -> bool:
        value, unit = quantity
        if unit.currency not in ("", currency) or unit.word not in ("", expected.word):
            return False
        if unit.word or not (expected.is_magnitude and is_written):
            return True
        # 85,000 beside 2.6 Lakh, or 35 beside 20%, is on another scale.
        return abs(value) <= 1 if expected == PERCENT else value == 0

    return fits
