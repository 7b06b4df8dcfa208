"""Between the objects in use and the layouts in which they are stored."""

from collections.abc import Callable
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

_LAYOUTS: dict[type, type[Stored]] = {}
_TAG = "type"  # the key that tells the layouts of a union apart


class Stored(BaseModel):
    """The JSON object that stands for an instance of the class `of`.

    Only the fields listed here are stored. Each is named as the attribute that it holds; if that
    is renamed, give the field its old name as an `alias`, and the format stays as it is.
    """

    model_config = ConfigDict(defer_build=True, extra="forbid", serialize_by_alias=True)
    of: ClassVar[type]

    def __init_subclass__(cls, of: type | None = None) -> None:
        if of:
            cls.of, _LAYOUTS[of] = of, cls

    @classmethod
    def attributes(cls) -> list[str]:
        return [name for name in cls.model_fields if name != _TAG]


def store(value: Any) -> Any:
    """Return the value with each object in it replaced by its layout."""
    if layout := _LAYOUTS.get(type(value)):
        fields = {name: store(getattr(value, name)) for name in layout.attributes()}
        return layout.model_construct(**fields)
    return _each(value, store)


def restore(value: Any) -> Any:
    """Return the value with each layout in it replaced by its object."""
    if isinstance(value, Stored):
        return value.of(**{name: restore(getattr(value, name)) for name in value.attributes()})
    return _each(value, restore)


def _each(value: Any, convert: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: convert(item) for key, item in value.items()}
    return [convert(item) for item in value] if isinstance(value, list) else value
