"""The columns that a partitioned table keeps in its folder names, as in region=north/."""

from urllib.parse import unquote

from fairfit.tables.cells import Cells, with_columns
from fairfit.tables.labels import tidy

_NULL = "__HIVE_DEFAULT_PARTITION__"


def with_partition_keys(cells: Cells, name: str) -> Cells:
    """Return the cells with a column of text for each key in the file's name that they lack."""
    folders = [folder.partition("=") for folder in name.split("/")[:-1]]
    keys = {tidy(unquote(key)): unquote(value) for key, mark, value in folders if key and mark}
    lacking = {
        key: "" if value == _NULL else value
        for key, value in keys.items()
        if key not in cells.frame
    }
    return cells.with_frame(with_columns(cells.frame, lacking)) if lacking else cells
