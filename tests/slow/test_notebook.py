import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT

pytestmark = pytest.mark.slow


def test_the_notebook_runs_and_shows_its_report(here):
    notebook = nbformat.read(ROOT / "examples/notebook/tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": here}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [each for each in outputs if each.get("name") == "stderr"] == []
    assert any("<iframe" in each.get("data", {}).get("text/html", "") for each in outputs)
    assert (here / "ames-project/dvc.yaml").exists()
