"""Finding the files behind a source: a file, a folder, an archive or a URL."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

from fairfit import limits
from fairfit.errors import UserError
from fairfit.tables.notes import Note, UnversionedUrl

_TIMEOUT_SECONDS = 60
_SIGNATURE_BYTES = 512
_VERSION_HEADERS = ("ETag", "Content-MD5")  # all that DVC takes for the checksum of a URL
_COMPRESSIONS: dict[bytes, Callable[[Path], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.GzipFile,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.BZ2File,
    rb"\xfd7zXZ\x00": lzma.LZMAFile,
}
# Spark and its like write _SUCCESS, _delta_log/ and so on beside the data.
_NOT_DATA = re.compile(
    r"(^|/)(\.|_[^./]*(/|$)|~\$|readme|thumbs\.db|desktop\.ini)|\.(dvc|md)$", re.IGNORECASE
)


def is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def source_files(source: str, notes: list[Note]) -> Iterator[tuple[str, Path]]:
    """Yield the name and local path of each table in a file, folder, archive or URL."""
    path = Path(source)
    if is_url(source):
        with _downloaded(source, notes) as local:
            yield from _unpacked(unquote(Path(urlsplit(source).path).name) or "download", local)
    elif path.is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
        for name in _data_files(names, source):
            yield from _unpacked(name, path / name)
    elif path.exists():
        yield from _unpacked(path.name, path)
    else:
        raise UserError(f"There is no file {source}. Check the path, or fetch it with dvc pull.")


@contextmanager
def _downloaded(url: str, notes: list[Note]) -> Iterator[Path]:
    from urllib.request import urlopen

    with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, _temporary_copy(response) as local:
        # Read in pieces, a response that breaks off raises nothing. `length` is what is still due.
        if response.length:
            size = local.stat().st_size
            raise UserError(
                f"The download of {url} broke off after {size:,} of"
                f" {size + response.length:,} bytes. Try again."
            )
        if not any(map(response.headers.get, _VERSION_HEADERS)):
            notes.append(UnversionedUrl())
        yield local


def _data_files(names: Iterable[str], source: str) -> list[str]:
    found = sorted(name for name in names if not (_NOT_DATA.search(name) or name.endswith("/")))
    if not found:
        raise UserError(f"{source} holds no data file.")
    return found


def first_bytes(path: Path) -> bytes:
    """Return the start of the file, by which its format is recognized."""
    with path.open("rb") as stream:
        return stream.read(_SIGNATURE_BYTES)


def _unpacked(name: str, path: Path) -> Iterator[tuple[str, Path]]:
    start, packed_bytes = first_bytes(path), path.stat().st_size
    if signature := next((each for each in _COMPRESSIONS if re.match(each, start)), None):
        with _COMPRESSIONS[signature](path) as stream:
            size = stream.seek(limits.expansion_limit(packed_bytes) + 1)
            limits.refuse_expansion(packed_bytes, size, name, "Unpack it yourself.")
            stream.seek(0)
            with _temporary_copy(stream) as local:
                yield name, local
    elif start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            limits.refuse_expansion(packed_bytes, size, name, "Save it as CSV.")
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
                yield name, path
                return
            members = _data_files(archive.namelist(), name)
            for member in members:
                with archive.open(member) as packed, _temporary_copy(packed) as local:
                    yield (name if len(members) == 1 else f"{name}/{member}"), local
    else:
        yield name, path


@contextmanager
def _temporary_copy(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield path
