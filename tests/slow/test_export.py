"""An exported folder in an environment of its own, and the server behind nginx."""

import json
import os
import sys
from urllib.request import ProxyHandler, Request, build_opener

import pandas as pd
import pytest
from support import background, comments, free_port, houses, program, run

import fairfit

pytestmark = pytest.mark.slow
NEW = houses(30, seed=1).assign(comment=comments(30, seed=1)["comment"])
NO_CALLS_HOME = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
THROUGH_MLFLOW = """
import mlflow.pyfunc, pandas
mlflow.pyfunc.load_model("handed over").predict(pandas.read_csv("new.csv")).to_csv("mlflow.csv")
"""
NGINX = """
daemon off; master_process off; user root root; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off; client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
  server {
    listen 127.0.0.1:%d;
    location /prices/ { proxy_pass http://127.0.0.1:%d/; proxy_set_header Host prices.example.org; }
  }
}
"""


def asked(address, body=None):
    data, headers = body and json.dumps(body).encode(), {"Content-Type": "application/json"}
    return build_opener(ProxyHandler({})).open(Request(address, data, headers)).read().decode()


def served(address):
    rows = json.loads(NEW.to_json(orient="records"))
    return pd.DataFrame(json.loads(asked(f"{address}/predict", {"rows": rows}))["predictions"])


def test_the_folder_serves_and_loads_in_mlflow_without_dvc(here):
    model = fairfit.fit(houses(400).assign(comment=comments(400)["comment"]), "price").model
    model.save("m.fairfit")
    NEW.to_csv("new.csv", index=False)
    run("fairfit", "export", "handed over", "--model", "m.fairfit")
    run(sys.executable, "-m", "venv", "env")
    alone = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | NO_CALLS_HOME
    run("env/bin/pip", "install", "--no-compile", "-r", "handed over/requirements.txt", env=alone)
    installed = run("env/bin/pip", "freeze", env=alone).stdout.lower()
    assert not any(name in installed for name in ("dvc", "pandera", "scikit-learn"))
    pinned = (here / "handed over/requirements.txt").read_text().lower().split()
    assert set(installed.split()) <= set(pinned)

    exported, port = ["--model", "handed over/model.fairfit"], free_port()
    with background("env/bin/fairfit", "serve", *exported, "--port", port, port=port):
        found = [served(f"http://127.0.0.1:{port}")]
    run("env/bin/fairfit", "predict", "new.csv", "--output", "o.csv", "--reasons", *exported)
    assert "Verdict" in run("env/bin/fairfit", "monitor", "new.csv", *exported).stdout
    run("env/bin/pip", "install", "--no-compile", "mlflow-skinny", env=alone)
    run("env/bin/python", "-c", THROUGH_MLFLOW, env=alone)
    numbers = ["prediction", "lower", "upper"]
    for each in [*found, pd.read_csv("o.csv"), pd.read_csv("mlflow.csv")]:
        pd.testing.assert_frame_equal(each[numbers], model.predict(NEW)[numbers])


def test_behind_nginx(priced, here):
    front, back, model = free_port(), free_port(), priced.model()
    (here / "nginx.conf").write_text(NGINX % (front, back))
    path, address = priced.folder / "models/final.fairfit", f"http://127.0.0.1:{front}/prices"
    serve = ["serve", "--model", path, "--port", back, "--allow-host", "prices.example.org"]
    nginx = [program("nginx"), "-p", here, "-e", "stderr", "-c", here / "nginx.conf"]
    with background("fairfit", *serve, port=back), background(*nginx, port=front):
        assert json.loads(asked(f"{address}/health"))["model"] == model.md5
        assert 'action="./"' in asked(f"{address}/")
        pd.testing.assert_frame_equal(served(address), model.predict(NEW))
