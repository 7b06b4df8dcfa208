import io
import json

import pandas as pd
import pytest
from fastapi.testclient import TestClient
from support import houses

from fairfit.serving.app import create_app

NEW = houses(20, seed=3)


@pytest.fixture(scope="module")
def client(priced):
    return TestClient(create_app(priced.model(), []), base_url="http://localhost")


def test_json_and_uploads_give_what_python_gives(client, priced):
    expected = priced.model().predict(NEW)
    rows = NEW.astype(object).where(NEW.notna(), None).to_dict("records")
    pd.testing.assert_frame_equal(
        pd.DataFrame(client.post("/predict", json={"rows": rows}).json()["predictions"]), expected
    )
    download = client.post("/batch", files={"file": NEW.to_csv(index=False).encode()})
    pd.testing.assert_frame_equal(
        pd.read_csv(io.BytesIO(download.content), keep_default_na=False), expected
    )


def test_half_of_a_character_is_refused(client):
    body = json.dumps({"rows": [{"area": 1, "rooms": 1, "garden": 1, "town": "\ud83d"}]})
    headers = {"content-type": "application/json"}
    assert client.post("/predict", content=body, headers=headers).status_code == 422


def test_openapi_lists_the_columns(client):
    rows = client.get("/openapi.json").json()["components"]["schemas"]["Rows"]["properties"]["rows"]
    assert rows["items"]["required"] == ["area", "rooms", "town", "garden"]


def test_what_is_typed_stays_text(client):
    page = client.post("/", data={"field0": '"><script>x</script>'}).text
    assert "<script>" not in page
    assert "is not a number" in page


def test_bad_requests(client):
    assert client.get("/", headers={"host": "elsewhere.example"}).status_code == 400
    assert client.post("/predict", content=b" " * 10_000_001).status_code == 413
    assert client.post("/predict", content=iter([b"{}"])).status_code == 411
    assert "needs 'rooms'" in client.post("/predict", json={"rows": [{"area": 1}]}).json()["detail"]
    assert "is empty" in client.post("/batch", files={"file": b""}).text
