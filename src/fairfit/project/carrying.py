"""Keeping the split through a change of columns, after which the rows have other hashes."""

import hashlib
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Params, Split, Train
from fairfit.errors import UserError
from fairfit.formats.model_file import load_predictor
from fairfit.preparation.cleaning import clean_table
from fairfit.preparation.grouping import LINKED, case_hashes, row_groups
from fairfit.preparation.hashing import row_hashes
from fairfit.preparation.matching import Match, match_tables
from fairfit.preparation.plan import Plan
from fairfit.project.locks import Lock
from fairfit.project.revisions import fetch_files
from fairfit.project.tools import dvc_repo
from fairfit.tables.schema import Column
from fairfit.tables.writing import save_table

_TABLE, _MODEL = "data/clean.parquet", "models/model.fairfit"


@dataclass(frozen=True)
class LastRun:
    table: pd.DataFrame
    plan: Plan
    split: Split

    def has_other_hashes(self, table: pd.DataFrame, match: Match) -> bool:
        """Return whether the columns differ, or the keys of known rows have been rewritten."""
        added_by_clean = {LINKED, self.split.time, *(each.name for each in self.plan.derive)}
        if {*self.table}.symmetric_difference(table) - added_by_clean:
            return True
        old, new = (row_hashes(t, {*self.plan.key} & {*table}) for t in (self.table, table))
        return bool((old[match.rows] != new)[match.rows >= 0].any())


def last_run(table: pd.DataFrame) -> LastRun | None:
    """Return the run that dvc.lock names, from the cache if a failed one has removed its files."""
    if not (lock := Lock.read()).md5(_MODEL):
        return None
    split = checked(Split, lock.params("clean")["split"], "dvc.lock")
    with tempfile.TemporaryDirectory() as scratch, dvc_repo() as repo:
        if fetch_files(repo, [_TABLE, _MODEL], Path(scratch)):
            trained = checked(Train, lock.params("train")["train"], "dvc.lock")
            plan = load_predictor(Path(scratch, _MODEL), trained.model).plan
            return LastRun(pd.read_parquet(Path(scratch, _TABLE)), plan, split)
    if set(split.key) <= set(table):
        return None
    raise UserError("To keep the split, redraft needs the last run. Run dvc pull first.")


def carry_split(
    last: LastRun, table: pd.DataFrame, columns: Mapping[str, Column], params: Params
) -> str | None:
    """Save under DVC the groups of the last run that would change, and return the path."""
    new, cleaned = clean_table(table, columns, params)
    found, groups = (
        match_tables(last.table, new, last.plan.target).rows,
        row_groups(new, cleaned.plan, params.split),
    )
    earlier = row_groups(last.table, last.plan, last.split)[found]
    known = pd.DataFrame({"hash": groups, "group": earlier})[found >= 0]
    # A group takes that of its first row. Others that have only now become equal keep their own.
    is_apart = known.groupby("hash")["group"].transform("first") != known["group"]
    cases = known.assign(hash=case_hashes(new, groups, cleaned.plan)[found >= 0])[is_apart]
    if (moved := pd.concat([known.drop_duplicates("hash").query("hash != group"), cases])).empty:
        return None
    path = f"data/split-{hashlib.sha256(moved.to_numpy().tobytes()).hexdigest()[:8]}.parquet"
    save_table(moved.reset_index(drop=True), path)
    with dvc_repo() as repo:
        repo.add(path)
    return path
