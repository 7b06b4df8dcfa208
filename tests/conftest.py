import os
import sys
from pathlib import Path

import pytest
from support import Project, houses, run


@pytest.fixture(autouse=True, scope="session")
def _own_tools_and_no_calls_home():
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["DVC_NO_ANALYTICS"] = "1"
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "Tests", f"GIT_{role}_EMAIL": "tests@localhost"}


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def project(here):
    """Makes a project whose stages run in this process."""
    return lambda table, target, **options: Project.of(here, table, target, **options)


@pytest.fixture(scope="session")
def priced(tmp_path_factory):
    """A finished regression project, not to be changed."""
    folder = tmp_path_factory.mktemp("priced")
    return Project.of(folder, houses(1200), "price").run(train={"model": "boosting"})


@pytest.fixture
def repository(here):
    """A real git and DVC project, with the results of a linear model committed."""
    houses(600).to_csv("houses.csv", index=False)
    run("fairfit", "init", "houses.csv", "--target", "price")
    made = Project(here).set(train={"model": "linear"})
    run("dvc", "repro")
    made.commit()
    return made
