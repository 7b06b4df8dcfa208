"""Splitting lines into records with the csv module, under fairfit's limits."""

import csv
import threading
from collections.abc import Iterable, Iterator
from itertools import islice

from fairfit import limits
from fairfit.errors import UserError
from fairfit.tables.cells import Record

_CSV_LIMIT_LOCK = threading.Lock()


class UnreadableRowError(UserError):
    """The csv module gave up, as on a cell past the limit."""


def csv_records(
    lines: Iterable[str], separator: str, name: str, line: int = 1, step: int = 1
) -> Iterator[Record]:
    """Yield the records, numbered from `line`. A larger `step` is faster, but reads ahead."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first = line
    while True:
        records = []
        # The csv module has one limit for the whole process, so the caller's is put back.
        with _CSV_LIMIT_LOCK:
            callers_limit = csv.field_size_limit(limits.CELL_CHARACTERS)
            try:
                for cells in islice(reader, step):
                    if len(cells) > limits.COLUMNS:
                        what = f"{name}, line {line}: columns"
                        limits.refuse_past(limits.COLUMNS, len(cells), what)
                    records.append(Record(line, cells))
                    line = first + reader.line_num
            except csv.Error as error:
                raise UnreadableRowError(f"{name}, line {line}: {error}. Mend that line.") from None
            finally:
                csv.field_size_limit(callers_limit)
        if not records:
            return
        yield from records
