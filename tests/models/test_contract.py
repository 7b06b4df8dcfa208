"""What every model must do, on every task."""

import pandas as pd
import pytest
from support import customers, houses

from fairfit.models.registry import selectable_names

TABLES = {
    "regression": (houses(240), "price"),
    "binary": (customers(240), "outcome"),
    "multiclass": (customers(240, ("low", "mid", "high")), "outcome"),
}


@pytest.mark.parametrize(
    ("model", "task"),
    [
        (m, t)
        for m in ["auto", *selectable_names()]
        for t in TABLES
        if (m, t) != ("logistic", "regression")
    ],
)
def test_model(project, model, task):
    table, target = TABLES[task]
    few = {"n_estimators": 15} if model in ("forest", "extra_trees") else {}
    made = project(table, target).run(train={"model": model, "params": few, "folds": 3})
    assert made.metrics("train")["model"] == model

    predictor = made.model()
    batch = predictor.predict(table)
    pd.testing.assert_frame_equal(predictor.predict(table.iloc[[7]]), batch.iloc[[7]], rtol=1e-9)
    if task == "regression":
        assert batch["prediction"].between(batch["lower"], batch["upper"]).all()
    else:
        assert batch.filter(like="proba_").sum(axis=1).to_numpy() == pytest.approx(1)
    scores, metric = made.metrics("evaluate"), "rmse" if task == "regression" else "log_loss"
    if model == "baseline":
        assert scores["test"][metric] == pytest.approx(scores["baseline"][metric])
    else:
        assert scores["train"][metric] < scores["baseline"][metric]

    saved = (made.folder / "models/model.fairfit").read_bytes()
    assert (made.run("train", "train").folder / "models/model.fairfit").read_bytes() == saved
