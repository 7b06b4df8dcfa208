"""What every model must do, on every task."""

import pandas as pd
import pytest
from support import customers, houses

from fairfit.models.named import NAMED

TASKS = {
    "amount": (houses(240), "price"),
    "two": (customers(240), "outcome"),
    "many": (customers(240, ("low", "mid", "high")), "outcome"),
}


@pytest.mark.parametrize(
    ("model", "task"),
    [(m, t) for m in ["auto", *NAMED] for t in TASKS if (m, t) != ("logistic", "amount")],
)
def test_model(project, model, task):
    table, target = TASKS[task]
    few = {"n_estimators": 15} if model in ("forest", "extra_trees") else {}
    made = project(table, target).run(train={"model": model, "params": few, "folds": 3})
    assert made.metrics("train")["model"] == model

    predictor = made.model()
    batch = predictor.predict(table)
    pd.testing.assert_frame_equal(predictor.predict(table.iloc[[7]]), batch.iloc[[7]], rtol=1e-9)
    if task == "amount":
        assert batch["prediction"].between(batch["lower"], batch["upper"]).all()
    else:
        assert batch.filter(like="proba_").sum(axis=1).to_numpy() == pytest.approx(1)
    scores, metric = made.metrics("evaluate"), "rmse" if task == "amount" else "log_loss"
    if model == "baseline":
        assert scores["test"][metric] == pytest.approx(scores["baseline"][metric])
    else:
        assert scores["train"][metric] < scores["baseline"][metric]

    saved = (made.folder / "models/model.fairfit").read_bytes()
    assert (made.run("train", "train").folder / "models/model.fairfit").read_bytes() == saved
