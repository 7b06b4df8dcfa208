"""Finding the files behind a source, and turning each into records of text cells."""

import csv
import gzip
import io
import re
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote, urlsplit

import chardet

from fairfit import limits
from fairfit.config.params import Reading
from fairfit.errors import UserError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SEPARATORS = ["\t", ";", "|", ","]  # where two fit equally, commas are the likelier to be in cells
_SNIFFED_BYTES = 32_000_000
_NOT_DATA = re.compile(r"(^|/)(\.|_|~\$|readme|thumbs\.db|desktop\.ini)|\.(dvc|md)$", re.IGNORECASE)

csv.field_size_limit(limits.CELL_CHARACTERS)


class Record(NamedTuple):
    line: int
    cells: list[str]


def is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def files_in(source: str) -> Iterator[tuple[str, Path]]:
    """The name and local path of each table in a file, folder, archive or URL."""
    path = Path(source)
    if is_url(source):
        from urllib.request import urlopen

        with urlopen(source, timeout=60) as response, _on_disk(response) as local:
            yield from _unpacked(unquote(Path(urlsplit(source).path).name) or "download", local)
    elif path.is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
        for name in _data_files(names, source):
            yield from _unpacked(name, path / name)
    elif path.exists():
        yield from _unpacked(path.name, path)
    else:
        raise UserError(f"There is no file {source}. Check the path, or fetch it with dvc pull.")


def _data_files(names: Iterable[str], source: str) -> list[str]:
    found = sorted(name for name in names if not (_NOT_DATA.search(name) or name.endswith("/")))
    if not found:
        raise UserError(f"{source} holds no data file.")
    return found


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(512)


def _unpacked(name: str, path: Path) -> Iterator[tuple[str, Path]]:
    start, limit = first_bytes(path), limits.expansion_limit(path.stat().st_size)
    if start.startswith(b"\x1f\x8b"):
        with gzip.open(path) as stream:
            size = stream.seek(limit + 1)
            limits.refuse_past(limit, size, f"{name}: bytes when unpacked", "Unpack it yourself.")
            stream.seek(0)
            with _on_disk(stream) as local:
                yield name, local
    elif start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            limits.refuse_past(limit, size, f"{name}: bytes when unpacked", "Save it as CSV.")
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
                yield name, path
                return
            members = _data_files(archive.namelist(), name)
            for member in members:
                with archive.open(member) as packed, _on_disk(packed) as local:
                    yield (name if len(members) == 1 else f"{name}/{member}"), local
    else:
        yield name, path


@contextmanager
def _on_disk(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield path


def open_text(path: Path, reading: Reading) -> IO[str]:
    with path.open("rb") as stream:
        data = stream.read(_SNIFFED_BYTES)
    encoding = reading.encoding or chardet.detect(
        data, max_bytes=max(len(data), 1), include_encodings=ENCODINGS
    ).get("encoding")
    return path.open(encoding=encoding or "utf-8", newline="")


def delimited(text: IO[str], name: str, reading: Reading) -> tuple[str, Iterator[Record]]:
    """The separator, and the records that it divides the text into."""
    head = list(islice(text, 500))
    if any("\0" in line for line in head):
        raise UserError(f"{name} is not a table in a known format. If it is text, set `encoding`.")
    given = "\t" if reading.separator in ("tab", "\\t") else reading.separator
    separator = given or _likeliest_separator(head)
    return separator, _records(chain(head, text), separator, name)


def _likeliest_separator(lines: list[str]) -> str:
    def evenness(separator: str) -> float:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / max(sum(map(bool, rows)), 1)

    best = max(SEPARATORS, key=evenness)
    return best if evenness(best) > 0.2 else ","


def _records(lines: Iterable[str], separator: str, name: str) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, width = 1, 0
    try:
        for cells in reader:
            if reader.line_num == line:
                width = len(cells)
            elif _swallowed_rows(cells, separator, width):
                raise csv.Error("a quote opens here and runs on over the next rows")
            yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{name}, line {line}: {error}. Mend that line.") from None


def _swallowed_rows(cells: list[str], separator: str, width: int) -> bool:
    """A stray quote makes one cell of many rows. Real prose does not have a row's shape."""
    for position, cell in enumerate(cells):
        first, *rest = cell.splitlines() or [""]
        if not rest or width < 2 or position + first.count(separator) != width - 1:
            continue
        # The last line is whole only where the quote never closes.
        whole = rest if cell.endswith("\n") else rest[:-1]
        gaps = [line.count(separator) - line.count(", ") * (separator == ",") for line in whole]
        if gaps and sum(gap == width - 1 for gap in gaps) > 0.8 * len(gaps):
            return True
        if not gaps and width > 3 and rest[0].count(separator) + len(cells) - position == width:
            return True
    return False
