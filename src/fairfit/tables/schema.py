"""The data model of schema.yaml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Field, model_validator

from fairfit.config.documents import Section, checked, require_sound_yaml
from fairfit.config.params import DateOrder, DecimalMark
from fairfit.errors import UserError
from fairfit.files import load_text
from fairfit.tables.dates import is_date
from fairfit.tables.numbers import Unit, is_number

FORMAT = 2
_UNIT_FACTOR = 5  # square feet to square metres is 11; ordinary drift is far less
_PARSING = ["kind", "format", "unit", "percent", "utc", "earliest_year", "missing", "order"]

Kind = Literal["number", "boolean", "date", "category", "text"]


class Seen(Section):
    """What the data looked like when the schema was drafted."""

    blank: float = 0
    range: tuple[str, str] | None = None
    sizes: tuple[float, float, float] | None = None  # small, typical and large, ignoring zeros
    levels: list[str] = []

    def has_another_unit(self, typical_now: float) -> bool:
        """Return whether this median magnitude is far enough off to suggest a new unit."""
        if self.sizes is None:
            return False
        small, typical, large = self.sizes
        return (
            not min(small, typical / _UNIT_FACTOR)
            <= typical_now
            <= max(large, typical * _UNIT_FACTOR)
        )


class Column(Section):
    """A column's kind, how to parse it, and the rules that its values must meet."""

    kind: Kind
    format: DateOrder | DecimalMark | Literal["year-first", "time"] | None = None
    unit: str | None = None
    percent: Literal["fraction", "points"] = "fraction"  # 35% is 0.35, or 35
    utc: bool = False  # times with a zone are converted; otherwise they are read off the clock
    earliest_year: int | None = None  # that two digits can stand for
    missing: list[str] = []
    unparsed: Literal["reject", "blank"] = "reject"
    order: list[str] = []
    min: str | None = None
    max: str | None = None
    allowed: list[str] = []
    required: bool = False
    unique: bool = False
    seen: Seen = Field(default_factory=Seen)

    @property
    def parsing(self) -> dict[str, Any]:
        """The settings that say what a cell means."""
        return {name: getattr(self, name) for name in _PARSING}

    @property
    def has_rules(self) -> bool:
        return bool(self.min or self.max or self.allowed or self.required or self.unique)

    @model_validator(mode="after")
    def _settings_suit_the_kind(self) -> Self:
        fits = {"number": is_number, "date": is_date}.get(self.kind, lambda _: False)
        for bound in filter(None, [self.min, self.max]):
            if not fits(bound):
                raise ValueError(f"{bound!r} cannot be the min or max of a {self.kind} column.")
        if self.unit and not Unit.parse(self.unit):
            raise ValueError(f"{self.unit!r} cannot be a unit. Write it as it stands in the cells.")
        if self.order and self.kind != "category":
            raise ValueError("only a category can have an order.")
        return self


class Schema(Section):
    format: int = FORMAT
    columns: dict[str, Column]


def parse_schema(text: str, source: str = "schema.yaml") -> Schema:
    """Return the schema in this YAML text. `source` names it in errors."""
    require_sound_yaml(text, source)
    # BaseLoader keeps every value as text, so that the labels NO and 020 stay as written.
    given: Any = yaml.load(text, Loader=yaml.BaseLoader)
    version = given.get("format", "") if isinstance(given, dict) else ""
    if str(version).isdecimal() and int(version) > FORMAT:
        raise UserError(f"{source} has format {version}, and this fairfit reads {FORMAT}. Upgrade.")
    schema = checked(Schema, given, source)
    return _migrated(schema) if schema.format < FORMAT else schema


def _migrated(schema: Schema) -> Schema:
    """Return a schema of format 1 with the settings that read its table as they always did."""
    settings: dict[str, dict[str, object]] = {
        "number": {"percent": "points"},
        "date": {"utc": True},
    }
    columns = {
        name: column.model_copy(update=settings.get(column.kind))
        for name, column in schema.columns.items()
    }
    return Schema(columns=columns)


def load_schema(path: str | Path = "schema.yaml") -> Schema:
    return parse_schema(load_text(path), str(path))


def rescaled(old: Mapping[str, Column], new: Mapping[str, Column]) -> list[str]:
    """Return the names of the columns whose unit seems to have changed."""
    return [
        name
        for name, column in new.items()
        if name in old
        and column.seen.sizes
        and old[name].seen.has_another_unit(column.seen.sizes[1])
    ]
