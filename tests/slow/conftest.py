import pytest
from support import background, free_port, program


@pytest.fixture(params=["folder", "s3"])
def remote(request, tmp_path_factory, monkeypatch):
    store = tmp_path_factory.mktemp("store")
    if request.param == "folder":
        yield [["add", "--default", "storage", store]]
        return
    (store / "bucket").mkdir()
    keys = {
        "ACCESS_KEY_ID": "dummy",
        "SECRET_ACCESS_KEY": "dummy",
        "DEFAULT_REGION": "us-east-1",
        "EC2_METADATA_DISABLED": "true",
    }
    for name, value in keys.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    port = free_port()
    with background(
        program("rclone"),
        "serve",
        "s3",
        store,
        "--addr",
        f"127.0.0.1:{port}",
        "--auth-key",
        "dummy,dummy",
        port=port,
    ):
        yield [
            ["add", "--default", "storage", "s3://bucket/dvc"],
            ["modify", "storage", "endpointurl", f"http://127.0.0.1:{port}"],
        ]
