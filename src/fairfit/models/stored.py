"""Fields that a model file keeps beside its JSON, each as an entry of the archive.

The names of the fields of every class that is saved are part of the file format.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from fairfit.arrays import Array


@dataclass(frozen=True)
class Entries:
    contents: dict[str, bytes] = field(default_factory=dict)
    trusted: tuple[str, ...] = ()  # classes that the user vouches for


def as_entry(
    suffix: str, dump: Callable[[Any], bytes], load: Callable[[bytes, Entries], Any]
) -> tuple[PlainValidator, PlainSerializer]:
    def write(value: Any, info: Any) -> str:
        name = f"{len(info.context.contents)}.{suffix}"
        info.context.contents[name] = dump(value)
        return name

    def read(name: str, info: Any) -> Any:
        return load(info.context.contents[name], info.context)

    return PlainValidator(read), PlainSerializer(write)


def _dump_array(array: Array) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array), allow_pickle=False)
    return stream.getvalue()


_read, _write = as_entry(
    "npy", _dump_array, lambda data, _: np.load(io.BytesIO(data), allow_pickle=False)
)
StoredArray = Annotated[Array, _read, _write]
