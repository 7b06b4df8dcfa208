"""Weak slices that nobody named: found on half of the rows, and confirmed on the other half."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio, sample_rows
from fairfit.bias.estimates import MIN_CLUSTERS, ClusteredMean, gap_interval
from fairfit.bias.evidence import Condition, WeakSlice
from fairfit.bias.findings import Measurement
from fairfit.bias.scored import ScoredRows
from fairfit.preparation.hashing import uniform_hash
from fairfit.tables.labels import labels_of
from fairfit.tables.profiles import as_day, as_floats, kind_of

_MAX_ROWS = 60_000
_MAX_CELLS = 10_000_000
_MAX_RULES = 400
_MAX_LEVELS = 30
_MAX_RANKED = 3000
_HALF = 0.5
_MIN_MISSING_SHARE = 0.01
_CUTS = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95]
_MAX_OVERLAP = 0.3  # with the slices before it
_TESTED = 4
_ALPHA = 0.04  # two-sided and shared among those tested, so one run in fifty has a false alarm
_MIN_EXCESS = 0.25  # how much more error than elsewhere is worth a finding


class _Rule(NamedTuple):
    condition: Condition
    subject: str
    holds: Array


def weak_slices(scored: ScoredRows) -> Iterator[Measurement]:
    most = min(_MAX_ROWS, _MAX_CELLS // max(len(scored.features), 1))
    rows = sample_rows(len(scored.table), most)
    features, outcomes = scored.table[scored.features].iloc[rows], scored.outcomes.take(rows)
    errors, clusters = scored.task.errors(outcomes), scored.clusters[rows]
    search = uniform_hash(clusters, 7) < _HALF
    confirm, rules = ~search, [each for name in features for each in _rules(name, features[name])]
    if not rules or min(search.sum(), confirm.sum()) < 2 * MIN_CLUSTERS:
        return
    mean_error = ClusteredMean(
        errors[confirm], outcomes.sample_weight[confirm], pd.factorize(clusters[confirm])[0]
    )
    for chosen in _worst_slices(rules, errors.astype(float), search):
        holds = np.all([each.holds for each in chosen], axis=0)
        inside, outside = mean_error.split(np.flatnonzero(holds[confirm]))
        if min(inside.n_clusters, outside.n_clusters) < MIN_CLUSTERS:
            continue
        scale = max(outside.value, float(errors.mean()) / 10)
        excess = (inside.value - outside.value) / scale
        interval = gap_interval(inside, outside, scale)
        if excess > _MIN_EXCESS and interval(_ALPHA / _TESTED)[0] > 0:
            conditions = [each.condition for each in chosen]
            found = WeakSlice(conditions, holds.mean(), inside.value, outside.value, inside.is_rate)
            subject = "&".join(sorted(each.subject for each in chosen))
            yield Measurement("weak_slice", subject, excess, interval, _MIN_EXCESS, found)


def _rules(name: str, values: pd.Series) -> Iterator[_Rule]:
    missing = values.isna().to_numpy()
    if _MIN_MISSING_SHARE < missing.mean() < 1 - _MIN_MISSING_SHARE:
        yield _Rule(Condition(name, "is missing"), f"{name}=(blank)", missing)
    if kind_of(values) in ("category", "boolean") or values.nunique() <= 2:
        codes, labels = pd.factorize(labels_of(values))
        counts = np.bincount(codes[codes >= 0])
        for code in np.argsort(-counts, kind="stable")[:_MAX_LEVELS]:
            if counts[code] >= 2 * MIN_CLUSTERS:
                label = labels[code]
                yield _Rule(Condition(name, "is", label), f"{name}={label}", codes == code)
        return
    floats, is_date = as_floats(values), kind_of(values) == "date"
    cuts = np.nanquantile(floats, _CUTS, method="higher")
    step = 1 if is_date else 10.0 ** np.floor(np.log10(np.ptp(cuts) or 1) - 1)
    for cut in np.unique(np.round(cuts / step) * step):
        bound, edge = as_day(cut) if is_date else float(cut), cut - 1e-9 * step
        yield _Rule(Condition(name, "below", bound), f"{name}=low", floats < edge)
        yield _Rule(Condition(name, "at least", bound), f"{name}=high", floats >= edge)


def _worst_slices(rules: list[_Rule], errors: Array, search: Array) -> Iterator[list[_Rule]]:
    """Yield the rules and pairs of rules whose errors stand out most, each on rows of its own."""
    errors = errors[search]
    errors = np.minimum(errors, np.quantile(errors, 0.995) or np.inf)  # one outlier is not a slice
    excess, n_rows = (errors - errors.mean()).astype(np.float32), len(errors)
    holds = np.array([each.holds[search] for each in rules], np.float32)

    def z_scores(sums: Array, sizes: Array) -> Array:
        return ratio(sums, np.sqrt(sizes * np.abs(1 - sizes / n_rows)), 0)

    kept = np.argsort(-z_scores(holds @ excess, holds.sum(axis=1)), kind="stable")[:_MAX_RULES]
    holds = holds[kept]
    sizes = holds @ holds.T
    usable = (sizes >= MIN_CLUSTERS) & (sizes <= n_rows / 2)
    scores = np.where(usable, z_scores((holds * excess) @ holds.T, sizes), 0)
    scores = np.triu(scores * (0.9 + 0.1 * np.eye(len(kept))))  # a second rule must earn its place

    taken = np.zeros(n_rows, bool)
    subjects: list[set[str]] = []
    for flat in np.argsort(-scores, axis=None, kind="stable")[:_MAX_RANKED]:
        first, second = np.unravel_index(flat, scores.shape)
        if scores[first, second] <= 0 or len(subjects) == _TESTED:
            return
        chosen = [rules[kept[each]] for each in sorted({first, second})]
        inside, subject = holds[first] * holds[second] > 0, {each.subject for each in chosen}
        is_new = subject not in subjects and taken[inside].mean() < _MAX_OVERLAP
        if is_new and len(subject) == len(chosen):
            taken |= inside
            subjects.append(subject)
            yield chosen
