"""Keeping the split through a change of columns, after which the rows have other hashes."""

import hashlib
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from fairfit.config.documents import checked
from fairfit.config.params import Params, Split, Train
from fairfit.errors import UserError
from fairfit.formats.model_file import load_predictor
from fairfit.preparation.cleaning import clean_table
from fairfit.preparation.grouping import matching_rows, row_groups
from fairfit.project.locks import Lock
from fairfit.project.revisions import fetch_files
from fairfit.project.tools import dvc_repo
from fairfit.tables.schema import Column
from fairfit.tables.writing import save_table

_TABLE, _MODEL = "data/clean.parquet", "models/model.fairfit"


def carry_split(table: pd.DataFrame, columns: Mapping[str, Column], params: Params) -> str | None:
    """Save the groups of the last run under DVC, if they would change, and return the path."""
    lock = Lock.read()
    if not lock.md5(_MODEL):
        return None
    with tempfile.TemporaryDirectory() as scratch, dvc_repo() as repo:
        if not fetch_files(repo, [_TABLE, _MODEL], Path(scratch)):
            if {*lock.params("clean")["split"].get("key", [])} <= set(table):
                return None
            raise UserError("To keep the split, redraft needs the last run. Run dvc pull first.")
        old = pd.read_parquet(Path(scratch, _TABLE))
        trained = checked(Train, lock.params("train")["train"], "dvc.lock")
        before = load_predictor(Path(scratch, _MODEL), trained.model).plan
    was_read = {name for name in old if name in table or name in (*before.key, *before.blank_key)}
    if was_read == set(table) or before.target != params.task.target:
        return None
    new, cleaned = clean_table(table, columns, params)
    split = checked(Split, lock.params("clean")["split"], "dvc.lock")
    found = matching_rows(old, new, before.target)
    groups = {
        "group": row_groups(new, cleaned.plan, params.split)[found >= 0],
        "earlier": row_groups(old, before, split)[found[found >= 0]],
    }
    # Rows that have become equal must now share a side. They take that of the first.
    moved = pd.DataFrame(groups).drop_duplicates("group").query("group != earlier")
    if moved.empty:
        return None
    path = f"data/split-{hashlib.sha256(moved.to_numpy().tobytes()).hexdigest()[:8]}.parquet"
    save_table(moved.reset_index(drop=True), path)
    with dvc_repo() as repo:
        repo.add(path)
    return path
