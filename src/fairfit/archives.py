"""Zip archives in memory, as a model file and the estimators inside it are."""

import io
import zipfile
from collections.abc import Mapping

from fairfit import limits


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """Return an archive with no dates in it, so that the same contents give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return stream.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        limits.refuse_expansion(len(data), size, "The model")
        return {name: archive.read(name) for name in archive.namelist()}
