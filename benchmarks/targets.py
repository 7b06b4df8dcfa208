"""`auto` on well-known tables, by five-fold cross-validation over all of their rows."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_absolute_error, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import KFold, train_test_split
from tables import public

from fairfit.config.params import Ingest, Params, Reading
from fairfit.models.selection import select_model
from fairfit.preparation.cleaning import clean_table
from fairfit.preparation.units import units_of
from fairfit.project.guessing import Wishes, guess_settings
from fairfit.tables.reading import read_typed


def prepared(name: str, target: str, header_row: int | None = None, **train: str):
    typed, columns = read_typed(str(public(name)), Reading(header_row=header_row), [])
    params, columns, _ = guess_settings(typed, columns, Wishes(target), Ingest(source=name), None)
    params = params.model_copy(update={"train": params.train.model_copy(update=train)})
    cleaned = clean_table(typed, columns, params)
    return cleaned.table, cleaned.plan, params


def predicted(train: pd.DataFrame, test: pd.DataFrame, plan, params: Params) -> np.ndarray:
    units = units_of(train, plan, params.split)
    return select_model(
        train, plan, units, params.train, params.split, lambda _: None
    ).ensemble.scores(test)


def cross_validated(table: pd.DataFrame, plan, params: Params) -> tuple[np.ndarray, np.ndarray]:
    folds = list(KFold(5, shuffle=True, random_state=0).split(table))
    scores = [predicted(table.iloc[train], table.iloc[test], plan, params) for train, test in folds]
    return plan.truth(table)[np.concatenate([test for _, test in folds])], np.concatenate(scores)


def main() -> None:
    truth, scores = cross_validated(
        *prepared("house_prices_train.csv", "SalePrice", metric="rmsle")
    )
    print(
        "House Prices, RMSE of log price:"
        f" {root_mean_squared_error(np.log(truth), np.log(scores)):.5f}",
        flush=True,
    )
    for case in (
        ("BankChurners.csv", "Attrition_Flag"),
        ("adult.data", "column_15", 0),
        ("civil_comments.csv", "target"),
    ):
        truth, scores = cross_validated(*prepared(*case))
        print(f"{case[0]}, AUC: {roc_auc_score(truth, scores[:, 1]):.4f}", flush=True)

    table, plan, params = prepared("rent-ideal.csv", "price")
    train, test = train_test_split(table, test_size=0.25, random_state=0)
    apart = params.model_copy(
        update={"split": params.split.model_copy(update={"duplicates": "apart"})}
    )
    forest = RandomForestRegressor(n_jobs=-1, random_state=0).fit(
        train[plan.inputs], train["price"]
    )
    ours, theirs = predicted(train, test, plan, apart), forest.predict(test[plan.inputs])
    print(
        "Rent, MAE of auto and of a forest:",
        *(round(mean_absolute_error(test["price"], each), 1) for each in (ours, theirs)),
    )


if __name__ == "__main__":
    main()
