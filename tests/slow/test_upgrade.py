"""A project that the release 0.1.0 made and ran, with that release's own code."""

import json
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, Project, houses, run

pytestmark = pytest.mark.slow

RELEASE = "1fca8e4"


@pytest.fixture
def old_project(here, tmp_path_factory):
    source = tmp_path_factory.mktemp("release")
    if run("git", "archive", "-o", source / "all.tar", RELEASE, cwd=ROOT, check=False).returncode:
        pytest.skip("this clone lacks the history")
    run("tar", "-xf", "all.tar", cwd=source)
    old = os.environ | {"PYTHONPATH": str(source / "src")}
    houses(600).to_csv("houses.csv", index=False)
    command = "from fairfit.cli import main; main()"
    run(sys.executable, "-c", command, "init", "houses.csv", "--target", "price", env=old)
    Project(here).set(train={"model": "boosting"})  # `auto` has changed since
    run("dvc", "repro", env=old)
    Project(here).commit()
    return Project(here)


def test_it_runs_after_an_upgrade_with_the_same_split_and_scores(old_project):
    test, scores = old_project.table("test"), old_project.metrics("evaluate")
    predictions = old_project.model().predict(test)
    Path("stages/ingest.py").write_text(Path("stages/ingest.py").read_text() + "# mine\n")
    assert "changelog" in run("fairfit", "upgrade").stdout
    assert "Merge ingest.py.new" in run("dvc", "repro", check=False).stderr
    shutil.move("stages/ingest.py.new", "stages/ingest.py")

    assert "Running stage 'train'" in run("dvc", "repro").stdout
    pd.testing.assert_frame_equal(old_project.table("test"), test)
    parts, now = ["test", "train", "baseline"], old_project.metrics("evaluate")
    assert [now[part] for part in parts] == [scores[part] for part in parts]
    pd.testing.assert_frame_equal(old_project.model().predict(test), predictions)

    cached = json.loads(run("fairfit", "compare", "--json").stdout)
    shutil.rmtree(".dvc/cache")
    rebuilt = json.loads(run("fairfit", "compare", "--json").stdout)
    assert cached["verdict"] == rebuilt["verdict"] == "within noise"
    assert (cached["notes"], len(rebuilt["notes"])) == ([], 1)


def test_before_an_upgrade_it_says_what_to_do(old_project):
    refusal = run("dvc", "repro", "--force", "--single-item", "train", check=False)
    assert "fairfit upgrade" in refusal.stderr
