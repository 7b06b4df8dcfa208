"""A disk that really fills: a small file system in a mount namespace of its own."""

import shutil
from pathlib import Path

import pytest
from support import Project, houses, program, project_files, run

pytestmark = pytest.mark.slow

SCRIPT = """
mount -t tmpfs -o size=8m tmpfs disk || exit
cp -a start/. disk && cd disk
head -c {room} /dev/zero > room; cat /dev/zero > filler 2> /dev/null; rm room
{command} > ../said 2>&1; echo $? > ../status
rm filler; cp -a . ../full
{command} >> ../again 2>&1; cp -a . ../freed
"""


@pytest.fixture
def on_a_full_disk(here):
    """Runs a command with `room` bytes free, then again with plenty, each on the folder `start`.

    Gives the first run's status and output, and the files after each run.
    """
    if run(program("unshare"), "-rm", "true", check=False).returncode:
        pytest.skip("mount namespaces are not allowed here")
    for name in ("start", "disk"):
        Path(name).mkdir()
    houses(600).to_csv("start/houses.csv", index=False)

    def attempt(command, room):
        for name in ("full", "freed"):
            shutil.rmtree(name, ignore_errors=True)
        run("unshare", "-rm", "sh", "-c", SCRIPT.format(command=command, room=room))
        status, said = int(Path("status").read_text()), Path("said").read_text()
        assert "Traceback" not in said
        return status, said, project_files("full"), project_files("freed")

    return attempt


def set_up():
    run("fairfit", "init", "houses.csv", "--target", "price", cwd="start")
    Project(Path("start")).set(train={"model": "linear"})


def test_the_pipeline(on_a_full_disk):
    set_up()
    own = project_files("start")
    _, _, clean, _ = on_a_full_disk("dvc repro", 5_000_000)
    for room in range(0, 640_000, 80_000):
        status, said, full, freed = on_a_full_disk("dvc repro", room)
        assert status != 0
        assert "No space left" in said or "disk is full" in said
        assert own.items() <= full.items()
        assert freed == clean


def test_predict_keeps_the_earlier_output(on_a_full_disk):
    set_up()
    run("dvc", "repro", cwd="start")
    Path("start/out.csv").write_text("earlier")
    status, said, full, freed = on_a_full_disk("fairfit predict houses.csv --output out.csv", 8192)
    assert (status, said) == (1, "Error: Cannot write out.csv: No space left on device.\n")
    assert full == project_files("start")
    assert freed[Path("out.csv")].count(b"\n") == 601


@pytest.mark.parametrize("room", range(0, 300_000, 60_000))
def test_init_leaves_the_folder_as_it_was(on_a_full_disk, room):
    Path("start/.gitignore").write_text("mine\n")
    status, _, full, freed = on_a_full_disk("fairfit init houses.csv --target price", room)
    assert (status, full) == (1, project_files("start"))
    assert sorted(path.name for path in Path("full").iterdir()) == [".gitignore", "houses.csv"]
    assert Path("params.yaml") in freed
