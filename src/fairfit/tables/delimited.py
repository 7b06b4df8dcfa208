"""CSV and its relatives as records of text cells."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.util import find_spec, module_from_spec
from itertools import chain
from types import ModuleType
from typing import IO

from fairfit import limits
from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.tables.cells import Record
from fairfit.tables.text_files import lines_of

SEPARATORS = ["\t", ";", "|", ","]  # where two fit equally, commas are the likelier to be in cells
_HEAD_CHARACTERS = 2_000_000


def _load_private_csv() -> ModuleType:
    """Return a new instance of the C module behind `csv`, with fairfit's limit on a cell.

    Each instance has its own `field_size_limit`, so the caller's is never touched, in any thread.
    """
    spec = find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.CELL_CHARACTERS)
    return module


_csv = _load_private_csv()


def delimited(text: IO[str], name: str, reading: Reading) -> tuple[str, Iterator[Record]]:
    """The separator, and the records that it divides the text into."""
    lines = lines_of(text, name)
    head, characters = list[str](), 0
    while len(head) < 500 and characters < _HEAD_CHARACTERS and (line := next(lines, "")):
        head.append(line)
        characters += len(line)
    if any("\0" in line for line in head):
        raise UserError(f"{name} is not a table in a known format. If it is text, set `encoding`.")
    given = "\t" if reading.separator in ("tab", "\\t") else reading.separator
    separator = given or _likeliest_separator(head)
    return separator, _records(chain(head, lines), separator, name)


def _likeliest_separator(lines: list[str]) -> str:
    def evenness(separator: str) -> float:
        try:
            rows = list(_csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except _csv.Error:
            return 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / max(sum(map(bool, rows)), 1)

    best = max(SEPARATORS, key=evenness)
    return best if evenness(best) > 0.2 else ","


def _records(lines: Iterable[str], separator: str, name: str) -> Iterator[Record]:
    reader = _csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, width = 1, 0
    try:
        for cells in reader:
            if len(cells) > limits.COLUMNS:
                limits.refuse_past(limits.COLUMNS, len(cells), f"{name}, line {line}: columns")
            if reader.line_num == line:
                width = len(cells)
            elif _swallowed_rows(cells, separator, width):
                raise _csv.Error("a quote opens here and runs on over the next rows")
            yield Record(line, cells)
            line = reader.line_num + 1
    except _csv.Error as error:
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
