"""A text file as lines."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

import chardet

from fairfit import limits
from fairfit.config.params import Reading
from fairfit.errors import UserError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SNIFFED_BYTES = 32_000_000


def open_text(path: Path, reading: Reading) -> IO[str]:
    """Open the file in the given encoding, or else in the detected one."""
    with path.open("rb") as stream:
        data = stream.read(_SNIFFED_BYTES)
    encoding = reading.encoding or chardet.detect(
        data, max_bytes=_SNIFFED_BYTES, include_encodings=ENCODINGS
    ).get("encoding")
    return path.open(encoding=encoding or "utf-8", newline="")


def read_lines(text: IO[str], name: str) -> Iterator[str]:
    """Yield the lines, refusing an overlong one before it fills the memory."""
    most = limits.LINE_CHARACTERS
    for number, line in enumerate(iter(partial(text.readline, most + 1), ""), 1):
        if len(line) > most:
            raise UserError(f"{name}, line {number}: it is past the limit of {most:,} characters.")
        yield line
