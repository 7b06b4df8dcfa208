import json

import numpy as np
import pytest
from support import customers, houses, run

import fairfit
from fairfit import UserError

SCORED = customers(800).assign(score=lambda t: (t["spend"] / 100).clip(0, 1).round(3))


def test_it_gives_what_the_command_gives(here):
    SCORED.to_csv("scored.csv", index=False)
    options = ["--target", "outcome", "--prediction", "score", "--sensitive", "sex"]
    command = ["fairfit", "audit", "scored.csv", *options]
    found = fairfit.audit(SCORED, "outcome", prediction="score", sensitive=["sex"])
    assert dict(found) == json.loads(run(*command, "--json").stdout)
    assert f"{found!r}\n" == run(*command).stdout
    selected = (SCORED["score"] >= 0.5).groupby(SCORED["sex"]).mean()
    assert list(found.groups["selection_rate"]) == pytest.approx(list(selected), abs=1e-6)


def test_a_model_is_taken_as_it_is_or_from_its_file(priced):
    new = houses(600, seed=4)
    new["price"] *= np.where(new["town"] == "Ash", 1.4, 1)
    found = fairfit.audit(new, "price", model=priced.model(), sensitive="town")
    assert (found.verdict, found.findings["id"][0]) == ("fail", "signed_error:town=Ash")
    assert "the model under-predicts by" in found.findings["sentence"][0]
    path = priced.folder / "models/final.fairfit"
    assert fairfit.audit(new, "price", model=path, sensitive="town") == found


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give either"),
        ({"prediction": SCORED["score"]}, "name of a column"),
        ({"prediction": "scor"}, "Did you mean 'score'"),
        ({"prediction": "score", "threshold": "high"}, "must be a number"),
        ({"prediction": "score", "criteria": ["parity"]}, "criteria"),
        ({"model": object()}, "A path is needed"),
    ],
)
def test_bad_input_is_a_user_error(arguments, message):
    with pytest.raises(UserError, match=message):
        fairfit.audit(SCORED, "outcome", **arguments)


def test_a_score_that_equals_a_float32_threshold_is_positive():
    table = SCORED.assign(score=np.float32(np.where(SCORED["outcome"] == "leaves", 0.3, 0.1)))
    found = fairfit.audit(table, "outcome", prediction="score", threshold=table["score"].max())
    assert found.metrics["recall"]["value"] == 1


def test_it_says_when_the_weights_are_absent():
    options = {"task": {"weight": "score"}, "train": {"model": "linear"}}
    model = fairfit.fit(SCORED, "outcome", **options).model
    assert "not weighted" in repr(fairfit.audit(customers(200), "outcome", model=model))
    assert "not weighted" not in repr(fairfit.audit(SCORED, "outcome", model=model))
