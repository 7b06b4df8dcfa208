import hashlib
import io
import json

import pandas as pd
import pytest
from fastapi.testclient import TestClient
from support import customers, houses

import fairfit
from fairfit.serving.app import create_app
from fairfit.wording import figure

NEW = houses(20, seed=3)


@pytest.fixture(scope="module")
def client(priced):
    return TestClient(create_app(priced.model(), []), base_url="http://localhost")


def downloaded(response):
    return (
        pd.read_csv(io.BytesIO(response.content)).fillna({"warning": ""}).astype({"warning": str})
    )


def test_every_way_in_prices_a_partly_known_house_alike(client, priced, tmp_path):
    house, model = {"area": 120, "town": "Ash"}, priced.model()
    ends = ["prediction", "lower", "upper"]
    expected = model.predict(pd.DataFrame([house]), partial=True)[ends].iloc[0].tolist()
    page = client.post("/", data={"field0": "120", "field2": "Ash"}).text
    assert all(figure(each) in page for each in expected)
    other = {"area": 50, "rooms": 2, "garden": None}
    _, answer = client.post("/predict", json={"rows": [other, house]}).json()["predictions"]
    assert [answer[name] for name in ends] == pytest.approx(expected)
    names = client.get("/template.csv").text.strip().split(",")
    for table in (pd.DataFrame([house]), pd.DataFrame([house], columns=names)):
        table.to_csv(tmp_path / "new.csv", index=False)
        download = client.post("/batch", files={"file": (tmp_path / "new.csv").read_bytes()})
        for found in (downloaded(download), model.predict_file(tmp_path / "new.csv", partial=True)):
            assert found[ends].iloc[0].tolist() == pytest.approx(expected)


def test_an_upload_can_name_its_sheet_and_keeps_the_notes(client, tmp_path):
    with pd.ExcelWriter(tmp_path / "new.xlsx") as book:
        NEW.to_excel(book, sheet_name="Old", index=False)
        houses(60).assign(area=160).to_excel(book, sheet_name="Large", index=False)
    files = {"file": (tmp_path / "new.xlsx").read_bytes()}
    refused = client.post("/batch", files=files, data={"field0": "77"}).text
    assert "Choose one with “Sheet”." in refused
    assert 'value="77"' in refused
    found = downloaded(client.post("/batch", files=files, data={"sheet": "Large"}))
    assert (len(found), found["notes on the file"][0]) == (
        60,
        "Drifted from the training data: area.",
    )


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ('{"rows": [{"area": NaN, "town": NaN, "rooms": Infinity, "house_id": NaN}]}', 200),
        ('{"rows": [{"area": [NaN]}]}', 422),
        ('{"rows": NaN}', 422),
    ],
)
def test_nan_in_a_request(client, body, status):
    headers = {"content-type": "application/json"}
    assert client.post("/predict", content=body, headers=headers).status_code == status


def test_json_and_uploads_give_what_python_gives(client, priced):
    expected = priced.model().predict(NEW)
    rows = NEW.astype(object).where(NEW.notna(), None).to_dict("records")
    pd.testing.assert_frame_equal(
        pd.DataFrame(client.post("/predict", json={"rows": rows}).json()["predictions"]), expected
    )
    download = client.post("/batch", files={"file": NEW.to_csv(index=False).encode()})
    pd.testing.assert_frame_equal(downloaded(download)[list(NEW)], NEW)
    pd.testing.assert_frame_equal(downloaded(download)[list(expected)], expected)


def test_a_threshold_other_than_one_half_is_explained():
    train = {"model": "linear", "decision": {"threshold": 0.2}}
    app = create_app(fairfit.fit(customers(300), "outcome", train=train).model, [])
    page = TestClient(app, base_url="http://localhost").post("/", data={"field0": "50"}).text
    assert "from a probability of 20.0%, and not from 50%" in page


def test_half_of_a_character_is_refused(client):
    body = json.dumps({"rows": [{"area": 1, "rooms": 1, "garden": 1, "town": "\ud83d"}]})
    headers = {"content-type": "application/json"}
    assert client.post("/predict", content=body, headers=headers).status_code == 422


def test_every_answer_names_the_model(client, priced):
    md5 = hashlib.md5((priced.folder / "models/final.fairfit").read_bytes()).hexdigest()
    answer, health = client.post("/predict", json={"rows": [{"area": 9}]}), client.get("/health")
    assert {answer.json()["model"], answer.headers["X-Fairfit-Model"], health.json()["model"]} == {
        md5
    }


def test_the_hashes_follow_the_data_and_the_params():
    def hashes(table, seed):
        model = fairfit.fit(table, "price", train={"model": "linear", "seed": seed}).model
        found = TestClient(create_app(model, []), base_url="http://localhost").get("/health").json()
        return found["data"], found["params"]

    table = houses(100)
    first, reseeded, edited = hashes(table, 1), hashes(table, 2), hashes(table.iloc[1:], 1)
    assert first[0] == reseeded[0] != edited[0]
    assert first[1] == edited[1] != reseeded[1]


def test_openapi_lists_the_columns(client):
    rows = client.get("/openapi.json").json()["components"]["schemas"]["Rows"]["properties"]["rows"]
    assert list(rows["items"]["properties"]) == ["area", "rooms", "town", "garden"]


def test_what_is_typed_stays_text(client):
    page = client.post("/", data={"field0": '"><script>x</script>'}).text
    assert "<script>" not in page
    assert "is not a number" in page


def test_bad_requests(client):
    assert client.get("/", headers={"host": "elsewhere.example"}).status_code == 400
    assert client.post("/predict", content=b" " * 10_000_001).status_code == 413
    assert client.post("/predict", content=iter([b"{}"])).status_code == 411
    for body in ({"rows": [{"area": 1}], "partial": False}, {"rows": [{"size": 1}]}):
        assert "'rooms'" in client.post("/predict", json=body).json()["detail"]
    assert "Fill in at least one" in client.post("/", data={"field0": " "}).text
    assert "is empty" in client.post("/batch", files={"file": b""}).text
