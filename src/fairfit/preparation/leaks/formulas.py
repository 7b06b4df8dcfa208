"""A few numeric columns from which the target was computed, in any unit and with a little noise."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio
from fairfit.preparation.exclusions import Exclusion
from fairfit.preparation.leaks.suspect import MIN_ROWS, Suspect

_MIN_FIT_ROWS = 2 * MIN_ROWS
_MIN_TARGET_VALUES = 10
_MAX_TERMS = 8
_MAX_CANDIDATES = 2 * _MAX_TERMS  # a greedy search picks some columns that are not terms
_MIN_ROWS_PER_CANDIDATE = 4
_TRIMMED = 0.9  # of the rows, in which a formula must hold
_NEAR = 0.005  # unexplained: a mean of marks, rounded, or a sum with noise of 2%
_EXACT = 1e-6
_TERM_GAIN = 2  # each term of a formula divides what is unexplained by this, or more
_MIN_POSITIVE_SHARE = 0.9  # of a column's values, for it to be tried as a factor
_MAX_BLANK_SHARE = 0.8
_PATCHY_COLUMNS = 4  # on whose filled rows a formula is also looked for
_PRECISION_SAMPLE_ROWS = 200
_EPSILON = 1e-12

# A class that is a threshold on a weighted sum
_MAX_RULE_TERMS = 4
_MAX_RULE_ERRORS = 0.01  # of the rarer class
_MAX_LINEAR_LEFT = 0.75  # a straight line explains more than the rest of such a class
_NEWTON_STEPS = 25
_BORDER = 0.1  # in standard deviations of the sum. Natural classes leave it empty, if any do.
_MIN_BORDER_SHARE = 0.02


def find_formula(table: pd.DataFrame, y: Array) -> Suspect | None:
    """Return all terms of a weighted sum that gives `y`, or one factor of a product."""
    # A blank may mean zero, or that the term is not known.
    is_patchy = table.isna().mean().between((1 - _TRIMMED) / 3, _MAX_BLANK_SHARE)
    with np.errstate(invalid="ignore", divide="ignore"):
        strengths = table.loc[:, is_patchy].rank().corrwith(pd.Series(y, table.index).rank()).abs()
    filled = table[strengths.nlargest(_PATCHY_COLUMNS).index].notna().to_numpy()
    views = [np.ones(len(y), bool), filled.all(axis=1), *filled.T]
    distinct = {rows.tobytes(): rows for rows in views if rows.sum() >= _MIN_FIT_ROWS}.values()
    return next(filter(None, (_formula(table[rows], y[rows]) for rows in distinct)), None)


def _formula(table: pd.DataFrame, y: Array) -> Suspect | None:
    values, counts = np.unique(y, return_counts=True)
    if counts.max() > (1 - _TRIMMED) * len(y):  # any formula would fit these rows
        table, y = table[y != values[counts.argmax()]], y[y != values[counts.argmax()]]
    if table.empty or len(y) < _MIN_FIT_ROWS or len(values) < _MIN_TARGET_VALUES:
        return None
    x = table.to_numpy(float, na_value=0)
    # Noise is either in proportion to the target, or the same for every row.
    scales = np.abs(y) + np.median(np.abs(y)), np.ones(len(y))
    if found := next(filter(None, (_weighted_sum(x, y, scale) for scale in scales)), None):
        terms = list(table.columns[found[0]])
        exclusion = Exclusion("target_sum", terms) if terms[1:] else Exclusion("target_copy")
        return Suspect(dict.fromkeys(terms, exclusion), found[1])
    positive = np.flatnonzero((x > 0).mean(axis=0) > _MIN_POSITIVE_SHARE)
    rows = (y > 0) & (x[:, positive] > 0).all(axis=1)
    if rows.sum() < _MIN_FIT_ROWS:
        return None
    if found := _weighted_sum(np.log(x[rows][:, positive]), np.log(y[rows]), np.ones(rows.sum())):
        # In price = area * price per area, the computed column has the most decimals.
        factors = list(table.columns[positive[found[0]]])
        computed = max(factors, key=lambda name: _precision(table[name]))
        exclusion = (
            Exclusion("target_product", factors) if factors[1:] else Exclusion("target_copy")
        )
        return Suspect({computed: exclusion}, found[1])
    return None


def _precision(values: pd.Series) -> tuple[int, int]:
    """Return the numbers of decimal places and of distinct values in a sample."""
    sample = values.dropna().head(_PRECISION_SAMPLE_ROWS)
    places = sum(len(f"{value:.7g}".partition(".")[2]) for value in sample)
    return places, sample.nunique()


def _weighted_sum(x: Array, y: Array, scale: Array) -> tuple[list[int], float] | None:
    """Return the fewest columns that give `y`, and the share that they leave unexplained."""
    x = np.column_stack([np.ones(len(y)), _standardised(x)]) / scale[:, None]
    y = (y - np.median(y)) / scale
    most = min(_MAX_CANDIDATES, len(y) // _MIN_ROWS_PER_CANDIDATE)
    terms = list(islice(_forward_selection(x, y), most))

    def left(columns: list[int]) -> float:
        return max(_trimmed_share(x[:, [0, *columns]], y), _EPSILON)

    if not terms or (share := left(terms)) > _NEAR:
        return None
    while len(terms) > 1:
        without = {term: left([each for each in terms if each != term]) for term in terms}
        weakest = min(without, key=without.__getitem__)
        if without[weakest] > min(_TERM_GAIN * share, _NEAR):
            break
        terms.remove(weakest)
        share = without[weakest]
    # Many columns that each add a little make a good model, and not a formula.
    if len(terms) > _MAX_TERMS or (terms[1:] and without[weakest] < _TERM_GAIN * share):
        return None
    return sorted(term - 1 for term in terms), share * (share > _EXACT)


def _standardised(x: Array) -> Array:
    return ratio(x - x.mean(axis=0), x.std(axis=0), 0)


def _forward_selection(x: Array, y: Array) -> Iterator[int]:
    """Yield the columns after the first, each time the one that explains most of what is left."""
    remaining, chosen, min_norms = x.copy(), 0, _EPSILON * (x**2).sum(axis=0)
    while True:
        direction = remaining[:, chosen] / np.linalg.norm(remaining[:, chosen])
        remaining -= np.outer(direction, direction @ remaining)
        norms = (remaining**2).sum(axis=0)
        gains = np.where(norms > min_norms, ratio((y @ remaining) ** 2, norms, 0), 0)
        if not gains.any():
            return
        yield (chosen := int(gains.argmax()))


def _trimmed_share(x: Array, y: Array) -> float:
    """Return the leave-one-out squared error of a line over the baseline's, but for odd rows."""
    rows, n_kept = np.arange(len(y)), int(_TRIMMED * len(y))
    for _ in range(3):
        inverse = np.linalg.pinv(x[rows].T @ x[rows], hermitian=True)
        errors = np.abs(y - x @ inverse @ (y[rows] @ x[rows]))
        errors[rows] /= np.maximum(1 - ((x[rows] @ inverse) * x[rows]).sum(axis=1), _EPSILON)
        rows = np.argsort(errors)[:n_kept]
    return float(ratio((errors[rows] ** 2).sum(), np.sort(y**2)[:n_kept].sum(), 1))


def find_threshold_rule(table: pd.DataFrame, y: Array) -> Suspect | None:
    """Return the columns whose weighted sum, cut at a threshold, is a class of 0 and 1."""
    if table.empty or (n_rarer := min(y.sum(), len(y) - y.sum())) < _MIN_FIT_ROWS:
        return None
    x = np.column_stack([np.ones(len(y)), _standardised(table.to_numpy(float, na_value=0))])
    terms = [0]
    for term in islice(_forward_selection(x, y.astype(float)), _MAX_RULE_TERMS):
        own = x[:, (terms := [*terms, term])]
        if np.var(y - own @ np.linalg.lstsq(own, y)[0]) > _MAX_LINEAR_LEFT * y.var():
            continue
        score = _log_odds(own, y)
        if ((score > 0) != y).sum() <= _MAX_RULE_ERRORS * n_rarer:
            border = (np.abs(score) < _BORDER * score.std()).sum()
            names = list(table.columns[np.sort(terms[1:]) - 1])
            found = Suspect(dict.fromkeys(names, Exclusion("target_rule", names)), _MAX_RULE_ERRORS)
            return found if border >= max(_MIN_BORDER_SHARE * len(y), MIN_ROWS) else None
    return None


def _log_odds(x: Array, y: Array) -> Array:
    """Return a logistic regression's. Importing scikit-learn would double this stage's time."""
    weights = np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        probability = (1 + np.tanh(x @ weights / 2)) / 2
        hessian = (x.T * (probability * (1 - probability))) @ x + 1e-6 * np.eye(len(weights))
        weights += np.linalg.solve(hessian, (y - probability) @ x)
    return np.asarray(x @ weights)
