"""The files of Stata, SAS and SPSS as frames of cells. A labelled value is read as its label."""

import re
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path

import pandas as pd

from fairfit import limits
from fairfit.errors import UserError, user_errors
from fairfit.tables.readers.parquet import numbered_cells

_BATCH_ROWS = 20_000
_XPORT_ZERO = 16.0**-65  # what pandas makes of a zero in a transport file
_SIGNATURES = {
    "Stata": rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01\x00",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "SPSS": rb"\$FL[23]",
}


def statistical_format(start: bytes) -> str | None:
    """Return the name of the format whose files start so, or None."""
    return next((kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)


def statistical_frames(
    path: Path, name: str, kind: str, encoding: str | None
) -> Iterator[pd.DataFrame]:
    """Yield the file's cells in batches, with row numbers from 1 as their lines."""
    read = {"Stata": _stata, "SAS": _sas, "SAS transport": _xport, "SPSS": _spss}[kind]
    line = 1
    with closing(read(path, encoding)) as chunks:
        while (chunk := _next_chunk(chunks, f"Cannot read {name} as a {kind} file")) is not None:
            limits.refuse_past(limits.COLUMNS, chunk.shape[1], f"{name}: columns")
            yield numbered_cells(chunk, name, line)
            line += len(chunk)


def _next_chunk(chunks: Iterator[pd.DataFrame], cause: str) -> pd.DataFrame | None:
    # These readers meet a damaged file with errors of any type.
    with user_errors(Exception, cause), warnings.catch_warnings():
        # It says that batches may differ in their categories, which become text anyway.
        warnings.simplefilter("ignore", pd.errors.CategoricalConversionWarning)
        return next(chunks, None)


def _stata(path: Path, _encoding: str | None) -> Generator[pd.DataFrame]:
    with pd.read_stata(path, chunksize=_BATCH_ROWS, compression=None) as reader:
        yield from reader


def _sas(path: Path, encoding: str | None) -> Generator[pd.DataFrame]:
    yield from _sas_chunks(path, "sas7bdat", encoding or "infer")


def _xport(path: Path, encoding: str | None) -> Generator[pd.DataFrame]:
    for chunk in _sas_chunks(path, "xport", encoding or "utf-8"):
        yield chunk.replace(_XPORT_ZERO, 0.0)


def _sas_chunks(path: Path, layout: str, encoding: str) -> Iterator[pd.DataFrame]:
    with path.open("rb") as stream:
        yield from pd.read_sas(stream, format=layout, encoding=encoding, chunksize=_BATCH_ROWS)


def _spss(path: Path, encoding: str | None) -> Generator[pd.DataFrame]:
    try:
        import pyreadstat
    except ImportError:
        raise UserError(
            "Reading an SPSS file needs pyreadstat. Run: pip install 'fairfit[spss]'"
        ) from None
    for chunk, _ in pyreadstat.read_file_in_chunks(
        pyreadstat.read_sav, path, _BATCH_ROWS, apply_value_formats=True, encoding=encoding
    ):
        yield chunk
