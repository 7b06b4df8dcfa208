"""The items of the arrays in a JSON document, decoded one by one so that it need not fit memory."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from fairfit import limits
from fairfit.errors import UserError

_CHUNK_CHARACTERS = 1_000_000
_TOKEN = re.compile(r"\S")
_AFTER_VALUE = re.compile(r"\s*[,:\]}]")
_DECODER = json.JSONDecoder()


def array_items(text: IO[str], name: str) -> Iterator[tuple[str, Any]]:
    """Yield the items of a top-level array, or of each array in a top-level object with its key."""
    scanner = _Scanner(text, name)
    if scanner.peek() == "[":
        yield from (("", scanner.value()) for _ in scanner.members("[]"))
    else:
        for _ in scanner.members("{}"):
            key = str(scanner.value())
            scanner.skip(":")
            if scanner.peek() == "[":
                yield from ((key, scanner.value()) for _ in scanner.members("[]"))
            else:
                scanner.value()
    if scanner.peek():
        raise scanner.error("more follows the end of the document")


class _Scanner:
    def __init__(self, text: IO[str], name: str) -> None:
        self._text, self._name = text, name
        self._buffer, self._at, self._line = "", 0, 1

    def peek(self) -> str:
        """Move to the next character that is not a space, and return it; "" at the end."""
        while not (match := _TOKEN.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._read_more():
                return ""
        self._at = match.start()
        return match[0]

    def skip(self, mark: str) -> None:
        if (found := self.peek()) != mark:
            raise self.error(f"{mark!r} is missing" if found else "it ends too soon")
        self._at += 1

    def members(self, brackets: str) -> Iterator[None]:
        """Stop at each member between the brackets, for the caller to read it."""
        opening, closing = brackets[0], brackets[1]
        self.skip(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.skip(",")
        self.skip(closing)

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except (ValueError, RecursionError) as error:
                if not self._read_more():
                    raise self.error(getattr(error, "msg", str(error))) from None
            else:
                # The end of the buffer may have cut a number short.
                if _AFTER_VALUE.match(self._buffer, end) or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        pending = len(self._buffer) - self._at
        if pending > limits.LINE_CHARACTERS:
            raise self.error(f"no value ends within {limits.LINE_CHARACTERS:,} characters")
        if more := self._text.read(max(_CHUNK_CHARACTERS, pending)):
            self._line += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def error(self, cause: str) -> UserError:
        line = self._line + self._buffer.count("\n", 0, self._at)
        return UserError(f"{self._name} is not valid JSON from line {line}: {cause}.")
