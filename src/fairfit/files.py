"""Reading and atomically writing text and JSON."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from fairfit.errors import UserError

Json = dict[str, Any]  # a document on its way to or from a file; results are dataclasses

_DECIMALS_FROM = 100  # smaller numbers keep six significant digits, and larger ones four decimals

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` if the block succeeds."""
    if not (path := Path(path)).name:
        raise UserError(f"Cannot write {path}: it is a folder.")
    scratch = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def save_bytes(data: bytes, path: str | Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def save_text(text: str, path: str | Path) -> None:
    save_bytes(text.encode(), path)


def load_text(path: str | Path) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UserError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error


def file_md5(path: str | Path) -> str:
    """Return the hash by which DVC knows the file."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def as_json(value: Any) -> str:
    return json.dumps(to_document(value), indent=2, ensure_ascii=False) + "\n"


def save_json(value: Any, path: str | Path) -> None:
    save_text(as_json(value), path)


def load_json(path: str | Path) -> Any:
    return json.loads(load_text(path))


def load_result[T](kind: type[T], path: str | Path) -> T:
    """Return the dataclass that `save_json` wrote to `path`."""
    result: T = _adapter(kind).validate_python(load_json(path))
    return result


def to_document(value: Any) -> Any:
    """Return the value in JSON's types, with NaN as None and floats rounded."""
    if isinstance(value, BaseModel):
        value = value.model_dump(exclude_defaults=True)
    elif is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value)}
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: to_document(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_document(item) for item in value]
    if isinstance(value, float):
        return rounded(value) if math.isfinite(value) else None
    return value


def rounded(value: float) -> float:
    """Return the value without its last digits, which differ between machines."""
    return round(float(value), 4) if abs(value) >= _DECIMALS_FROM else float(f"{value:.6g}")
