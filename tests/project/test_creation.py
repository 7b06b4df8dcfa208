from pathlib import Path

import pytest
from support import contents, customers, houses, run

from fairfit import UserError
from fairfit.config.params import Reading, load_params
from fairfit.project import creation, shipped, upgrading
from fairfit.project.creation import InitOptions
from fairfit.project.requirements import install_line, require_pinned_version


def init(data="my data.csv", target="price", test=None, remote=None, **options):
    return " ".join(creation.init(data, InitOptions(target, **options), Reading(), test, remote))


@pytest.fixture(autouse=True)
def _table(here):
    houses(100).to_csv("my data.csv", index=False)


def test_a_new_repository_is_committed_with_no_rows_in_git():
    assert "Next: dvc repro" in init(target="Price ")
    assert run("git", "status", "--porcelain").stdout == ""
    tracked = run("git", "ls-files").stdout.splitlines()
    assert [name for name in tracked if "my data" in name] == ["data/raw/my data.csv.dvc"]
    assert run("dvc", "config", "--project", "--list").stdout.split() == [
        "core.analytics=false",
        "core.check_update=false",
    ]
    assert "fairfit @ file://" in Path("fairfit-requirements.txt").read_text()


def test_guesses_are_said_and_written():
    customers(300).to_csv("c.csv", index=False)
    assert "proposed from their names and values: sex" in init("c.csv", "outcome")
    params = load_params()
    assert (params.task.type, params.task.positive, params.bias_check.sensitive) == (
        "classification",
        "leaves",
        ["sex"],
    )


def test_a_subfolder_of_a_repository_is_not_committed(here, monkeypatch):
    run("git", "init", "--quiet")
    (here / "model").mkdir()
    (here / "model/.gitignore").write_text("mine")
    monkeypatch.chdir("model")
    init("../my data.csv")
    assert run("git", "rev-list", "--all").stdout == run("git", "ls-files").stdout == ""
    assert Path(".gitignore").read_text().startswith("mine\n")
    assert (
        'working-directory: "model"' in (here / ".github/workflows/fairfit-model.yml").read_text()
    )


def test_collisions_are_all_named_first(here):
    Path("reports").mkdir()
    for name in ("params.yaml", "reports/report.html", "stages"):
        Path(name).write_text("mine")
    before = contents(here)
    with pytest.raises(UserError, match=r"params.yaml, reports/report.html, stages"):
        init()
    assert contents(here) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": "gone.csv"}, "no file gone.csv"),
        ({"target": "prize"}, "Did you mean 'price'"),
        ({"remote": "foo://bar"}, "dvc remote"),
        ({"task": "ranking"}, "task.type"),
        ({"target": "town", "task": "regression"}, "needs numbers"),
    ],
)
def test_bad_input_changes_nothing(here, options, message):
    before = contents(here)
    with pytest.raises(UserError, match=message):
        init(**options)
    assert contents(here) == before


def test_a_late_failure_leaves_nothing_half_made(here, monkeypatch):
    Path(".gitignore").write_text("mine\n")
    before = contents(here)
    monkeypatch.setattr(creation, "_first_commit", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        init()
    assert contents(here) == before


def test_a_test_file_and_a_remote(tmp_path_factory):
    houses(50, seed=1).to_csv("later.csv", index=False)
    remote = str(tmp_path_factory.mktemp("remote"))
    init(test="later.csv", remote=remote)
    assert (load_params().split.method, load_params().split.test_file) == ("given", "later.csv")
    assert remote in Path(".dvc/config").read_text()


def test_the_adult_example_needs_no_file():
    assert "race, gender" in " ".join(creation.init_example("adult", InitOptions(), None))


def test_upgrade_replaces_only_what_the_user_has_not_edited(monkeypatch):
    init()
    Path("stages/train.py").write_text("# mine\n")
    pins = Path("fairfit-requirements.txt")
    pins.write_text(pins.read_text().replace("# fairfit 0", "# fairfit 0.0") + "mine==1\n")
    with pytest.raises(UserError, match="fairfit upgrade"):
        require_pinned_version(pins)

    newer = {path: f"{text}# newer\n" for path, text in shipped.shipped_files().items()}
    monkeypatch.setattr(upgrading, "shipped_files", lambda: newer)
    upgrading.upgrade()
    require_pinned_version(pins)
    assert pins.read_text().endswith("\nmine==1\n")
    assert Path("stages/train.py").read_text() == "# mine\n"
    assert all(
        Path(name).read_text().endswith("# newer\n")
        for name in ("stages/train.py.new", "stages/split.py", "dvc.yaml")
    )


@pytest.mark.parametrize(
    "line", ["fairfit @ git+https://example.org/us/fairfit@v2", "./wheels/fairfit-0.2.0.whl"]
)
def test_upgrade_keeps_an_edited_install_line(line):
    init()
    pins = Path("fairfit-requirements.txt")
    pins.write_text(edited := pins.read_text().replace(install_line(), line))
    for _ in range(2):
        upgrading.upgrade()
    assert pins.read_text() == edited


def test_data_in_git_keeps_its_line_ends():
    init()
    assert "text: unset" in run("git", "check-attr", "text", "data/raw/any.csv").stdout
    assert ".dvcignore" in run("git", "ls-files").stdout


def test_upgrade_offers_no_file_that_has_not_changed():
    init()
    Path("stages/train.py").write_text("# mine\n")
    upgrading.upgrade()
    assert not Path("stages/train.py.new").exists()


def test_json_is_utf_8_whatever_the_console(monkeypatch):
    customers(300).replace("F", "Жён").assign(said="stays").to_csv("t.csv", index=False)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = "fairfit audit t.csv --target outcome --prediction said --json"
    assert "sex=Жён" in run(*command.split(), encoding="utf-8").stdout


def test_a_name_with_a_control_character_is_written_so_that_it_reads_back():
    houses(100).rename(columns={"price": "pr\x81ce"}).to_parquet("odd.parquet")
    init("odd.parquet", "pr\x81ce")
    assert load_params().task.target == "pr\x81ce"
