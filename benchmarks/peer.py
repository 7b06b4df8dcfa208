"""Fit AutoGluon on train.csv and predict new.csv. Runs in AutoGluon's own environment."""

import argparse

import pandas as pd
from autogluon.tabular import TabularPredictor

parser = argparse.ArgumentParser()
parser.add_argument("target")
parser.add_argument("--regression", action="store_true")
parser.add_argument("--preset")
parser.add_argument("--seconds", type=int)
options = parser.parse_args()

predictor = TabularPredictor(
    options.target,
    problem_type="regression" if options.regression else None,
    eval_metric="root_mean_squared_error" if options.regression else "log_loss",
    path="model",
).fit(pd.read_csv("train.csv"), presets=options.preset, time_limit=options.seconds)

new = pd.read_csv("new.csv")
if options.regression:
    predictions = predictor.predict(new).to_frame("prediction")
else:
    predictions = predictor.predict_proba(new).add_prefix("proba_")
predictions.to_csv("out.csv", index=False)
