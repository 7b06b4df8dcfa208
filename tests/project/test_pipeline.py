"""Real git, real DVC and the real command line."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from support import houses, run

pytestmark = pytest.mark.slow


def ran(done):
    return re.findall(r"Running stage '(\w+)'", done.stdout)


def test_from_a_table_to_predictions_and_a_verdict(repository):
    assert ran(run("dvc", "repro")) == []
    assert run("dvc", "status", "--json").stdout.strip() == "{}"
    assert run("git", "status", "--porcelain").stdout == ""
    run("fairfit", "predict", "houses.csv", "--output", "out.parquet")
    pd.testing.assert_frame_equal(
        pd.read_parquet("out.parquet"), repository.model().predict(houses(600))
    )
    for data in ("houses.csv", "data/raw/houses.csv"):
        done = run("fairfit", "predict", "houses.csv", "--output", data, check=False)
        assert "overwrite" in done.stderr

    repository.set(train={"model": "baseline"})
    assert "stale: the params under `train`" in run("fairfit", "check", check=False).stdout
    done = run("dvc", "repro")
    assert sorted(ran(done)) == ["bias_check", "evaluate", "finalize", "report", "train"]
    assert re.search(
        r"Test RMSE: .*95% interval.*baseline.*Bias verdict.*report.html", done.stdout, re.DOTALL
    )
    assert "test.rmse" in run("dvc", "metrics", "diff").stdout

    found = json.loads(run("fairfit", "compare", "--json").stdout)
    assert (found["verdict"], found["changed"]["params"]) == (
        "worse",
        {"train.model": {"old": "linear", "new": "baseline"}},
    )
    assert run("fairfit", "check").returncode == 0
    said = run("fairfit", "check", "--against", "HEAD", check=False).stdout
    assert "worse than HEAD" in said

    repository.set(check={"accepted": [{"id": re.search('id: "(.*)"', said)[1], "reason": "Fast"}]})
    run("fairfit", "check", "--against", "HEAD")
    repository.set(train={"seed": 1})
    predict = ["fairfit", "predict", "houses.csv", "--output", "out.csv"]
    assert "params under `train` changed" in run(*predict).stderr
    run("git", "stash")
    assert "another revision's" in run(*predict, check=False).stderr


def test_the_gate_in_a_fresh_clone(repository, tmp_path_factory, monkeypatch):
    repository.set(train={"model": "baseline"}, bias_check={"sensitive": ["town"]})
    run("dvc", "repro")
    repository.commit()
    repository.folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ".", repository.folder)
    monkeypatch.chdir(repository.folder)

    done = run("fairfit", "check", check=False)
    assert done.returncode == 1
    params = Path("params.yaml").read_text().partition("  accepted:")[0]
    pasted = done.stdout[done.stdout.index("  accepted:") :]
    Path("params.yaml").write_text(params + pasted)
    assert run("fairfit", "check", check=False).returncode == 1
    Path("params.yaml").write_text(params + pasted.replace('""', "It is only a baseline"))
    assert run("fairfit", "check").stdout == "All checks pass.\n"

    repository.set(check={"limits": [{"metric": "test.mae", "max": 5}]})
    assert "above the limit of 5" in run("fairfit", "check", check=False).stdout
    for name in ("stages/train.py", "schema.yaml"):
        Path(name).write_text(Path(name).read_text() + "# edited\n")
        assert f"{name} changed" in run("fairfit", "check", check=False).stdout
    pointer = Path("data/raw/houses.csv.dvc")
    pointer.write_text(re.sub(r"md5: \w+", "md5: " + "a" * 32, pointer.read_text()))
    assert "houses.csv changed" in run("fairfit", "check", check=False).stdout
