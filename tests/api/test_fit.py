import html
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVR, LinearSVR
from support import Project, comments, customers, houses, run

import fairfit
from fairfit import UserError

LINEAR = {"model": "linear"}


@pytest.fixture(scope="module")
def fitted():
    return fairfit.fit(houses(300).set_axis(np.arange(300)[::-1] * 2), "price", train=LINEAR)


@pytest.mark.parametrize(
    ("table", "target", "sections"),
    [
        (houses(300), "price", {}),
        (customers(300), "outcome", {"train": {"folds": 3, "decision": {"recall": 0.9}}}),
        (customers(300, tuple("abc")), "outcome", {"train": {"model": "boosting"}}),
        (comments(300), "rude", {"train": {"model": "logistic"}, "split": {"method": "random"}}),
    ],
    ids=["regression", "binary", "multiclass", "text"],
)
def test_it_gives_what_the_pipeline_gives(project, table, target, sections):
    made, found = project(table, target).run(**sections), fairfit.fit(table, target, **sections)
    assert found.metrics == {stage: made.metrics(stage) for stage in found.metrics}
    assert len(found.metrics) == len(list((made.folder / "metrics").glob("*.json")))
    pd.testing.assert_frame_equal(found.model.predict(table), made.model().predict(table))


def test_a_run_becomes_a_project_with_the_same_model(here):
    table = customers(300).assign(
        day=pd.date_range("2024-01-01", periods=300), plan=lambda t: t["plan"].astype("category")
    )
    found = fairfit.fit(
        table,
        "outcome",
        task={"card": {"use": "Calls: #1, 'soon'"}},
        clean={"derive": [{"name": "big", "value": "spend > 60"}]},
        split={"time": "day"},
        train={
            "model": ["tree", "logistic"],
            "params": {"class_weight": {"leaves": 2}},
            "search": {"C": (1e-6, 1), "max_depth": np.arange(1, 3)},
            "decision": {"costs": {"miss": 3, "false_alarm": 1}},
        },
        bias_check={"reference": [{"column": "sex", "group": "F", "share": 0.5}]},
        check={"limits": [{"metric": "test.roc_auc", "min": 0.5}]},
    )
    found.save("mine.fairfit")
    found.to_project("new/project")
    assert Path.cwd() == here
    made = Project(here / "new/project").run()
    assert made.metrics("evaluate") == found.metrics["evaluate"]
    assert (made.folder / "models/final.fairfit").read_bytes() == Path("mine.fairfit").read_bytes()
    assert "table.parquet\n" not in run("git", "ls-files", cwd=made.folder).stdout
    with pytest.raises(UserError, match="would overwrite"):
        found.to_project("new/project")


def test_the_test_rows_keep_their_index_and_give_the_score(fitted):
    rows = fitted.test_predictions
    given = houses(300).set_axis(np.arange(300)[::-1] * 2)
    pd.testing.assert_frame_equal(rows[list(given)], given.loc[rows.index])
    mae = (rows["prediction"] - rows["price"]).abs().mean()
    assert mae == pytest.approx(fitted.metrics["evaluate"]["test"]["mae"])


def test_how_a_run_and_a_model_show_themselves(fitted, tmp_path):
    assert repr(fitted.model).splitlines()[0] == "fairfit model of 'price': regression, linear"
    assert len(repr(fitted.model)) < 200
    assert "Excluded house_id" in repr(fitted)
    assert html.escape(fitted.report()) in fitted._repr_html_()
    fitted.report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == fitted.report()
    assert "models/" not in fitted.report() + fitted.model_card()
    assert fitted.params["split"]["key"] == ["house_id"]


def test_a_run_can_be_pickled(fitted):
    new = houses(5, seed=1)
    copy = pickle.loads(pickle.dumps(fitted))
    pd.testing.assert_frame_equal(copy.model.predict(new), fitted.model.predict(new))


def test_an_index_that_names_people_keeps_their_rows_together():
    table = houses(600).assign(house_id=[f"H{row // 3}" for row in range(600)])
    found = fairfit.fit(table.set_index("house_id"), "price", train=LINEAR)
    assert set(found.test_predictions.index.value_counts()) == {3}


def test_an_index_of_dates_is_a_column():
    table = houses(300).set_axis(pd.date_range("2024-01-01", periods=300))
    found = fairfit.fit(table, "price", split={"time": "index"}, train=LINEAR)
    assert found.test_predictions.index.equals(table.index[225:])
    assert found.model.predict(table).index.equals(table.index)


def test_every_level_of_an_index_that_holds_more_than_row_numbers_is_a_column():
    table = houses(200).drop(columns="house_id")
    towns = table.pop("town").to_numpy()
    by_two = fairfit.fit(table.set_index([towns, np.arange(200)]), "price", train=LINEAR)
    assert by_two.results.plan.inputs[-1] == "level_0"
    named_alike = table.rename(columns={"garden": "index"}).set_index(towns)
    assert fairfit.fit(named_alike, "price", train=LINEAR).results.plan.inputs[-1] == "index (2)"


def test_a_key_of_the_users_keeps_rows_together_in_a_table_of_few_distinct_rows():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a": random.integers(0, 12, 300), "y": random.normal(size=300)})
    assert fairfit.fit(table, "y", train=LINEAR).params["split"]["duplicates"] == "apart"
    found = fairfit.fit(table, "y", split={"key": ["a"]}, train=LINEAR)
    assert set(found.test_predictions["a"]).isdisjoint(
        table["a"].drop(found.test_predictions.index)
    )


def test_a_leak_is_excluded_with_a_warning():
    with pytest.warns(UserWarning, match="Excluded copy: a leak"):
        fairfit.fit(houses(200).assign(copy=lambda t: t["price"]), "price", train=LINEAR)


def test_an_estimator_of_the_users_keeps_its_params_and_its_warnings():
    with pytest.warns(ConvergenceWarning):
        found = fairfit.fit(houses(200), "price", train={"model": LinearSVR(C=1e6, max_iter=2)})
    assert found.params["train"]["params"] == {"C": 1e6, "max_iter": 2}
    assert found.params["train"]["model"] == ["sklearn.svm.LinearSVR"]


def test_it_prints_nothing_writes_nothing_and_leaves_the_frame_alone(here, capfd):
    table = houses(200)
    with warnings.catch_warnings(action="error"):
        fairfit.fit(table, "price")
    pd.testing.assert_frame_equal(table, houses(200))
    assert (capfd.readouterr(), list(here.iterdir())) == (("", ""), [])


@pytest.mark.slow
def test_no_global_state_changes(here):
    houses(200).to_csv("houses.csv", index=False)
    script = """
import csv, gc, logging, os, random, signal, sys, threading, warnings
import numpy as np, pandas as pd, threadpoolctl
# What libraries do as they are imported is their own affair.
import lightgbm, scipy.optimize, sklearn.linear_model, sklearn.ensemble

def state():
    return (
        csv.field_size_limit(), gc.get_threshold(), sys.excepthook, list(warnings.filters),
        dict(os.environ), os.getcwd(), list(sys.path), random.getstate(), np.geterr(),
        np.random.get_state()[1].tolist(), sklearn.get_config(), signal.getsignal(signal.SIGINT),
        list(logging.root.handlers), logging.getLogger("dvc").level, sys.stdout, sys.stderr,
        sorted(pool["num_threads"] for pool in threadpoolctl.threadpool_info()),
    )

before = state()
import fairfit
table = fairfit.read_table("houses.csv")
threads = [threading.Thread(target=fairfit.fit, args=(table, "price")) for _ in range(2)]
for step in (threading.Thread.start, threading.Thread.join):
    list(map(step, threads))
found = fairfit.fit(table, "price")
found.report(), found.save("model"), found.to_project("project")
repr(fairfit.audit(table, "price", model=fairfit.load("model")))
print([(was, now) for was, now in zip(before, state()) if was != now])
"""
    assert run(sys.executable, "-c", script).stdout == "[]\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"frame": "houses.csv"}, "not a str"),
        ({"frame": houses(0)}, "no rows"),
        ({"frame": houses(5)}, "at least 10"),
        ({"target": "prize"}, "Did you mean 'price'"),
        ({"target": houses(50)["price"]}, "name of a column"),
        ({"trian": {}}, "Did you mean 'train'"),
        ({"model": "tree"}, "takes a dict"),
        ({"train": {"modle": "tree"}}, "Did you mean 'model'"),
        ({"train": {"model": SVR(kernel=np.dot)}}, "cannot be stored"),
        ({"train": {"model": SVR(), "params": [1]}}, "takes a dict"),
        ({"ingest": {"columns": ["a"]}}, "is for a file"),
        ({"task": {"target": "area"}}, "differs"),
        ({"task": {"type": "ranking"}}, "task.type"),
        ({"split": {"group": "street"}}, "no column 'street'"),
        ({"bias_check": {"sensitive": "race"}}, "no column 'race'"),
    ],
)
def test_bad_input_is_a_user_error(arguments, message):
    with pytest.raises(UserError, match=message):
        fairfit.fit(**{"frame": houses(50), "target": "price"} | arguments)


def test_numbers_of_the_dtype_category_are_labels():
    table = houses(300)
    table["town"] = pd.Categorical(table["town"].map({"Birch": 1, "Ash": 2, "Cedar": 3}))
    coded, named = (
        fairfit.fit(t, "price", train={"model": "linear"}) for t in (table, houses(300))
    )
    assert coded.metrics["evaluate"]["test"] == pytest.approx(named.metrics["evaluate"]["test"])


def test_names_that_differ_only_in_spaces_are_refused():
    with pytest.raises(fairfit.UserError, match="same name"):
        fairfit.fit(houses(300).rename(columns={"rooms": "area "}), "price")


@pytest.mark.parametrize(
    ("classes", "positive"),
    [((1, 0), "1"), (("Yes", "No"), "Yes"), ((True, False), "True"), ((1, -1), "1"), ((1, 2), "2")],
)
def test_yes_is_the_positive_class_however_common(classes, positive):
    run = fairfit.fit(customers(200, classes), "outcome", train={"model": "baseline"})
    assert run.results.plan.classes[1] == positive
