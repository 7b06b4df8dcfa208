"""The time that scikit-learn's encoders take over fairfit's, to fit and encode one fold."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import preprocessing
from sklearn.feature_extraction.text import CountVectorizer
from tables import public

from fairfit.features.categorical import fit_target_encoders
from fairfit.features.encoder import encode
from fairfit.features.matrix import FeatureMatrix
from fairfit.features.numeric import Splines
from fairfit.features.text import fit_vocabulary
from fairfit.features.training_data import TrainingData
from fairfit.features.vectorizer import Vectorizer
from fairfit.tasks.regression import Regression

COLUMNS, LEVELS = 20, 100


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    own, other = seconds(ours), seconds(theirs)
    print(f"{name}: {own:.3f} s against {other:.3f} s, {other / own:.1f} times", flush=True)


def generated(n_rows: int) -> TrainingData:
    random = np.random.default_rng(0)
    matrix = FeatureMatrix(
        random.normal(size=(n_rows, COLUMNS)),
        random.integers(0, LEVELS, (n_rows, COLUMNS), np.int32),
        sparse.csr_array((n_rows, 0)),
    )
    levels = {f"c{column}": list(map(str, range(LEVELS))) for column in range(COLUMNS)}
    vectorizer = Vectorizer({}, levels, {}, {}, [], [], [], [])
    y, groups = random.normal(size=n_rows), np.arange(n_rows, dtype=np.uint64)
    return TrainingData(matrix, y, np.ones(n_rows), groups, Regression(), vectorizer, 0)


def on_columns(data: TrainingData) -> None:
    matrix = data.matrix
    n_knots = len(Splines.fit(matrix).columns) // COLUMNS
    splines = preprocessing.SplineTransformer(n_knots, 1, knots="quantile")
    compare(
        f"Splines, {len(data):,} rows",
        lambda: encode([Splines.fit(matrix)], matrix, np.float32),
        lambda: splines.fit_transform(matrix.numbers),
    )
    means = preprocessing.TargetEncoder(target_type="continuous", smooth=10)
    compare(
        f"Target encoding, {len(data):,} rows",
        lambda: list(fit_target_encoders(data, list(range(COLUMNS)))),
        lambda: means.fit_transform(matrix.codes, data.y),
    )


def main() -> None:
    for n_rows in (3000, 100_000):
        on_columns(generated(n_rows))
    texts = pd.read_csv(public("civil_comments.csv"))["comment_text"]
    words = CountVectorizer(ngram_range=(1, 2), min_df=2)
    characters = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2)
    compare(
        f"Word n-grams, {len(texts):,} texts",
        lambda: fit_vocabulary(texts, False, []).transform(texts),
        lambda: words.fit_transform(texts),
    )
    compare(
        f"Word and character n-grams, {len(texts):,} texts",
        lambda: fit_vocabulary(texts, True, []).transform(texts),
        lambda: (words.fit_transform(texts), characters.fit_transform(texts)),
    )


if __name__ == "__main__":
    main()
