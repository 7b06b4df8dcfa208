import numpy as np
import pandas as pd
import pytest
from support import ROOT, comments, customers, days_after, free_port, houses, run

from fairfit import UserError


def test_a_list_and_a_grid_share_one_leaderboard(project):
    train = {"model": ["knn", "linear", "tree"], "search": {"max_leaf_nodes": [2, 16]}}
    made = project(houses(400), "price").run(last="train", train=train)
    board = made.details("train")["leaderboard"]
    assert [row["name"] for row in board] == [
        "knn",
        "linear",
        "tree, max_leaf_nodes=2",
        "tree, max_leaf_nodes=16",
    ]
    assert made.metrics("train")["model"] == min(board, key=lambda row: row["cv"])["family"]


@pytest.mark.parametrize(
    ("train", "message"),
    [
        ({"model": "forrest"}, "Did you mean 'forest'"),
        ({"model": "boosting", "params": {"num_leafs": 3}}, "no param 'num_leafs'"),
        ({"model": "tree", "params": {"max_depth": -3}}, "max_depth"),
        ({"params": {"alpha": 1}}, "`auto` takes no params"),
        ({"model": "logistic"}, "logistic is not for regression"),
        ({"model": "sklearn.svm.SVC"}, "SVC"),
        ({"model": "os.system"}, "not a scikit-learn estimator"),
        ({"metric": "roc_auc"}, "not a metric of this task"),
        (
            {
                "model": "tree",
                "search": {"max_depth": list(range(1, 40)), "min_samples_leaf": list(range(1, 40))},
            },
            "limit",
        ),
    ],
)
def test_mistakes_are_named(project, capsys, train, message):
    assert message in project(houses(60), "price").refusal(capsys, train=train)


@pytest.mark.parametrize(
    ("model", "table", "target"),
    [
        ("sklearn.svm.SVR", houses(200), "price"),
        ("sklearn.svm.SVC", customers(200), "outcome"),
        ("sklearn.ensemble.HistGradientBoostingRegressor", houses(200), "price"),
        ("sklearn.ensemble.GradientBoostingClassifier", customers(200), "outcome"),
    ],
)
def test_any_estimator_trains_and_loads_only_when_named(project, model, table, target):
    made = project(table, target).run(train={"model": model})
    with pytest.raises(UserError, match=f"--trust .*{model.rpartition('.')[2]}"):
        made.model()
    assert len(made.model(trust=[model]).predict(table)) == 200


def test_the_test_rows_do_not_reach_the_model(project):
    made = project(houses(300), "price").run(last="train")
    before = (made.folder / "models/model.fairfit").read_bytes()
    (made.folder / "data/test.parquet").unlink()
    assert (made.run("train", "train").folder / "models/model.fairfit").read_bytes() == before


def test_the_model_is_the_same_on_one_core(project, monkeypatch):
    made = project(houses(300), "price").run(last="train")
    before = (made.folder / "models/model.fairfit").read_bytes()
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    run("python", ROOT / "stages/train.py")
    assert (made.folder / "models/model.fairfit").read_bytes() == before


def test_random_labels_are_not_learnt(project):
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "level": [f"L{n}" for n in random.integers(0, 31, 1000)],
            "x": random.random(1000),
            "y": random.integers(0, 2, 1000),
        }
    )
    made = project(table, "y").run()
    scores = made.metrics("evaluate")
    assert scores["low"]["roc_auc"] < 0.5 < scores["high"]["roc_auc"]
    assert made.metrics("train")["cv"]["roc_auc"] < 0.55
    assert "no better than the baseline" in made.text("reports/report.html")


def test_a_class_of_one_row(project, capsys):
    table = customers(101, ("a", "b"))
    table.loc[100, "outcome"] = "lone"
    assert "proba_lone" in project(table, "outcome").run().model().predict(table)
    assert "Rare classes in the training rows: 'lone'" in capsys.readouterr().out


def test_rare_positives_get_a_threshold_that_finds_some(project):
    table = customers(3000)
    table["outcome"] = (table["outcome"] == "leaves") & (
        np.random.default_rng(3).random(3000) < 0.2
    )
    made = project(table, "outcome").run(train={"model": "logistic"})
    predictions = made.model().predict(table)
    assert made.metrics("evaluate")["test"]["recall"] > 0.2
    assert predictions["prediction"].equals(predictions["proba_True"] >= made.model().threshold)


def test_weights_count_in_the_fit_and_in_the_score(project):
    table = houses(400).assign(w=lambda t: np.where(t["town"] == "Ash", 50, 1))
    made = project(table, "price", weight="w").run(train={"model": "baseline"})
    train, test = made.table("train"), made.table("test")
    errors = abs(test["price"] - np.average(train["price"], weights=train["w"]))
    assert made.metrics("evaluate")["test"]["mae"] == pytest.approx(
        np.average(errors, weights=test["w"])
    )


def test_a_log_target_is_scored_in_the_targets_units(project):
    table = houses(400).assign(price=lambda t: np.exp(t["area"] / 40) * t["price"] / t["area"])
    made = project(table, "price")
    plain, logged = (
        made.run(last="evaluate", train={"model": "linear", "target_transform": each}).metrics(
            "evaluate"
        )
        for each in ("auto", "log")
    )
    assert plain["baseline"] == logged["baseline"]
    assert logged["test"]["mae"] < plain["test"]["mae"] / 2


def test_a_category_with_a_thousand_levels_is_used(project):
    random = np.random.default_rng(0)
    shop = random.integers(0, 1000, 8000)
    table = pd.DataFrame(
        {
            "shop": [f"s{n}" for n in shop],
            "x": random.random(8000),
            "y": random.normal(size=1000)[shop] + random.normal(0, 0.5, 8000),
        }
    )
    assert (
        project(table, "y")
        .run(last="evaluate", train={"model": "boosting"})
        .metrics("evaluate")["test"]["r2"]
        > 0.65
    )


@pytest.mark.parametrize("model", ["logistic", "auto"])
def test_text_is_read_word_by_word(project, model):
    made = project(comments(500).assign(length=np.arange(500) % 7), "rude").run(
        train={"model": model}
    )
    assert made.metrics("evaluate")["test"]["roc_auc"] > 0.85
    if model == "logistic":
        assert set(list(made.details("evaluate")["explanation"]["words"][0]["highest"])[:2]) == {
            "idiot",
            "stupid",
        }


def test_an_unreachable_scheduler_is_a_clear_error(project, capsys, monkeypatch):
    monkeypatch.setenv("FAIRFIT_SCHEDULER", f"tcp://127.0.0.1:{free_port()}")
    assert "No Dask scheduler" in project(houses(60), "price").refusal(capsys)


def test_a_fold_with_one_class(project):
    table = customers(200).assign(day=days_after("2024-01-01", np.arange(200)))
    table.loc[:89, "outcome"] = "stays"
    made = project(table, "outcome", time="day").run(train={"model": "logistic"})
    assert made.metrics("train")["cv"]["log_loss"] > 0


def test_saying_yes_at_random_does_not_beat_the_baselines_f1(project):
    table = customers(2000).assign(outcome=np.random.default_rng(4).random(2000) < 0.1)
    made = project(table, "outcome").run(train={"model": "logistic", "metric": "f1"})
    assert made.details("evaluate")["against_baseline"] != "better"
