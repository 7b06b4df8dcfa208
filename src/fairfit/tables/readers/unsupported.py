"""Naming the formats that are not read, so that they are not mistaken for text."""

import re
import zipfile
from pathlib import Path

from fairfit.errors import UserError

_SAVE = "Save the table as CSV or Parquet."
_UNPACK = "Unpack it first."
_SIGNATURES = [
    (rb"%PDF-", "a PDF document", _SAVE),
    (rb"\{\\rtf", "an RTF document", _SAVE),
    (rb"SQLite format 3\x00", "a SQLite database", "Export a table with dvc import-db."),
    (rb".{8}DUCK.\x00", "a DuckDB database", _SAVE),
    (rb"\x00\x01\x00\x00Standard (Jet|ACE)", "an Access database", _SAVE),
    (rb"RD[ABX][23]\n", "an R workspace (.RData)", _SAVE),
    (rb"X\n\x00\x00\x00[\x02\x03]", "an R object (.rds)", _SAVE),
    (rb"\x80[\x02-\x05]", "a Python pickle", _SAVE),
    (rb"ARROW1\x00|FEA1\x00|\xff{4}..\x00\x00", "a Feather or Arrow file", _SAVE),
    (rb"ORC[\x00-\x08\x11]", "an ORC file", _SAVE),
    (rb"Obj\x01", "an Avro file", _SAVE),
    (rb"\x89HDF\r\n", "an HDF5 file", _SAVE),
    (rb"CDF[\x01\x02\x05]", "a NetCDF file", _SAVE),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _SAVE),
    (rb"\x93NUMPY", "a NumPy array", _SAVE),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP", "an image", _SAVE),
    (rb"BM....\x00{4}", "an image", _SAVE),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a rar archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a zstd file", _UNPACK),
    (rb"\x04\x22\x4d\x18", "an lz4 file", _UNPACK),
    (rb".{257}ustar(\x00|  \x00)", "a tar archive", _UNPACK),
    (rb"\x1f\x8b|\xfd7zXZ\x00|BZh\d1AY&SY", "a compressed file inside another", _UNPACK),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file with git lfs pull."),
]
_MARKUP = [
    (r"(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|table)[\s>]", "an HTML page"),
    (r"<\?xml|<!doctype|<!--|<[\w:]+\s+xmlns|<[\w:]+>\s*<\w", "an XML document"),
]
_ZIPPED = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a PowerPoint file"}


def refuse_binary(start: bytes, name: str) -> None:
    for pattern, kind, advice in _SIGNATURES:
        if re.match(pattern, start, re.DOTALL):
            raise _refusal(name, kind, advice)


def refuse_markup(opening: str, name: str) -> None:
    for pattern, kind in _MARKUP:
        if re.match(pattern, opening, re.IGNORECASE):
            raise _refusal(name, kind, _SAVE)


def refuse_document(path: Path, name: str) -> None:
    """Refuse the office files that are zipped as a workbook is."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for member in _ZIPPED.keys() & archive.namelist():
                raise _refusal(name, _ZIPPED[member], _SAVE)


def _refusal(name: str, kind: str, advice: str) -> UserError:
    return UserError(f"Cannot read {name}: it is {kind}. {advice}")
