"""Weak slices that nobody named: found on half of the rows, and confirmed on the other half."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairfit.arrays import Array, ratio, sample_rows
from fairfit.bias.findings import Claim
from fairfit.bias.groups import LEAST_UNITS
from fairfit.bias.means import Measure, gap_interval
from fairfit.metrics.scores import Outcomes
from fairfit.preparation.units import lottery
from fairfit.tables.labels import labels_of
from fairfit.tables.profiles import as_day, as_floats, kind_of
from fairfit.wording import cell, figure, percent

_MOST_ROWS = 60_000
_MOST_CONDITIONS = 400
_TRIED = 4
_FALSE_ALARMS = 0.04  # two-sided and shared among those tried, so one run in fifty
_EXCESS = 0.25  # how much more error than elsewhere is worth a finding


@dataclass(frozen=True)
class _Condition:
    column: str
    words: str
    subject: str
    holds: Array


def weak_slices(features: pd.DataFrame, outcomes: Outcomes, units: Array) -> list[Claim]:
    rows = sample_rows(len(features), min(_MOST_ROWS, 10_000_000 // max(features.shape[1], 1)))
    features, outcomes, units = features.iloc[rows], outcomes.take(rows), units[rows]
    errors = (
        outcomes.truth != outcomes.answers
        if outcomes.classes
        else np.abs(outcomes.scores - outcomes.truth)
    )
    finding = lottery(units, 7) < 0.5
    conditions = [each for name in features for each in _conditions(name, features[name])]
    if not conditions or min(finding.sum(), (~finding).sum()) < 2 * LEAST_UNITS:
        return []

    measure = Measure(
        errors[~finding], outcomes.weights[~finding], pd.factorize(units[~finding])[0]
    )
    show, what = (
        (percent, "share of wrong answers") if outcomes.classes else (figure, "average error")
    )
    claims = []
    for chosen in _suspects(conditions, errors.astype(float), finding):
        inside = np.all([each.holds for each in chosen], axis=0)
        mine, theirs = measure.split(np.flatnonzero(inside[~finding]))
        if min(mine.units, theirs.units) < LEAST_UNITS:
            continue
        scale = max(theirs.value, float(errors.mean()) / 10)
        excess, interval = (mine.value - theirs.value) / scale, gap_interval(mine, theirs, scale)
        if excess > _EXCESS and interval(_FALSE_ALARMS / _TRIED)[0] > 0:
            sentence = (
                f"Where {' and '.join(each.words for each in chosen)} ({inside.mean():.0%} of"
                f" rows), the {what} is {show(mine.value)}, against {show(theirs.value)} elsewhere."
            )
            subject = "&".join(sorted(each.subject for each in chosen))
            claims.append(Claim("weak_slice", subject, excess, interval, _EXCESS, sentence))
    return claims


def _conditions(name: str, values: pd.Series) -> Iterator[_Condition]:
    if 0.01 < values.isna().mean() < 0.99:
        yield _Condition(name, f"{name} is blank", f"{name}=(blank)", values.isna().to_numpy())
    if kind_of(values) in ("category", "boolean") or values.nunique() <= 2:
        codes, labels = pd.factorize(labels_of(values))
        sizes = np.bincount(codes[codes >= 0])
        for code in np.argsort(-sizes, kind="stable")[:30]:
            if sizes[code] >= 2 * LEAST_UNITS:
                yield _Condition(
                    name, f"{name} is {labels[code]}", f"{name}={labels[code]}", codes == code
                )
        return
    floats, dated = as_floats(values), kind_of(values) == "date"
    cuts = np.nanquantile(
        floats, [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95], method="higher"
    )
    step = 1 if dated else 10.0 ** np.floor(np.log10(np.ptp(cuts) or 1) - 1)
    for cut in np.unique(np.round(cuts / step) * step):
        below, above = (
            (f"before {as_day(cut)}", f"{as_day(cut)} or later")
            if dated
            else (f"under {cell(cut)}", f"{cell(cut)} or more")
        )
        yield _Condition(name, f"{name} is {below}", f"{name}=low", floats < cut - 1e-9 * step)
        yield _Condition(name, f"{name} is {above}", f"{name}=high", floats >= cut - 1e-9 * step)


def _suspects(
    conditions: list[_Condition], errors: Array, finding: Array
) -> Iterator[list[_Condition]]:
    """The single conditions and pairs whose errors stand out the most, each on rows of its own."""
    errors = errors[finding]
    errors = np.minimum(errors, np.quantile(errors, 0.995) or np.inf)  # one wild row is not a slice
    excess = (errors - errors.mean()).astype(np.float32)
    holds = np.array([each.holds[finding] for each in conditions], np.float32)

    def standing(sums: Array, sizes: Array) -> Array:
        usable = (sizes >= LEAST_UNITS) & (sizes <= len(errors) / 2)
        return np.where(usable, ratio(sums, np.sqrt(sizes * np.abs(1 - sizes / len(errors))), 0), 0)

    sizes = holds.sum(axis=1)
    alone = ratio(holds @ excess, np.sqrt(sizes * (1 - sizes / len(errors))), 0)
    kept = np.argsort(-alone, kind="stable")[:_MOST_CONDITIONS]
    holds = holds[kept]
    # A second condition must earn its place.
    scores = np.triu(
        standing((holds * excess) @ holds.T, holds @ holds.T) * (0.9 + 0.1 * np.eye(len(kept)))
    )
    taken = np.zeros(len(errors), bool)
    subjects: list[set[str]] = []
    for flat in np.argsort(-scores, axis=None, kind="stable")[:3000]:
        first, second = np.unravel_index(flat, scores.shape)
        if scores[first, second] <= 0 or len(subjects) == _TRIED:
            return
        chosen = [conditions[kept[each]] for each in sorted({first, second})]
        inside, subject = holds[first] * holds[second] > 0, {each.subject for each in chosen}
        if taken[inside].mean() < 0.3 and subject not in subjects and len(subject) == len(chosen):
            taken |= inside
            subjects.append(subject)
            yield chosen
