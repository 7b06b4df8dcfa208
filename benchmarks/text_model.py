"""Score `auto` on the comments, with and without a sentence encoder."""

from itertools import product

import pandas as pd
from sklearn.metrics import roc_auc_score
from tables import public

import fairfit

ENCODER = "Xenova/all-MiniLM-L6-v2"
SIZES, NEW_ROWS, SEEDS = [500, 2500], 2000, 3


def main() -> None:
    comments = pd.read_csv(public("civil_comments.csv"))[["comment_text", "target"]]
    comments, found = comments.drop_duplicates("comment_text"), []
    for seed, size in product(range(SEEDS), SIZES):
        rows = comments.sample(NEW_ROWS + size, random_state=seed)
        new, train = rows[:NEW_ROWS], rows[NEW_ROWS:]
        for encoder in (None, ENCODER):
            model = fairfit.fit(train, "target", train={"text_model": encoder}).model
            auc = roc_auc_score(new["target"], model.predict(new)["proba_1"])
            found.append((size, encoder or "none", auc))
    results = pd.DataFrame(found, columns=["rows", "encoder", "AUC"])
    print(results.groupby(["rows", "encoder"])["AUC"].agg(["mean", "min", "max"]).round(3))


if __name__ == "__main__":
    main()
