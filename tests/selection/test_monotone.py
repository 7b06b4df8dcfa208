import numpy as np
import pytest
from support import houses

import fairfit

MONOTONE = {"increasing": ["rooms"], "decreasing": ["garden"]}


@pytest.mark.parametrize(
    ("train", "classes"),
    [
        ({}, False),
        ({}, True),
        ({"model": "boosting"}, False),
        ({"metric": "mae", "mitigate": {"constrain": "town"}}, False),
    ],
)
def test_it_holds_in_every_row(train, classes):
    table = houses(700).assign(garden=lambda t: t["garden"] // 8)
    table["price"] += 9000 * np.sin(2 * table["rooms"])
    table["price"] = table["price"] > 2e5 if classes else table["price"]
    model = fairfit.fit(table, "price", train=train | {"monotone": MONOTONE, "folds": 2}).model

    def score(**changes):
        return model.predict(table.assign(**changes))["proba_True" if classes else "prediction"]

    assert (score(rooms=table["rooms"] + 1) >= score()).all()
    assert (score(garden=table["garden"] + 3) <= score()).all()
    assert (score(area=table["area"] + 30) > score()).mean() > 0.8


@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"train": {"model": "forest", "monotone": MONOTONE}}, "auto and boosting"),
        ({"train": {"monotone": {"increasing": "town"}}}, "must be a number"),
        ({"train": {"monotone": {"increasing": "room"}}}, "Did you mean 'rooms'"),
        (
            {
                "train": {"monotone": MONOTONE},
                "clean": {"derive": [{"name": "each", "value": "area / rooms"}]},
            },
            "could undo it",
        ),
    ],
)
def test_what_could_not_hold_is_refused(sections, words):
    with pytest.raises(fairfit.UserError, match=words):
        fairfit.fit(houses(100), "price", **sections)
