"""Writing that leaves either the whole file or the earlier one."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fairfit.errors import UserError

Json = dict[str, Any]


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` when the block ends well."""
    path = Path(path)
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


def as_json(value: Any) -> str:
    return json.dumps(_rounded(value), indent=2, ensure_ascii=False) + "\n"


def save_json(value: Any, path: str | Path) -> None:
    save_text(as_json(value), path)


def load_json(path: str | Path) -> Any:
    return json.loads(load_text(path))


def _rounded(value: Any) -> Any:
    """Drop the last bits, which differ between machines, and NaN, which JSON lacks."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return round(value, 4) if abs(value) >= 100 else float(f"{value:.6g}")
    return value
