"""Values that a model file keeps beside its JSON, each as an entry of the archive."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from fairfit.arrays import Array
from fairfit.models.booster_files import dump_booster, load_booster
from fairfit.models.skops_files import dump_estimator, load_estimator


@dataclass(frozen=True)
class Entries:
    contents: dict[str, bytes] = field(default_factory=dict)
    trusted: tuple[str, ...] = ()  # classes that the user vouches for


def _writer(suffix: str, dump: Callable[[Any], bytes]) -> PlainSerializer:
    def write(value: Any, info: Any) -> str:
        name = f"{len(info.context.contents)}.{suffix}"
        info.context.contents[name] = dump(value)
        return name

    return PlainSerializer(write)


def _dump_array(array: Array) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array), allow_pickle=False)
    return stream.getvalue()


def _read_array(name: str, info: Any) -> Any:
    return np.load(io.BytesIO(info.context.contents[name]), allow_pickle=False)


def _read_booster(name: str, info: Any) -> Any:
    return load_booster(info.context.contents[name])


def _read_estimator(name: str, info: Any) -> Any:
    return load_estimator(info.context.contents[name], info.context.trusted)


NpyEntry = Annotated[Any, PlainValidator(_read_array), _writer("npy", _dump_array)]
LightGBMEntry = Annotated[Any, PlainValidator(_read_booster), _writer("txt", dump_booster)]
SkopsEntry = Annotated[Any, PlainValidator(_read_estimator), _writer("skops", dump_estimator)]
