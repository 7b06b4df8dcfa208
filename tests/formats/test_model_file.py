import json
import os
import pickle
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVR
from sklearn.utils import shuffle
from support import ROOT, Project, comments, customers, houses

import fairfit
from fairfit import UserError
from fairfit.archives import unzipped, zipped
from fairfit.formats import format_2
from fairfit.formats.stored import Stored, store
from fairfit.models.skops_files import dump_estimator, load_estimator

FORMAT_1 = ROOT / "tests/format_1"
STORED = sorted(ROOT.glob("tests/format_*/*.fairfit"))


@pytest.fixture
def altered(tmp_path):
    def load_altered(made, suffix, change):
        contents = unzipped((made.folder / "models/final.fairfit").read_bytes())
        name = next(name for name in contents if name.endswith(suffix))
        (tmp_path / "altered").write_bytes(zipped(contents | {name: change(contents[name])}))
        return fairfit.load(tmp_path / "altered")

    return load_altered


def json_with(**fields):
    return lambda data: json.dumps(json.loads(data) | fields).encode()


def test_the_file_names_no_class_of_ours_and_holds_no_row(priced):
    data = b"".join(unzipped((priced.folder / "models/final.fairfit").read_bytes()).values())
    assert b"fairfit." not in data
    assert b"H0-" not in data


def test_a_newer_format_names_both_versions(priced, altered):
    with pytest.raises(UserError, match=r"format 7.*format 2"):
        altered(priced, ".json", json_with(format=7))


def test_other_predictions_name_the_version_to_install(priced, altered):
    def change(data):
        versions = json.loads(data)["versions"] | {"lightgbm": "3.0"}
        return json_with(versions=versions, check_scores=[1] * 8)(data)

    with pytest.raises(UserError, match=r"lightgbm==3.0"):
        altered(priced, ".json", change)


@pytest.mark.parametrize("field", [b"left_child", b"split_feature", b"num_leaves", b"num_class"])
def test_a_booster_that_points_outside_itself_is_refused(priced, altered, field):
    with pytest.raises(UserError, match="damaged"):
        altered(
            priced,
            ".txt",
            lambda data: re.sub(field + rb"=-?\d+", field + b"=99999", data, count=1),
        )


def test_a_pickle_is_not_run(priced, altered, tmp_path):
    class Touch:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.save(tmp_path / "array.npy", np.array([Touch()]))
    with pytest.raises(UserError, match="damaged"):
        altered(priced, ".npy", lambda _: (tmp_path / "array.npy").read_bytes())
    (tmp_path / "model").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(UserError, match="damaged"):
        fairfit.load(tmp_path / "model")
    assert not (tmp_path / "ran").exists()


def test_a_crafted_estimator_is_refused(project, altered):
    made = project(houses(100), "price").run(train={"model": "knn"})
    with pytest.raises(UserError, match="does not load unasked"):
        altered(made, ".skops", lambda _: skops.io.dumps(FunctionTransformer(os.getenv)))


@pytest.mark.parametrize("child", [0, 10**6])
def test_a_tree_that_loops_or_points_outside_itself_is_refused(project, child):
    model = project(houses(100), "price").run(train={"model": "tree"}).model()
    model.predictor.ensemble.members[0].estimator.children[0, 0] = child
    with pytest.raises(ValueError, match="points outside"):
        replace(model.predictor.ensemble.members[0].estimator)


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_model_gives_the_same_predictions(path):
    found = fairfit.load(path).predict(fairfit.read_table(FORMAT_1 / "table.csv"))
    expected = pd.read_csv(path.with_suffix(".csv"), keep_default_na=False)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["format_1", "format_2"])
def test_a_stored_project_runs_with_the_same_split(here, folder):
    shutil.copytree(ROOT / "tests" / folder, here, dirs_exist_ok=True)
    for path in (ROOT / "checks.py", FORMAT_1 / "table.csv"):
        shutil.copy(path, here)
    test_ids = Project(here).run().table("test")["house_id"].tolist()
    assert test_ids == (here / "test_ids.txt").read_text().split()


def test_the_stored_models_pin_every_layout():
    def layouts(value):
        if isinstance(value, Stored):
            yield type(value)
            value = list(vars(value).values())
        if isinstance(value, dict | list):
            for each in value.values() if isinstance(value, dict) else value:
                yield from layouts(each)

    models = [store(fairfit.load(path).predictor) for path in ROOT.glob("tests/format_2/*.fairfit")]
    known = {
        each
        for each in vars(format_2).values()
        if isinstance(each, type(Stored)) and "of" in vars(each)
    }
    # A model with a text model opens only beside its weights, and so is among the slow tests.
    assert known - set(layouts(models)) == {
        format_2.StoredSentenceEncoder,
        format_2.StoredEmbeddings,
    }


def test_naming_a_class_does_not_let_functions_in():
    carrier = SVR(kernel=shuffle)
    with pytest.raises(UserError, match="shuffle"):
        load_estimator(dump_estimator(carrier), trusted=["sklearn.svm.SVR"])


def test_a_second_objective_cannot_hide_in_a_boosters_first_line(priced, altered):
    with pytest.raises(UserError, match="damaged"):
        altered(priced, ".txt", lambda data: data.replace(b"tree", b"objective=multiclass", 1))


@pytest.mark.parametrize(
    ("model", "table", "target"),
    [
        ("auto", houses(400), "price"),
        ("knn", houses(400), "price"),
        ("boosting", houses(30), "price"),
        ("tree", customers(90, tuple("abc")), "outcome"),
        ("boosting", customers(150), "outcome"),
        ("logistic", comments(100), "rude"),
    ],
    ids=["auto", "knn", "trees of one leaf", "tree", "boosting", "text"],
)
def test_saving_a_loaded_model_gives_the_same_bytes(tmp_path, model, table, target):
    fitted = fairfit.fit(table, target, train={"model": model, "folds": 2}).model
    fitted.save(tmp_path / "first")
    loaded = fairfit.load(tmp_path / "first")
    loaded.save(tmp_path / "second")
    first, second = ((tmp_path / name).read_bytes() for name in ("first", "second"))
    assert [name for name, _ in unzipped(first).items() ^ unzipped(second).items()] == []
    assert first == second
    pd.testing.assert_frame_equal(loaded.predict(table), fitted.predict(table))


@pytest.mark.parametrize("name", ["amount", "classes"])
def test_a_model_of_format_1_saved_again_predicts_the_same(tmp_path, name):
    old, table = (
        fairfit.load(FORMAT_1 / f"{name}.fairfit"),
        fairfit.read_table(FORMAT_1 / "table.csv"),
    )
    old.save(tmp_path / "new")
    assert json.loads(unzipped((tmp_path / "new").read_bytes())["model.json"])["format"] == 2
    pd.testing.assert_frame_equal(
        fairfit.load(tmp_path / "new").predict(table, reasons=True),
        old.predict(table, reasons=True),
        check_exact=True,
    )
