"""A real sentence encoder from the model hub."""

import shutil

import numpy as np
import pandas as pd
import pytest
from support import ROOT, comments, run

import fairfit
from fairfit.features.sentences import SentenceEncoder

pytestmark = pytest.mark.slow
NAME = "Xenova/all-MiniLM-L6-v2"
SEEN = ["wonderful excellent lovely superb great", "terrible awful horrid dreadful bad"]


@pytest.fixture(scope="module")
def files():
    try:
        return SentenceEncoder.pinned(NAME).files()
    except fairfit.UserError as error:
        pytest.skip(str(error))


def reviews(words, rows):
    random, is_bad = np.random.default_rng(0), np.arange(rows) % 2
    things = random.choice(["room", "meal", "view", "staff", "bed", "pool", "garden"], (rows, 3))
    texts = [
        f"the {a} and the {b} near the {c} were {random.choice(words[bad].split())} on day {row}"
        for row, (bad, (a, b, c)) in enumerate(zip(is_bad, things, strict=True))
    ]
    return pd.DataFrame({"review": texts, "bad": is_bad})


def test_it_knows_words_that_training_lacked_and_is_pinned_in_an_export(files, here):
    (here / "encoder").mkdir()
    for file in files:
        shutil.copyfile(file, here / "encoder" / file.name)
    train = {"model": "logistic", "text_model": "encoder"}
    model = fairfit.fit(reviews(SEEN, 200), "bad", train=train).model
    new = reviews(["fantastic delightful", "disgusting appalling"], 40)
    expected = model.predict(new)
    assert expected["proba_1"].corr(new["bad"]) > 0.8

    model.save("m.fairfit")
    new.to_csv("new.csv", index=False)
    run(
        "fairfit",
        "predict",
        "../new.csv",
        "--output",
        "../o.csv",
        "--model",
        "../m.fairfit",
        cwd="encoder",
    )
    run("fairfit", "export", "out", "--model", "m.fairfit")
    assert "onnxruntime==" in (here / "out/requirements.txt").read_text()
    with (here / "encoder/tokenizer.json").open("a") as file:
        file.write(" ")
    predict = ["fairfit", "predict", "new.csv", "--output", "o.csv", "--model"]
    assert "is not the one" in run(*predict, "m.fairfit", check=False).stderr
    run(*predict, "out/model.fairfit")
    assert pd.read_csv("o.csv")["proba_1"].tolist() == pytest.approx(expected["proba_1"].tolist())


@pytest.mark.parametrize("mask", [False, True])
def test_the_bias_check_and_the_mask_reach_it(files, mask):
    train = {"text_model": NAME, "folds": 2, "mitigate": {"mask": mask}}
    found = fairfit.fit(comments(500), "rude", train=train).results
    assert "text model" in [each.name for each in found.trained.leaderboard]
    swaps = found.bias.by_criteria("identity_swap")
    assert any(each.status == "fail" for each in swaps) != mask


def test_a_stored_model_of_format_2_gives_the_same_predictions(files):
    stored = ROOT / "tests/format_2/text_model"
    table = fairfit.read_table(ROOT / "tests/format_1/table.csv")
    found = fairfit.load(stored / "classes.fairfit").predict(table)
    expected = pd.read_csv(stored / "classes.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, atol=1e-4)
