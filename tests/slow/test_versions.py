"""Data versions, remotes, experiments and the workflow, with real git and DVC."""

import json
import os
import re
import shutil
import sqlite3
from pathlib import Path

import pandas as pd
import pytest
import yaml
from support import ROOT, Project, background, free_port, houses, program, run, walk

pytestmark = pytest.mark.slow
RAW = "data/raw/houses.csv"


def results():
    return {
        path: path.read_bytes()
        for folder in ("models", "metrics", "reports")
        for path in Path(folder).rglob("*.*")
    }


def compared(*revisions):
    return json.loads(run("fairfit", "compare", *revisions, "--json").stdout)


def clone(monkeypatch, folder):
    run("git", "clone", "--quiet", ".", folder)
    monkeypatch.chdir(folder)


def test_a_forced_rerun_gives_the_same_bytes(repository):
    before = results()
    run("dvc", "repro", "--force")
    assert results() == before
    assert run("git", "status", "--porcelain").stdout == ""


def test_a_late_failure_puts_no_rows_in_git(here):
    houses(100).to_csv("h.csv", index=False)
    run("fairfit", "init", "h.csv", "--target", "price")
    Project(here).set(train={"model": "linear"}, bias_check={"sensitive": ["nobody"]})
    assert "no column 'nobody'" in run("dvc", "repro", check=False).stderr
    assert not re.search(
        r"data/|reports/|models/|h\.csv", run("git", "status", "--porcelain", "-uall").stdout
    )


def test_new_data_is_compared_and_the_old_comes_back(repository):
    before = results()
    pd.concat([houses(600)[20:], houses(300, seed=1)]).to_csv(RAW, index=False)
    run("dvc", "repro")
    repository.commit()
    found = compared("HEAD~1", "HEAD")
    assert (found["changed"]["data"]["rows_added"], found["changed"]["data"]["rows_removed"]) == (
        300,
        20,
    )
    assert found["rows"] == len(repository.table("test"))
    run("git", "checkout", "--quiet", "HEAD~1")
    run("dvc", "checkout")
    assert results() == before


def test_rows_that_the_old_model_trained_on_are_left_out(repository):
    old_test = set(repository.table("test")["house_id"])
    repository.set(split={"seed": 7})
    run("dvc", "repro")
    assert compared()["rows"] == len(old_test & set(repository.table("test")["house_id"]))
    repository.set(task={"target": "area"})
    run("dvc", "repro")
    assert "another target" in run("fairfit", "compare", check=False).stderr


def test_a_changed_unit_is_not_taken_for_a_better_model(repository):
    houses(600).assign(price=lambda t: t["price"] / 1000).to_csv(RAW, index=False)
    assert "'price' seems to have a new unit" in run("fairfit", "redraft").stdout
    run("dvc", "repro")
    assert "The unit of price" in run("fairfit", "compare", check=False).stderr


def test_results_that_are_not_in_the_cache_are_rebuilt(repository, tmp_path_factory, monkeypatch):
    moved = shutil.copytree(".", tmp_path_factory.mktemp("moved") / "mön projet 日本")
    monkeypatch.chdir(moved)
    Project(moved).set(train={"model": "tree"})
    run("dvc", "repro")
    cached = compared()
    shutil.rmtree(".dvc/cache")
    assert compared() == cached


def test_a_commit_with_stale_results_is_rebuilt(repository):
    houses(700).to_csv(RAW, index=False)
    run("dvc", "add", RAW)
    repository.commit()
    assert compared("HEAD~1", "HEAD")["changed"]["data"] is not None


@pytest.fixture(params=["folder", "s3"])
def remote(request, tmp_path_factory, monkeypatch):
    store = tmp_path_factory.mktemp("store")
    if request.param == "folder":
        yield [["add", "--default", "storage", store]]
        return
    (store / "bucket").mkdir()
    keys = {
        "ACCESS_KEY_ID": "dummy",
        "SECRET_ACCESS_KEY": "dummy",
        "DEFAULT_REGION": "us-east-1",
        "EC2_METADATA_DISABLED": "true",
    }
    for name, value in keys.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    port = free_port()
    with background(
        program("rclone"),
        "serve",
        "s3",
        store,
        "--addr",
        f"127.0.0.1:{port}",
        "--auth-key",
        "dummy,dummy",
        port=port,
    ):
        yield [
            ["add", "--default", "storage", "s3://bucket/dvc"],
            ["modify", "storage", "endpointurl", f"http://127.0.0.1:{port}"],
        ]


def test_a_second_clone_pulls_and_reruns_nothing(repository, remote, tmp_path_factory, monkeypatch):
    for command in remote:
        run("dvc", "remote", *command)
    repository.commit()
    run("dvc", "push")
    before = results()
    clone(monkeypatch, tmp_path_factory.mktemp("clone"))
    pulled = run("fairfit", "compare", "HEAD", "HEAD")
    assert "within noise" in pulled.stdout
    assert "rebuilt" not in pulled.stderr
    run("dvc", "pull")
    assert "Running stage" not in run("dvc", "repro").stdout
    assert results() == before


def test_the_walk_through_experiments(here):
    said = walk("docs/experiments.md")
    assert "Verdict: better" in said
    experiments = json.loads(run("dvc", "exp", "show", "--json", "--all-commits").stdout)
    found = [
        each["revs"][0]["data"] for commit in experiments for each in commit["experiments"] or []
    ]
    assert len({each["metrics"]["metrics/train.json"]["data"]["cv"]["rmse"] for each in found}) == 4
    assert "vega" in Path("dvc_plots/index.html").read_text()


def test_the_walk_through_ci(here):
    said = walk("docs/ci.md")
    assert re.search("stale.*worse than main", said, re.DOTALL)


def test_an_experiment_runs_its_own_copy_of_the_code(here):
    run("git", "init", "--quiet")
    for name in run("git", "ls-files", cwd=ROOT).stdout.splitlines():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, name)
    Project(here).commit()
    module = Path("src/fairfit/report/preparation.py")
    module.write_text(module.read_text().replace("rows to train on", "rows in the copy"))
    assert (
        "rows in the copy"
        in run(
            "dvc",
            "exp",
            "run",
            "--temp",
            "-S",
            "train.model=ridge",
            "-S",
            "++train.params.alpha=1e-6",
        ).stdout
    )


def test_a_database_through_dvc_and_a_stage_of_the_users(here):
    with sqlite3.connect("shop.db") as connection:
        houses(200).to_sql("houses", connection, index=False)
    run("git", "init", "--quiet")
    Path(".dvc").mkdir()
    shutil.copy(ROOT / ".dvc/config", ".dvc")
    run("dvc", "config", "db.shop.url", "sqlite:///shop.db")
    run("dvc", "import-db", "--conn", "shop", "--table", "houses", "--out", "houses.csv")
    Path("prepare.py").write_text(
        "import pandas as pd\npd.read_csv('houses.csv').assign(big=lambda t: t.area >"
        " 99).to_csv('prepared.csv', index=False)"
    )
    Path("prepare").mkdir()
    run(
        "dvc",
        "stage",
        "add",
        "-n",
        "prepare",
        "--wdir",
        "..",
        "-d",
        "houses.csv",
        "-d",
        "prepare.py",
        "-o",
        "prepared.csv",
        "python prepare.py",
        cwd="prepare",
    )
    run("dvc", "repro", "prepare/dvc.yaml")
    run("fairfit", "init", "prepared.csv", "--target", "price")
    assert not Path("data/raw").exists()
    Path("prepare.py").write_text(
        Path("prepare.py").read_text().replace("houses.csv')", "houses.csv').head(150)")
    )
    run("dvc", "repro", "clean")
    assert Project(here).metrics("clean") == {"rows": 150, "features": 5}


def test_a_project_in_a_subfolder_with_its_data_at_a_url(here, monkeypatch):
    run("git", "init", "--quiet")
    houses(300).to_csv("houses.csv", index=False)
    port = free_port()
    with background("python", "-m", "http.server", port, "--bind", "127.0.0.1", port=port):
        Path("model").mkdir()
        monkeypatch.chdir("model")
        run("fairfit", "init", f"http://127.0.0.1:{port}/houses.csv", "--target", "price")
        made = Project(Path.cwd()).set(train={"model": "baseline"})
        run("dvc", "repro")
        assert "Running stage" not in run("dvc", "repro").stdout
        made.commit()
        run("dvc", "exp", "run", "--temp", "--name", "line", "-S", "train.model=linear")
        assert compared("HEAD", "line")["verdict"] == "better"


def run_steps(job, scratch, **given):
    """The shell steps of a job, as Actions runs them. Gives the names of those that failed."""
    files = {f"GITHUB_{name}": scratch / name for name in ("ENV", "OUTPUT", "STEP_SUMMARY")}
    for path in files.values():
        path.touch()
    failed = []
    for step in yaml.safe_load(Path(".github/workflows/fairfit.yml").read_text())["jobs"][job][
        "steps"
    ]:
        if "run" in step and step["name"] != "Install":
            carried = dict(
                line.split("=", 1) for line in files["GITHUB_ENV"].read_text().splitlines()
            )
            environment = (
                os.environ
                | files
                | carried
                | {"RUNNER_TEMP": scratch, "GITHUB_WORKFLOW": "fairfit"}
                | given
            )
            if run(
                "bash", "-eo", "pipefail", "-c", step["run"], env=environment, check=False
            ).returncode:
                failed.append(step["name"])
    return failed


@pytest.mark.parametrize("reachable", [True, False])
def test_the_workflows_steps(repository, tmp_path_factory, monkeypatch, reachable):
    bare, scratch = tmp_path_factory.mktemp("bare"), tmp_path_factory.mktemp("runner")
    if reachable:
        run("dvc", "remote", "add", "--default", "storage", tmp_path_factory.mktemp("store"))
        repository.commit()
        run("dvc", "push")
    base = run("git", "rev-parse", "HEAD").stdout.strip()
    run("git", "switch", "--create", "feature")
    repository.set(train={"model": "baseline"})
    run("dvc", "repro")
    repository.commit()
    run("git", "clone", "--quiet", "--bare", ".", bare)
    monkeypatch.chdir(bare)
    clone(monkeypatch, tmp_path_factory.mktemp("checkout"))

    assert run_steps("pipeline", scratch, BASE=base) == (["Gate"] if reachable else [])
    summary = (scratch / "STEP_SUMMARY").read_text()
    assert "test.rmse" in summary
    assert (": worse" if reachable else "committed metrics") in summary

    # A stand-in for gh, which has a comment to list once it has been sent one.
    (scratch / "gh").write_text(
        f'#!/bin/sh\ncd {scratch}\n[ "$2" = --paginate ] && {{ [ ! -f sent ] || echo 7; exit;'
        ' }\necho "$3 $4" >> sent\n'
    )
    (scratch / "gh").chmod(0o755)
    encoded = (scratch / "OUTPUT").read_text().removeprefix("text=")
    for _ in range(2):
        run_steps(
            "comment",
            scratch,
            PATH=f"{scratch}:{os.environ['PATH']}",
            SUMMARY=encoded,
            NUMBER="3",
            GITHUB_REPOSITORY="a/b",
        )
    assert (scratch / "sent").read_text().splitlines() == [
        "POST repos/a/b/issues/3/comments",
        "PATCH repos/a/b/issues/comments/7",
    ]
    assert summary in (scratch / "comment.md").read_text()


def test_the_workflow_passes_actionlint(repository):
    assert (
        run(
            program("actionlint"),
            ".github/workflows/fairfit.yml",
            ROOT / ".github/workflows/fairfit.yml",
        ).stdout
        == ""
    )
