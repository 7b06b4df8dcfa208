"""What a stage script imports: loading and saving here, and a module for each stage.

A stage's function takes and returns values in memory, so that `fairfit.fit` can call it too. It has
a module of its own, so that a stage waits only for the libraries that it uses.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from fairfit.config.params import Params, load_params
from fairfit.files import load_json, load_result, save_json, save_text
from fairfit.project.requirements import require_pinned_version
from fairfit.tables.cells import release_memory
from fairfit.tables.schema import load_schema
from fairfit.tables.writing import save_table
from fairfit.terminal import heartbeat, plain_errors, say

__all__ = [
    "load_json",
    "load_result",
    "load_schema",
    "load_table",
    "save_json",
    "save_table",
    "save_text",
    "say",
    "stage",
]


@contextmanager
def stage() -> Iterator[Params]:
    """Yield the checked params, and turn a mistake of the user's into one message."""
    with plain_errors(), heartbeat():
        params = load_params()
        require_pinned_version(Path(params.code))
        yield params


def load_table(path: str | Path) -> pd.DataFrame:
    table = pd.read_parquet(path)
    release_memory()
    return table
