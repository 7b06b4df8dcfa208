"""The workflow's own steps, on the histories that pull requests and pushes have."""

import os
import re
from pathlib import Path

import pytest
import yaml
from support import ROOT, houses, program, run

pytestmark = pytest.mark.slow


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


def head():
    return run("git", "rev-parse", "HEAD").stdout.strip()


def train(project, **settings):
    project.set(train=settings)
    run("dvc", "repro")
    project.commit()
    return head()


def connect(project, commands):
    for command in commands:
        run("dvc", "remote", *command)
    project.commit()


@pytest.fixture
def pushed(repository, tmp_path_factory):
    connect(repository, [["add", "--default", "storage", tmp_path_factory.mktemp("store")]])
    run("dvc", "push")
    return repository


@pytest.fixture
def ci(tmp_path_factory, monkeypatch):
    """Runs the job in a clone that has only what a branch reaches. Gives failures and summary."""

    def run_job(base, event="pull_request", **given):
        checkout, scratch = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("runner")
        run("git", "clone", "--quiet", "--no-local", ".", checkout)
        with monkeypatch.context() as inside:
            inside.chdir(checkout)
            failed = run_steps("pipeline", scratch, BASE=base, GITHUB_EVENT_NAME=event, **given)
        run_job.scratch = scratch
        return failed, (scratch / "STEP_SUMMARY").read_text()

    return run_job


def test_a_forgotten_push_fails(repository, remote, ci):
    connect(repository, remote)
    failed, summary = ci(head())
    assert (failed, "Run dvc push" in summary) == (["Gate"], True)
    run("dvc", "push")
    assert ci(head())[0] == []


@pytest.mark.parametrize(("model", "failed"), [("baseline", ["Gate"]), ("ridge", [])])
def test_without_a_remote_the_committed_metrics_are_compared(repository, ci, model, failed):
    base = head()
    train(repository, model=model)
    found, summary = ci(base)
    assert (found, "committed metrics are compared" in summary) == (failed, True)


@pytest.mark.parametrize("remote", ["s3"], indirect=True)
def test_a_remote_that_refuses_the_keys_is_out_of_reach(repository, remote, ci):
    connect(repository, remote)
    run("dvc", "push")
    failed, summary = ci(head(), AWS_SECRET_ACCESS_KEY="other")
    assert (failed, "committed metrics are compared" in summary) == ([], True)


def test_an_accepted_regression_covers_no_later_one(pushed, ci):
    base = head()
    train(pushed, model="tree")
    failed, summary = ci(base)
    assert (failed, ": worse" in summary) == (["Gate"], True)
    accepted = {"id": re.search('id: "(.*)"', summary)[1], "reason": "A tree can be read."}
    pushed.set(check={"accepted": [accepted]}).commit()
    run("fairfit", "check", "--against", base)
    train(pushed, model="baseline")
    assert "is worse" in run("fairfit", "check", "--against", base, check=False).stdout


def test_a_branch_is_not_blamed_for_the_gains_of_main(pushed, ci):
    train(pushed, model="baseline")
    run("git", "branch", "--move", "main")
    run("git", "branch", "docs")
    base = train(pushed, model="linear")
    run("git", "switch", "docs")
    run("dvc", "checkout")
    Path("NOTES.md").write_text("Nothing that shapes the model.")
    pushed.commit()
    assert "main has moved on" in run("fairfit", "check", "--against", "main").stdout
    assert ci(base)[0] == []


def test_after_a_force_push_the_model_is_not_compared_with_itself(pushed, ci):
    train(pushed, model="baseline")
    run("git", "commit", "--allow-empty", "--message", "Later")
    assert ci("1" * 40, "push")[0] == ["Gate"]


def test_new_data_that_was_not_pushed_fails(pushed, ci):
    base = head()
    houses(700).to_csv("data/raw/houses.csv", index=False)
    train(pushed, model="linear")
    assert ci(base)[0] == ["Gate"]


def test_the_summary_is_kept_in_one_comment(pushed, ci):
    summary, scratch = ci(head())[1], ci.scratch
    assert "within noise" in summary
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
