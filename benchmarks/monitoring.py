"""`fairfit monitor` beside NannyML's defaults, on simulated years of twelve months.

usage: monitoring.py PEER_PYTHON

NannyML gets the model's test rows as its reference, and the months as its chunks.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import ENVIRONMENT

import fairfit
from fairfit.config.params import Reading
from fairfit.monitoring.monitoring import monitor
from fairfit.tables.ingestion import frame_cells
from fairfit.tables.reading import type_cells

YEARS, TRAINING_ROWS, MONTH_ROWS = 20, 24_000, 2000
FLIPPED = 0.073  # of the labels, which takes 0.05 off the AUC
PEER = """
import json, sys, nannyml, pandas
found = []
for year in range(int(sys.argv[1])):
    reference, *tables = (pandas.read_csv(f"{year}-{n}.csv") for n in ("test", "sound", "fallen"))
    chunks = {"timestamp_column_name": "day", "chunk_period": "M"}
    scores = nannyml.PerformanceCalculator(
        metrics=["roc_auc"], y_true="y", y_pred="prediction", y_pred_proba="proba_1",
        problem_type="classification_binary", **chunks,
    ).fit(reference)
    drift = nannyml.UnivariateDriftCalculator(["a", "b", "c"], **chunks).fit(reference)
    def alerts(calculator, table):
        result = calculator.calculate(table).filter(period="analysis").to_df()
        return result.filter(like="alert").any(axis=1).tolist()
    sound, fallen = tables
    false_alarms = [any(alerts(each, sound)) for each in (scores, drift)]
    found.append([*false_alarms, alerts(scores, fallen)[-1]])
print(json.dumps(found))
"""


def year(n_rows: int, number: int, random: np.random.Generator) -> pd.DataFrame:
    table = pd.DataFrame(random.normal(size=(n_rows, 3)).round(3), columns=list("abc"))
    y = 1.2 * table["a"] - 0.7 * table["b"] - 0.8 + random.logistic(size=n_rows) > 0
    days = np.datetime64(f"{number}-01-01") + random.integers(0, 365, n_rows).astype("m8[D]")
    return table.assign(day=days, y=y.astype(int))


def ours(seed: int, folder: Path) -> list[bool]:
    random, quick = np.random.default_rng(seed), {"model": "logistic", "folds": 2}
    run = fairfit.fit(year(TRAINING_ROWS, 2023, random), "y", clean={"drop": "day"}, train=quick)
    run.test_predictions.to_csv(folder / f"{seed}-test.csv")
    sound, predictor, found = year(12 * MONTH_ROWS, 2024, random), run.model.predictor, []
    flips = (sound["day"].dt.month == 12) & (random.random(len(sound)) < FLIPPED)
    for name, table in {"sound": sound, "fallen": sound.assign(y=sound["y"] ^ flips)}.items():
        table.join(run.model.predict(table)).to_csv(folder / f"{seed}-{name}.csv")
        typed = type_cells(frame_cells(table), Reading(), predictor.plan.columns)
        found.append(monitor(predictor, typed, None, None, None))
    periods = [found[0].whole, found[0].recent, *found[0].periods]
    return [
        any(each.status == "decayed" for each in periods),
        any(each.drift for each in periods),
        found[1].verdict == "decayed",
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = {"fairfit": [ours(seed, Path(scratch)) for seed in range(YEARS)]}
        quiet = ENVIRONMENT | {"NML_DISABLE_USAGE_LOGGING": "1", "NML_DISABLE_USER_ANALYTICS": "1"}
        said = subprocess.check_output(
            [sys.argv[1], "-c", PEER, str(YEARS)], cwd=scratch, env=quiet
        )
    results["NannyML"] = json.loads(said)
    rates = {name: np.mean(each, axis=0) for name, each in results.items()}
    print(pd.DataFrame(rates, ["false decay", "false drift", "fall found"]))
