"""From YAML text to checked settings, with a plain message for each mistake."""

from functools import cache
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from fairfit import limits
from fairfit.errors import UserError, nearest


class Section(BaseModel):
    """A block of settings. A key left out or left empty has its default."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known:
                raise ValueError(f"unknown key {key!r}. {nearest(str(key), known)}")
        return {key: value for key, value in given.items() if value not in (None, "")}


def checked[S: Section](section: type[S], given: Any, source: str) -> S:
    try:
        return section.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "model_type":
            message = f"expected lines of 'key: value', not {fault['input']!r}."
        elif fault["type"] not in ("value_error", "missing"):
            message += f", not {fault['input']!r}."
        raise UserError(": ".join(filter(None, [source, place, message]))) from None


def require_sound_yaml(text: str, source: str) -> None:
    """Refuse broken YAML, and aliases that multiply a small file into a huge one."""

    @cache
    def size(node: yaml.Node | None) -> int:
        if isinstance(node, yaml.MappingNode):
            return 1 + sum(size(key) + size(value) for key, value in node.value)
        return 1 + sum(map(size, node.value)) if isinstance(node, yaml.SequenceNode) else 1

    try:
        values = size(yaml.compose(text, Loader=yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise UserError(f"{source} is not valid YAML: {error}") from None
    except RecursionError:
        raise UserError(f"{source} is nested too deeply, or an alias holds itself.") from None
    limits.refuse_past(limits.YAML_VALUES, values, f"{source}: values with aliases written out")


def updated[S: Section](section: S, **values: Any) -> S:
    return section.model_copy(update=values)


def fill[S: Section](section: S, **guesses: Any) -> S:
    """Return the section with those of the guesses that the user has not overruled."""
    unset = {key: value for key, value in guesses.items() if key not in section.model_fields_set}
    return updated(section, **unset)
