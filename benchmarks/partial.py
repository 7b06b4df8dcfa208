"""Partly known rows: the model with a few columns known, against one trained on those alone."""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss
from tables import adult, ames, bikes, churn, from_r

import fairfit

MAX_ROWS, MAIN, SIZES = 5000, 10, (3, 4, 6, 8)
TABLES = {
    "Ames": (ames, "SalePrice"),
    "Diamonds": (lambda: from_r("ggplot2", "diamonds"), "price"),
    "Seoul bikes": (bikes, "Rented Bike Count"),
    "Computers": (lambda: from_r("Ecdat", "Computers"), "price"),
    "Adult": (adult, "c14"),
    "Card churn": (churn, "Attrition_Flag"),
}


def error(predictions: pd.DataFrame, y: pd.Series) -> float:
    """Return the RMSE or the log loss."""
    if "lower" in predictions:
        return float(np.sqrt(np.mean((predictions["prediction"] - y) ** 2)))
    return float(log_loss(y, predictions.filter(like="proba_")))


def measure(name: str) -> pd.DataFrame:
    load, target = TABLES[name]
    table, random = load().sample(frac=1, random_state=0).head(MAX_ROWS), np.random.default_rng(0)
    train, test = table[len(table) // 4 :], table[: len(table) // 4]
    model, found = fairfit.fit(train, target).model, []
    for size in SIZES:
        known = list(random.choice(model.predictor.ranked_inputs[:MAIN], size, replace=False))
        partly = model.predict(test[known], partial=True)
        own = fairfit.fit(train, target, clean={"features": known, "keep": known}).model
        ratio = error(partly, test[target]) / error(own.predict(test), test[target])
        ends = [partly[end] for end in ("lower", "upper") if end in partly]
        found.append((size, ratio, test[target].between(*ends).mean() if ends else np.nan))
    return pd.DataFrame(found, columns=["known", "error ratio", "coverage"])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in sys.argv[1:] or TABLES:
        print(name, measure(name).round(3).to_string(index=False), sep="\n", flush=True)
