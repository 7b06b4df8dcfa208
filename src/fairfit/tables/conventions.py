"""Each file's decimal mark and date order: what it proves, or else what the schema says."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairfit.arrays import Array
from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.tables.cells import Cells, Dialect
from fairfit.tables.kinds import guess_column
from fairfit.tables.schema import Column, Kind

_FIRST_ROWS = 2000  # of each file. The rest are searched only where these prove nothing.
_STRAY_SHARE = 0.05  # so few cells against so many may be mistakes, and not a convention
_MAX_STRAYS = 2
# So few values in so many cells may be labels, such as the version 1.1 or the options 1,3.
_MAX_LABELS = 4
_MIN_LABEL_CELLS = 10


@dataclass(frozen=True)
class _Question:
    setting: str
    kind: Kind
    relevant: str  # each of these is a regular expression over a cell
    proofs: dict[str, str]
    ambiguous: str
    beyond_doubt: str  # no slip of the finger makes such a cell
    default: str | None
    usual_in: dict[Dialect | None, str]
    unlike_default: str  # an ambiguous cell that people who use the default seldom write
    doubt: str


def _mark_proof(decimal: str, thousands: str) -> str:
    fraction = rf"^(\D*\d[\d{thousands}'\s]*|[-+(]?)[{decimal}]\d+($|[^\d.,]|[.,](\D|$))"
    return rf"{fraction}|^\D*[1-9]\d{{0,2}}([{thousands}]\d{{2,3}})+[{thousands}]\d{{3}}($|\D)"


def _date(first: str, second: str) -> str:
    return rf"^\D*({first})[-/.]({second})[-/.]\d\d"


_MONTH, _NO_MONTH = "0?[1-9]|1[0-2]", r"1[3-9]|2\d|3[01]"
_DECIMAL = _Question(
    "decimal",
    "number",
    relevant="[.,]",
    proofs={"point": _mark_proof(".", ","), "comma": _mark_proof(",", ".")},
    ambiguous=r"^\D*[1-9]\d{0,2}[.,]\d{3}($|[^\d.,eE]|[eE][a-zA-Z])",
    beyond_doubt=r"[.,]\d+[.,]\d",
    default="point",
    usual_in={"semicolons": "comma"},
    unlike_default=r"\.\d{3}\s*(€|EUR|kr|zł|TL|₺|Ft|Kč|lei|₫)|(€|EUR|R\$|Rp|₺)\s*\d+\.\d{3}",
    doubt="the mark in {} may be for decimals or for thousands",
)
_DATES = _Question(
    "dates",
    "date",
    relevant=_date(r"\d\d?", r"\d\d?"),
    proofs={"day-first": _date(_NO_MONTH, _MONTH), "month-first": _date(_MONTH, _NO_MONTH)},
    ambiguous="|".join(
        _date(f"0?{month}", "|".join(f"0?{day}" for day in range(1, 13) if day != month))
        for month in range(1, 13)
    ),
    beyond_doubt="^$",
    default=None,
    usual_in={},
    unlike_default="^$",
    doubt="dates such as {} may have the day or the month first",
)


class _Votes:
    """What the cells of one column in one file show."""

    def __init__(self) -> None:
        self.proofs: dict[str, int] = defaultdict(int)
        self.n_ambiguous, self.example, self.beyond_doubt = 0, "", False
        self.proving_values: set[str] = set()
        self.n_cells, self.is_read, self.doubts_default = 0, False, False

    @property
    def proven(self) -> list[str]:
        """The conventions that more than a few stray cells show, the commonest first."""
        least = _STRAY_SHARE * sum(self.proofs.values())
        found = [name for name, n_cells in self.proofs.items() if n_cells > least]
        return sorted(found, key=lambda name: -self.proofs[name])

    @property
    def is_firm(self) -> bool:
        n_proofs = sum(self.proofs.values())
        outnumbered = n_proofs <= min(_MAX_STRAYS, _STRAY_SHARE * self.n_ambiguous)
        return self.beyond_doubt or not outnumbered

    @property
    def speaks_for_others(self) -> bool:
        """Whether it is no stray cell, nor a few labels, nor a column that nobody reads."""
        n_proofs = sum(self.proofs.values())
        is_whole_column = self.is_read and self.n_cells / 2 <= n_proofs < _MIN_LABEL_CELLS
        is_varied = len(self.proving_values) > _MAX_LABELS
        return self.beyond_doubt or (self.is_firm and (is_varied or is_whole_column))


class Conventions:
    """Decides each file's conventions once, as the batches of one source come."""

    def __init__(self, reading: Reading) -> None:
        self._answers = [
            _Answers(each, getattr(reading, each.setting)) for each in (_DECIMAL, _DATES)
        ]

    def formats(self, cells: Cells, columns: Mapping[str, Column]) -> dict[str, dict[str, str]]:
        """Return, by column and by file, the format of the text that needs one."""
        return {
            name: by_file
            for answers in self._answers
            for name, by_file in answers.decide(cells, columns).items()
        }

    def recorded(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        """Return the columns with the formats that a schema should replay."""
        formats = {n: f for each in self._answers for n, f in each.to_record(columns).items()}
        return {
            name: column.model_copy(update={"format": formats[name]}) if name in formats else column
            for name, column in columns.items()
        }


class _Answers:
    def __init__(self, question: _Question, setting: str | None) -> None:
        self._question, self._setting = question, setting
        self._votes: dict[str, dict[str, _Votes]] = defaultdict(lambda: defaultdict(_Votes))
        self._decided: dict[str, dict[str, str]] = defaultdict(dict)  # by column, then by file

    def decide(self, cells: Cells, columns: Mapping[str, Column]) -> dict[str, dict[str, str]]:
        own = self._asked_of(columns)
        texts = [n for n, dtype in cells.frame.dtypes.items() if isinstance(dtype, pd.StringDtype)]
        relied_on = {(f, n) for f, by in self._votes.items() for n in by if by[n].n_ambiguous}
        self._count(cells, [name for name in texts if name in own])
        for by_name in self._votes.values():
            for name in by_name.keys() & own.keys():
                by_name[name].is_read = True
        if any(not each.is_firm for by_name in self._votes.values() for each in by_name.values()):
            # Columns that the caller does not read can prove the file's convention too.
            others = [n for n in texts if n not in columns]
            kinds = {name: guess_column(cells.frame[name]).kind for name in others}
            self._count(cells, [name for name in others if kinds[name] == self._question.kind])
        usual = _only(each.format for each in own.values() if each.format in self._question.proofs)
        for file, by_name in self._votes.items():
            for name in (name for name in by_name if name in own):
                schema = own[name].format if own[name].format in self._question.proofs else usual
                answer = self._answer(file, name, schema, cells)
                if (file, name) in relied_on and answer != self._decided[name].get(file):
                    raise self._refusal(file, name)  # the earlier rows were read the other way
                if answer:
                    self._decided[name][file] = answer
        return self._decided

    def _asked_of(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        kind = self._question.kind
        return {n: c for n, c in columns.items() if c.kind == kind and c.format != "year-first"}

    def to_record(self, columns: Mapping[str, Column]) -> dict[str, str | None]:
        own = self._asked_of(columns)
        by_column = {
            name: set(by_file.values()) for name, by_file in self._decided.items() if by_file
        }
        if any(len(each) > 1 for each in by_column.values()):
            return dict.fromkeys(own)  # the files differ, so none may lend its way to another
        usual = _only(each for found in by_column.values() for each in found)
        formats = {name: _only(by_column.get(name, ())) or usual for name in own}
        return {name: each for name, each in formats.items() if each}

    def _answer(self, file: str, name: str, schema: str | None, cells: Cells) -> str | None:
        votes, dialect = self._votes[file][name], cells.dialects.get(file)
        if len(votes.proven) > 1 and self._question.default is None:
            return self._setting or self._refuse(file, name, "its dates come in both orders")
        if votes.proven and votes.is_firm:
            return votes.proven[0]
        alike = [each for each in self._votes if cells.dialects.get(each) == dialect]
        stated = self._setting or self._proven_by([file], cells, firmly=True)
        assumed = schema or self._proven_by(alike, cells, firmly=True)
        doubted = dialect == "semicolons" or (dialect == "typed" and "." in votes.example)
        default = None if doubted or votes.doubts_default else self._question.default
        if votes.proven and not self._setting:
            if (stated or assumed or default or votes.proven[0]) != votes.proven[0]:
                raise self._refusal(file, name)
            return votes.proven[0]
        # What the other columns only hint at counts where it is what one would expect anyway.
        hinted = self._proven_by([file], cells, firmly=False)
        expected = assumed or default or self._question.usual_in.get(dialect, hinted)
        answer = stated or (assumed or default or hinted if hinted in (None, expected) else None)
        return answer or (self._refuse(file, name) if votes.n_ambiguous else assumed or default)

    def _proven_by(self, files: list[str], cells: Cells, firmly: bool) -> str | None:
        """A typed file's numbers all have a point, whoever saved it, so that proves nothing."""
        return _only(
            each.proven[0]
            for file in files
            for each in self._votes[file].values()
            if each.proven and (each.speaks_for_others or not firmly)
            if each.beyond_doubt or (cells.dialects.get(file), each.proven[0]) != ("typed", "point")
        )

    def _refuse(self, file: str, name: str, cause: str = "") -> str:
        raise self._refusal(file, name, cause)

    def _refusal(self, file: str, name: str, cause: str = "") -> UserError:
        question = self._question
        cause = cause or question.doubt.format(self._votes[file][name].example)
        return UserError(
            f"{f'{file}, column' if file else 'Column'} {name!r}: {cause}. Set"
            f" `{question.setting}` (--{question.setting}) to {' or '.join(question.proofs)}."
        )

    def _count(self, cells: Cells, names: list[str]) -> None:
        if not names:
            return
        codes, files = cells.files()
        early = np.ones(len(codes), bool)
        if len(codes) > _FIRST_ROWS:
            early = pd.Series(codes).groupby(codes).cumcount().to_numpy() < _FIRST_ROWS
        for name in names:
            text = pa.array(cells.frame[name].array)
            self._tally(name, text.filter(early), codes[early], files)
            if not early.all():
                firm = [
                    name in (by := self._votes[f]) and by[name].proven and by[name].is_firm
                    for f in files
                ]
                late = ~early & ~np.array([bool(each) for each in firm])[codes]
                self._tally(name, text.filter(late), codes[late], files)

    def _tally(self, name: str, text: pa.Array, codes: Array, files: list[str]) -> None:
        def matching(pattern: str) -> Array:
            return np.asarray(pc.match_substring_regex(text, pattern).fill_null(False))

        question = self._question
        if not (relevant := matching(question.relevant)).any():
            return
        n_cells = np.bincount(
            codes[np.asarray(pc.not_equal(text, "").fill_null(False))], minlength=len(files)
        )
        text, codes = text.filter(relevant), codes[relevant]
        ambiguous, beyond_doubt = matching(question.ambiguous), matching(question.beyond_doubt)
        unlike_default = matching(question.unlike_default)
        proofs = {option: matching(proof) & ~ambiguous for option, proof in question.proofs.items()}
        for code, rows in pd.Series(codes).groupby(codes).indices.items():
            votes = self._votes[files[code]][name]
            votes.n_cells += int(n_cells[code])
            for option, proves in proofs.items():
                votes.proofs[option] += int(proves[rows].sum())
                if len(votes.proving_values) <= _MAX_LABELS:
                    values = text.take(rows[proves[rows]]).unique()
                    votes.proving_values.update(values[: _MAX_LABELS + 1].to_pylist())
                votes.beyond_doubt |= bool((proves[rows] & beyond_doubt[rows]).any())
            if len(unclear := rows[ambiguous[rows]]):
                votes.n_ambiguous += len(unclear)
                votes.doubts_default |= bool(unlike_default[unclear].any())
                votes.example = votes.example or text[unclear[0]].as_py()


def _only(found: Iterable[str | None]) -> str | None:
    distinct = set(found)
    return distinct.pop() if len(distinct) == 1 else None
