"""Sizes well above real use. Past one, fairfit refuses at once."""

from fairfit.errors import UserError

COLUMNS = 10_000
CLASSES = 1_000
CELL_CHARACTERS = 1_000_000
LINE_CHARACTERS = 20_000_000
EXPANSION = 200  # times the size of a compressed file, beyond EXPANSION_FREE_BYTES
EXPANSION_FREE_BYTES = 100_000_000
SHEET_CELLS = 50_000_000
YAML_VALUES = 1_000_000
CANDIDATES = 1_000
EXPRESSION_CHARACTERS = 2_000
GROUPS = 1_000
PERIODS = 400
REQUEST_BYTES = 10_000_000

MIN_ROWS_IN_GIT = 5  # behind anything that is written to a file that git keeps


def refuse_past(limit: int, found: int, what: str, advice: str = "") -> None:
    if found > limit:
        raise UserError(f"{what}: {found:,} is past the limit of {limit:,}. {advice}".strip())


def expansion_limit(packed_bytes: int) -> int:
    return EXPANSION_FREE_BYTES + EXPANSION * packed_bytes


def refuse_expansion(packed_bytes: int, found: int, name: str, advice: str = "") -> None:
    refuse_past(expansion_limit(packed_bytes), found, f"{name}: bytes when unpacked", advice)
