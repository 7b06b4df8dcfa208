"""fairfit as a user installs it, away from this checkout."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, customers, houses, run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """An environment with its own fairfit, which borrows the libraries of this one."""
    folder = tmp_path_factory.mktemp("installed")
    source = folder / "source"
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).stdout.splitlines():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    if request.param == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=source)
        [place] = (source / "dist").glob("*.whl")
    else:
        for command in (["init"], ["add", "."], ["commit", "--message", "All"]):
            run("git", *command, cwd=source)
        place = f"git+{source.as_uri()}"
    run(sys.executable, "-m", "venv", folder / "env")
    [packages] = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(
        folder / "env/bin/pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--ignore-installed",
        place,
    )
    shutil.rmtree(source / "src")
    return os.environ | {"PATH": f"{folder / 'env/bin'}{os.pathsep}{os.environ['PATH']}"}, str(
        place
    )


@pytest.mark.parametrize(
    ("table", "target", "column"),
    [
        (houses(300), "price", "upper"),
        (customers(300), "outcome", "proba_leaves"),
        (customers(300, tuple("abc")), "outcome", "proba_c"),
    ],
    ids=["regression", "binary", "multiclass"],
)
def test_init_repro_predict(here, installed, table, target, column):
    environment, place = installed
    table.to_csv("my.csv", index=False)
    table.drop(columns=target).head(20).to_csv("new.csv", index=False)
    commands = (
        f"fairfit init my.csv --target {target} && dvc repro && fairfit predict new.csv --output"
        " out.csv"
    )
    run("bash", "-c", commands, env=environment)
    assert pd.read_csv("out.csv")[column].count() == 20
    assert place in Path("fairfit-requirements.txt").read_text()
