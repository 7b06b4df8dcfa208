"""Which numbers of a column are in its unit. Those in another are never merged with them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.tables.numbers import Quantity, Unit

PERCENT = Unit.of("", "%")


def usual_unit(quantities: Iterable[tuple[Quantity, float]]) -> Unit:
    """Return the unit of most rows. Each quantity comes with its number of rows."""
    units: Counter[Unit] = Counter()
    fractions = zeros = 0
    for (value, unit), n_rows in quantities:
        if unit or abs(value) > 1:
            units[unit] += round(n_rows)
        elif value:
            fractions += round(n_rows)
        else:
            zeros += round(n_rows)
    if PERCENT in units:
        units[PERCENT] += fractions + zeros  # as a workbook holds percentages
    else:  # zero is in any unit that several rows have
        is_unit_usual = Unit() not in units and max(units.values(), default=0) >= MIN_ROWS_IN_GIT
        units[Unit()] += fractions + zeros * (not is_unit_usual)
    # A sum of money is often written without its sign, so the bare ones do not outvote it.
    if bare := units[Unit()]:
        for unit in [unit for unit in units if unit.currency and not unit.word]:
            units[unit] += bare
    return max(units, key=units.__getitem__, default=Unit())


def unit_test(
    named: Unit, quantities: Sequence[tuple[Quantity, float]], may_be_percent: bool = True
) -> Callable[[Quantity], bool]:
    """Return a test of whether a quantity, among these, is in the unit that the schema names.

    Where it names none, a currency or a percent sign is still accepted: a workbook holds those
    only as a cell's format, so the schema may never have seen them.
    """
    usual = usual_unit(quantities)
    expected = named or (usual if usual.word in ("", "%" * may_be_percent) else Unit())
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
