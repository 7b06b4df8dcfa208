import numpy as np
import pandas as pd
import pytest
from support import comments, customers, houses, run

import fairfit
from fairfit.predictor.neighbours import Neighbours

LINEAR = {"model": "linear"}


@pytest.mark.parametrize("n_columns", [3, 20])
def test_contributions_of_independent_columns_are_a_linear_models_terms(n_columns):
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(3000, n_columns))).add_prefix("x")
    slopes = np.resize([3, -2, 0], n_columns)
    y = 50 + x @ slopes + random.normal(0, 3, 3000)
    model = fairfit.fit(x.assign(y=y), "y", train=LINEAR).model
    found = model.explain(x[:40])
    assert list(found) == ["base", *x]
    assert found["base"].tolist() == pytest.approx([y.mean()] * 40, abs=0.3)
    assert np.abs(found[list(x)] - x[:40] * slopes).to_numpy().mean() < 0.25
    np.testing.assert_allclose(found.sum(axis=1), model.predict(x[:40])["prediction"])


@pytest.mark.parametrize("classes", [("stays", "leaves"), ("a", "b", "c")])
@pytest.mark.parametrize("absent", [[], ["plan"]])
def test_they_add_up_to_the_probability(classes, absent):
    model = fairfit.fit(customers(500, classes), "outcome", train=LINEAR).model
    rows = customers(30, seed=1).drop(columns=absent)
    found, probabilities = model.explain(rows, partial=True), model.predict(rows, partial=True)
    probabilities = probabilities.filter(like="proba_")
    expected = probabilities.max(axis=1) if classes[2:] else probabilities["proba_leaves"]
    np.testing.assert_allclose(found.sum(axis=1), expected, atol=1e-9)
    assert not found[absent].to_numpy().any()


def test_a_large_area_raises_the_price_though_its_coefficient_is_negative():
    random = np.random.default_rng(0)
    above, basement = random.lognormal(5, 0.3, 2000), random.uniform(0, 40, 2000)
    table = pd.DataFrame({"living": above + basement + random.normal(0, 3, 2000), "above": above})
    table["price"] = 3 * above - table["living"] + random.normal(0, 60, 2000)
    model = fairfit.fit(table, "price", train=LINEAR).model
    assert (model.explain(table.nlargest(100, "living"))["living"] > 0).all()


def test_the_reasons_of_a_text_are_its_words():
    model = fairfit.fit(comments(600), "rude", train=LINEAR).model
    texts = pd.DataFrame({"comment": ["The new plan is really Stupid", "thanks, people"]})
    found = model.predict(texts, reasons=True)
    assert found["pushed_up"][0].startswith('comment has "stupid" (+')
    assert found["pushed_down"][1].startswith('comment has "thanks" (-')


def test_similar_rows_come_from_the_project(priced, tmp_path):
    past = pd.read_csv(priced.folder / "table.csv").head(5)
    past.drop(columns=["house_id", "price"]).to_csv(tmp_path / "new.csv", index=False)
    command = ["fairfit", "predict", tmp_path / "new.csv", "--output", tmp_path / "out.csv"]
    run(*command, "--similar", 2, cwd=priced.folder)
    found = pd.read_csv(tmp_path / "out.csv")
    assert found["similar_1"].tolist() == past["house_id"].tolist()
    assert found["similar_1_price"].tolist() == past["price"].tolist()
    second = houses(1200).set_index("house_id").loc[found["similar_2"]]
    assert second["town"].tolist() == past["town"].tolist()
    assert second["area"].tolist() == pytest.approx(past["area"].tolist(), rel=0.1)
    elsewhere = ["--similar", 1, "--model", priced.folder / "models/final.fairfit"]
    assert "holds none" in run(*command, *elsewhere, cwd=tmp_path, check=False).stderr


def test_a_row_is_most_similar_to_itself_in_words_and_blanks():
    table = comments(300).drop_duplicates("comment", ignore_index=True)
    table["likes"] = (table.index % 50).where(table.index % 3 > 0)
    predictor = fairfit.fit(table, "rude", train={"model": "logistic"}).model.predictor
    past = table[list(predictor.plan.inputs)]
    found = Neighbours(predictor, past).nearest(past, np.zeros(past.shape, bool), 1)
    assert set(past) == {"comment", "likes"}
    assert found.ravel().tolist() == past.index.tolist()
