"""A text file as lines."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import chardet

from fairfit import limits
from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.tables.notes import MAX_EXAMPLES, Decoded, Note

_UTF_8 = ["utf-8", "utf-8-sig"]
_CODE_PAGES = [f"cp{number}" for number in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 932, 949)]
ENCODINGS = [*_UTF_8, "utf-16", "utf-16-le", "utf-16-be", *_CODE_PAGES, "gb18030"]
_NON_ASCII_WORD = re.compile(r"[A-Za-z]{0,20}+[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f]){0,20}")
_SEARCHED_WORDS = 100  # for different ones to show
_SNIFFED_BYTES = 32_000_000


def open_text(path: Path, name: str, reading: Reading, notes: list[Note]) -> IO[str]:
    """Open the file in the given encoding, or else in the detected one, which is noted."""
    with path.open("rb") as stream:
        data = stream.read(_SNIFFED_BYTES)
    encoding = reading.encoding or chardet.detect(
        data, max_bytes=_SNIFFED_BYTES, include_encodings=ENCODINGS
    ).get("encoding")
    encoding = codecs.lookup(encoding or "utf-8").name
    is_guess = not reading.encoding and encoding not in _UTF_8
    if is_guess and (words := _non_ascii_words(data.decode(encoding, "ignore"))):
        notes.append(Decoded(name, encoding, words))
    return path.open(encoding=encoding, newline="")


def _non_ascii_words(text: str) -> list[str]:
    """Return a few of the words by which a person can tell whether the encoding is right."""
    lines = (line for line in text.splitlines() if not line.isascii())
    words = (match[0] for line in lines for match in _NON_ASCII_WORD.finditer(line))
    return list(dict.fromkeys(islice(words, _SEARCHED_WORDS)))[:MAX_EXAMPLES]


def read_lines(text: IO[str], name: str) -> Iterator[str]:
    """Yield the lines, refusing an overlong one before it fills the memory."""
    most = limits.LINE_CHARACTERS
    for number, line in enumerate(iter(partial(text.readline, most + 1), ""), 1):
        if len(line) > most:
            raise UserError(f"{name}, line {number}: it is past the limit of {most:,} characters.")
        yield line.removeprefix("\ufeff")  # files that were joined each bring their own
