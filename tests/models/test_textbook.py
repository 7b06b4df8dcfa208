import hashlib

import pytest
from support import Project, public

from fairfit.project.examples import write_example

FEATURES = [
    "Lot Area",
    "Year Built",
    "1st Flr SF",
    "2nd Flr SF",
    "Full Bath",
    "Bedroom AbvGr",
    "TotRms AbvGrd",
]


@pytest.fixture(scope="module")
def ames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ames")
    write_example("ames", folder / "ames.csv")
    made = Project.of(folder, folder / "ames.csv", "SalePrice")
    return made.run(last="split", clean={"features": FEATURES}, split={"method": "random"})


def test_the_table_is_the_published_one(ames):
    assert (
        hashlib.sha256((ames.folder / "ames.csv").read_bytes()).hexdigest()[:16]
        == "0e13196f3773b646"
    )


@pytest.mark.parametrize(
    ("model", "leaves", "mae"),
    [
        ("tree", None, 30255.43),
        ("tree", 4, 37726.72),
        ("tree", 16, 27897.83),
        ("tree", 64, 26143.86),
        ("tree", 128, 26521.32),
        ("tree", 1024, 30497.98),
        ("forest", None, 21278.10),
    ],
)
def test_mae(ames, model, leaves, mae):
    ames.run(
        "train",
        "evaluate",
        train={"model": model, "params": {"max_leaf_nodes": leaves}, "search": {}},
    )
    assert ames.metrics("evaluate")["test"]["mae"] == pytest.approx(mae, abs=0.005)


def test_first_predictions(ames):
    model = ames.run("train", "train", train={"model": "tree", "params": {}, "search": {}}).model(
        "model"
    )
    assert model.predict(ames.table("test").head())["prediction"].tolist() == [
        231000,
        100500,
        193000,
        138000,
        103000,
    ]


def test_a_search_reads_its_curve(ames):
    ames.run(
        "train",
        "train",
        train={
            "model": "tree",
            "params": {},
            "search": {"max_leaf_nodes": [4, 64, 1024]},
            "metric": "mae",
        },
    )
    assert [row["diagnosis"] for row in ames.details("train")["leaderboard"]] == [
        "underfit",
        "about right",
        "overfit",
    ]
    assert ames.metrics("train")["chosen"] == {"max_leaf_nodes": 64}


def test_coefficients_are_in_the_users_units(project):
    made = project(public("housing_small.csv"), "SalePrice").run(train={"model": "linear"})
    found = {row["term"]: row["coefficient"] for row in made.details("finalize")["coefficients"]}
    assert found["Gr Liv Area"] == pytest.approx(74.377, abs=0.0005)
    assert found["Bedroom AbvGr"] == pytest.approx(-13083.50, abs=0.005)
