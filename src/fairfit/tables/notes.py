"""What reading, validating and redrafting found, as data. `report.reading` puts it in words."""

from dataclasses import dataclass
from typing import Literal

MAX_EXAMPLES = 5  # notes are saved as JSON, so they must not grow with the table


@dataclass(frozen=True)
class TitleLines:
    """Lines of titles above the header, which were skipped."""

    file: str
    total: int
    kind: Literal["title_lines"] = "title_lines"


@dataclass(frozen=True)
class Decoded:
    """A file that is not UTF-8, with some of its words that depend on the encoding."""

    file: str
    encoding: str
    examples: list[str]
    kind: Literal["decoded"] = "decoded"


@dataclass(frozen=True)
class UnversionedUrl:
    """A URL whose server gives DVC nothing by which to notice that its table has changed."""

    kind: Literal["unversioned_url"] = "unversioned_url"


@dataclass(frozen=True)
class NonDataRows:
    """Rows of one file that hold no case, and were left out."""

    file: str
    role: str  # the name of a `Role`, in lower case
    lines: list[int]  # the first few
    total: int
    kind: Literal["non_data_rows"] = "non_data_rows"


@dataclass(frozen=True)
class MixedUnits:
    """A column of numbers in several units, none of them the usual one, which stays a category."""

    column: str
    units: list[str]
    kind: Literal["mixed_units"] = "mixed_units"


@dataclass(frozen=True)
class RowExample:
    """One of the `MalformedRows`."""

    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class MalformedRows:
    """Rows that could not be split into the header's columns, and were dropped."""

    examples: list[RowExample]
    total: int
    kind: Literal["malformed_rows"] = "malformed_rows"


@dataclass(frozen=True)
class CellExample:
    """One of the `UnparsedCells`."""

    file: str
    line: int
    value: str
    reason: str


@dataclass(frozen=True)
class UnparsedCells:
    """Cells of one column that do not parse as its kind, and became missing values."""

    column: str
    examples: list[CellExample]
    total: int
    kind: Literal["unparsed_cells"] = "unparsed_cells"


@dataclass(frozen=True)
class NewLevels:
    """Values of a category that the schema does not list."""

    column: str
    examples: list[str]
    total: int
    kind: Literal["new_levels"] = "new_levels"


@dataclass(frozen=True)
class OutOfRange:
    """Values outside the range in the schema. Bounds are text, since they may be dates."""

    column: str
    rows: int
    seen: tuple[str, str]
    now: tuple[str, str]
    kind: Literal["out_of_range"] = "out_of_range"


@dataclass(frozen=True)
class ExtraColumns:
    """Columns that the schema does not list, which were dropped."""

    columns: list[str]
    kind: Literal["extra_columns"] = "extra_columns"


@dataclass(frozen=True)
class ColumnRemoved:
    """A column that redrafting removed from the schema."""

    column: str
    kind: Literal["column_removed"] = "column_removed"


@dataclass(frozen=True)
class ColumnAdded:
    """A column that redrafting added to the schema."""

    column: str
    column_kind: str
    kind: Literal["column_added"] = "column_added"


@dataclass(frozen=True)
class KindChanged:
    """A column to which redrafting gave another kind."""

    column: str
    old_kind: str
    new_kind: str
    kind: Literal["kind_changed"] = "kind_changed"


@dataclass(frozen=True)
class UnitChanged:
    """A column whose magnitude changed enough to suggest another unit."""

    column: str
    kind: Literal["unit_changed"] = "unit_changed"


type Note = (
    TitleLines
    | Decoded
    | UnversionedUrl
    | NonDataRows
    | MixedUnits
    | MalformedRows
    | UnparsedCells
    | NewLevels
    | OutOfRange
    | ExtraColumns
    | ColumnRemoved
    | ColumnAdded
    | KindChanged
    | UnitChanged
)
