"""`auto` on well-known tables, by five-fold cross-validation over all of their rows."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_absolute_error, roc_auc_score, root_mean_squared_log_error
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from tables import public

from fairfit import FairfitClassifier, FairfitRegressor, read_table

FOLDS = KFold(5, shuffle=True, random_state=0)


def features_and_target(name: str, target: str, **reading: int) -> tuple[pd.DataFrame, np.ndarray]:
    table = read_table(public(name), **reading)
    return table.drop(columns=target), table[target].to_numpy()


def main() -> None:
    x, y = features_and_target("house_prices_train.csv", "SalePrice")
    y_pred = cross_val_predict(FairfitRegressor(train={"metric": "rmsle"}), x, y, cv=FOLDS)
    print(f"House Prices, RMSE of log price: {root_mean_squared_log_error(y, y_pred):.5f}")

    for name, target, reading in (
        ("BankChurners.csv", "Attrition_Flag", {}),
        ("adult.data", "column_15", {"header_row": 0}),
        ("civil_comments.csv", "target", {}),
    ):
        x, y = features_and_target(name, target, **reading)
        y_score = cross_val_predict(FairfitClassifier(), x, y, cv=FOLDS, method="predict_proba")
        print(f"{name}, AUC: {roc_auc_score(y, y_score[:, 1]):.4f}", flush=True)

    x, y = features_and_target("rent-ideal.csv", "price")
    x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.25, random_state=0)
    models = (
        FairfitRegressor(split={"duplicates": "apart"}),
        RandomForestRegressor(n_jobs=-1, random_state=0),
    )
    errors = [mean_absolute_error(y_test, m.fit(x_train, y_train).predict(x_test)) for m in models]
    print("Rent, MAE of auto and of a forest:", *np.round(errors, 1))


if __name__ == "__main__":
    main()
