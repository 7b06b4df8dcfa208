import numpy as np
import pandas as pd
import pytest
from support import days_after, houses

from fairfit import UserError
from fairfit.config.params import Reading
from fairfit.serving.batches import FilePredictions, as_submission
from fairfit.serving.output import Options
from fairfit.tables.writing import save_batches

NEW = houses(300, seed=9)


@pytest.fixture(scope="module")
def model(priced):
    return priced.model()


def from_file(model, path):
    batches = FilePredictions(model.predictor, str(path), Reading(), Options())
    return pd.concat(batches, ignore_index=True), " ".join(batches.notes())


def test_columns_and_few_warnings_on_ordinary_rows(model):
    found = model.predict(NEW)
    assert list(found) == ["house_id", "prediction", "lower", "upper", "warning"]
    assert (found["warning"] != "").mean() <= 0.03
    assert NEW["price"].between(found["lower"], found["upper"]).mean() == pytest.approx(
        0.9, abs=0.05
    )
    assert np.corrcoef(found["prediction"], found["upper"] - found["lower"])[0, 1] > 0.5


def test_order_case_and_extra_columns_do_not_matter(model):
    other = (
        NEW.drop(columns="price")
        .iloc[:, ::-1]
        .assign(extra=1, town=NEW["town"].str.upper())
        .rename(columns={"area": " Area"})
    )
    pd.testing.assert_frame_equal(model.predict(other), model.predict(NEW))


def test_only_a_data_frame_is_taken(model):
    with pytest.raises(UserError, match="not a str"):
        model.predict("new.csv")


def test_an_absent_column_is_refused(model):
    with pytest.raises(UserError, match="needs 'area'"):
        model.predict(NEW.drop(columns="area"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"town": "Elm"}, "town is 'Elm'"),
        ({"area": 2500}, "area is 2500, outside"),
        ({"area": 45, "rooms": 8}, "unusual combination"),
        ({"area": "big"}, "area: 'big' is not a number"),
        ({"town": None}, "blank or absent, so taken as unknown: town"),
    ],
)
def test_a_strange_row_gets_a_prediction_and_a_warning(model, change, words):
    found = model.predict(NEW.head(1).assign(**change)).iloc[0]
    assert words in found["warning"]
    assert found["lower"] < found["prediction"] < found["upper"]


def test_a_wholly_blank_column_is_like_blank_cells(model):
    blank = NEW[NEW["garden"].isna()]
    pd.testing.assert_frame_equal(
        model.predict(blank.assign(garden=None)), model.predict(NEW).loc[blank.index]
    )


def test_no_rows_give_no_predictions(model):
    assert model.predict(NEW.head(0), reasons=True).empty


def test_reasons(model):
    found = model.predict(NEW.head(2).assign(area=[170, 50], town=["Ash", "Birch"]), reasons=True)
    assert found["pushed_up"][0].startswith("area is 170 (+")
    assert found["pushed_down"][1].startswith("area is 50 (-")


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ",", "encoding": "utf-16"}])
def test_a_file_gives_what_python_gives(model, tmp_path, options):
    NEW.to_csv(tmp_path / "new.csv", index=False, **options)
    found, notes = from_file(model, tmp_path / "new.csv")
    pd.testing.assert_frame_equal(found, model.predict(NEW))
    assert "Drifted" not in notes


def test_a_ragged_row_keeps_its_place(model, tmp_path):
    lines = NEW.head(4).to_csv(index=False).splitlines()
    (tmp_path / "new.csv").write_text("\n".join([*lines[:2], lines[2] + ",9", *lines[3:]]))
    found, _ = from_file(model, tmp_path / "new.csv")
    assert found["prediction"].isna().tolist() == [False, True, False, False]
    assert found["warning"][1].startswith("line 3 has 7 cells")


def test_drift_is_noted(model, tmp_path):
    NEW.assign(area=NEW["area"] * 1.4).to_csv(tmp_path / "new.csv", index=False)
    assert "Drifted from the training data: area." in from_file(model, tmp_path / "new.csv")[1]


def test_later_dates_give_one_notice_and_derive_is_replayed(project):
    table = houses(400).assign(sold=days_after("2020-01-01", np.arange(400) % 90))
    derive = [{"name": "roomy", "value": "area / rooms"}]
    made = project(table, "price").run(
        train={"model": "ridge"}, clean={"derive": derive, "filter": "rooms > 2"}
    )
    table.assign(sold="15/06/2024").to_csv("new.csv", index=False)
    found, notes = from_file(made.model(), "new.csv")
    assert found["prediction"].count() == 400
    assert notes.count("dated after the training data") == 1
    assert not found["warning"].str.contains("sold").any()


@pytest.mark.parametrize("written", ["31/01/2020", "Jan 31, 2020", 43861, 20200131])
def test_a_date_may_be_spelt_otherwise_than_in_training(project, written):
    table = houses(100).assign(sold_on=days_after("2020-01-01", np.arange(100) % 90))
    model = project(table, "price").run(train={"model": "ridge"}).model()
    found = model.predict(NEW.assign(**{"Sold On": written}))
    pd.testing.assert_frame_equal(found, model.predict(NEW.assign(sold_on="2020-01-31")))


def test_a_model_from_a_headerless_file_takes_headerless_rows(project, here):
    table = houses(200).drop(columns="house_id")
    table.to_csv("bare.csv", index=False, header=False)
    model = (
        project(here / "bare.csv", "price", reading={"columns": list(table)})
        .run(train={"model": "linear"})
        .model()
    )
    table.drop(columns="price").to_csv("new.csv", index=False, header=False)
    pd.testing.assert_frame_equal(from_file(model, "new.csv")[0], model.predict(table))


def test_codes_survive_a_reader_that_drops_their_zeros(project):
    table = houses(300).assign(
        town=lambda t: t["town"].map({"Ash": "020", "Birch": "030", "Cedar": "120"})
    )
    model = project(table, "price").run(train={"model": "linear"}).model()
    pd.testing.assert_frame_equal(model.predict(pd.read_csv("table.csv")), model.predict(table))


def test_a_submission_and_text_that_stays_text(model, tmp_path):
    rows = NEW.head(2).assign(house_id=["=1+1", "-5"])
    save_batches([as_submission(model.predict(rows), model.predictor.plan)], tmp_path / "out.csv")
    found = pd.read_csv(tmp_path / "out.csv")
    assert (list(found), found["house_id"].tolist()) == (["house_id", "price"], ["'=1+1", "-5"])


def test_an_output_is_replaced_only_by_a_whole_one(tmp_path):
    def failing():
        yield NEW
        raise UserError("half way")

    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(UserError):
        save_batches(failing(), tmp_path / "out.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_yes_and_no_may_come_as_booleans(project):
    table = houses(200).assign(town=lambda t: np.where(t["town"] == "Ash", "yes", "no"))
    model = project(table, "price").run(train={"model": "linear"}).model()
    pd.testing.assert_frame_equal(
        model.predict(table.assign(town=table["town"] == "yes")), model.predict(table)
    )


def test_a_file_is_streamed_in_batches_with_the_same_result(model, tmp_path, monkeypatch):
    NEW.to_csv(tmp_path / "new.csv", index=False)
    monkeypatch.setattr("fairfit.tables.cells._BATCH_BYTES", 1)
    batches = list(
        FilePredictions(model.predictor, str(tmp_path / "new.csv"), Reading(), Options())
    )
    assert len(batches) > 2
    save_batches(batches, tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), model.predict(NEW))


def test_a_ragged_row_leaves_whole_labels_whole(project, here):
    table = houses(100).assign(price=lambda t: (t["price"] > 2e5).astype(int))
    model = project(table, "price").run(train={"model": "logistic"}).model()
    (here / "new.csv").write_text(table.head(3).to_csv(index=False) + "1,2,3,4,5,6,7\n")
    assert from_file(model, "new.csv")[0]["prediction"].dtype == "Int64"


@pytest.mark.parametrize("column", ["town", "price"])
@pytest.mark.parametrize("name", ["self", "index", "row", "x", "_file", "_line", "prediction"])
def test_a_column_may_have_a_name_that_the_code_also_uses(project, column, name):
    table = houses(200).rename(columns={column: name})
    target = name if column == "price" else "price"
    made = project(table, target, sensitive=[name if column == "town" else "town"])
    model = made.run(train={"model": "linear"}).model()
    assert made.metrics("evaluate")["test"]["r2"] > 0.7
    pd.testing.assert_frame_equal(
        model.predict(table.astype(object)), model.predict(table), check_dtype=False
    )
