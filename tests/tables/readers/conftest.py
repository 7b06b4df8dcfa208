import pytest

from fairfit.config.params import Reading
from fairfit.tables.ingestion import read_cells


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return save


@pytest.fixture
def rows(saved):
    """Read a file's content as its header and its rows of cells."""

    def read(content, notes=None, **settings):
        frame = read_cells(
            saved(content), Reading(**settings), [] if notes is None else notes
        ).frame
        return [list(frame), *frame.to_numpy().tolist()]

    return read
