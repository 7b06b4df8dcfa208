"""Data versions, remotes, experiments and the workflow, with real git and DVC."""

import json
import re
import shutil
import sqlite3
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, Project, background, free_port, houses, run, walk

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


def test_the_walk_through_the_life_of_a_model(here):
    said = walk("docs/monitoring.md")
    assert re.search("Verdict: decayed.*new since first.*better.*Verdict: decayed", said, re.DOTALL)


@pytest.mark.parametrize("has_id", [False, True])
def test_a_change_of_columns_keeps_the_split_and_stays_comparable(here, has_id):
    table = houses(800) if has_id else houses(800).drop(columns="house_id")
    table.to_csv("houses.csv", index=False)
    run("fairfit", "init", "houses.csv", "--target", "price")
    made = Project(here).set(train={"model": "linear"})
    run("dvc", "repro")
    made.commit()
    prices = sorted(made.table("test")["price"])
    renamed = table.rename(columns={table.columns[0]: "first", "rooms": "z"}).iloc[::-1]
    for changed, verdict in ((renamed, "within noise"), (renamed.drop(columns="town"), "worse")):
        changed.to_csv(RAW, index=False)
        assert "redraft" in run("dvc", "repro", check=False).stderr
        run("fairfit", "redraft")
        run("dvc", "repro")
        assert sorted(made.table("test")["price"]) == prices
        found = compared()
        assert found["verdict"] == verdict
        assert found["rows"] > 0.9 * len(prices)
        made.commit()


def test_a_linked_cache_keeps_the_trust_in_the_projects_estimator(repository):
    run("dvc", "config", "cache.type", "symlink")
    repository.set(train={"model": "sklearn.linear_model.HuberRegressor"})
    run("dvc", "repro")
    assert Path("models/final.fairfit").is_symlink()
    assert "Predicted 600" in run("fairfit", "predict", "houses.csv", "--output", "o.csv").stdout
