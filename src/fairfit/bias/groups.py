"""Each group against the rest, on each measure."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from fairfit import limits
from fairfit.arrays import Array
from fairfit.bias.findings import ALPHA, Claim
from fairfit.bias.means import Mean, Measure, gap_interval
from fairfit.config.params import Criterion
from fairfit.files import Json
from fairfit.metrics.scores import Outcomes
from fairfit.wording import figure, percent

LEAST_UNITS = 30  # in a group, and behind a rate, before doubt about it holds back a pass
_LEAST_BEHIND_A_RATE = 15
_WORDS: dict[Criterion, str] = {
    "selection_rate": "the share of rows called {0}",
    "false_positive_rate": "the share of other rows wrongly called {0}",
    "false_negative_rate": "the share of {0} rows that are missed",
    "precision": "the share of rows called {0} that truly are",
    "calibration": "the predicted chance of {0} less its true share",
    "signed_error": "the prediction less the truth, on average,",
    "error": "the average error",
}
_LACKS = {
    "false_positive_rate": "the group has no rows that are not {0}",
    "false_negative_rate": "the group has no rows that are {0}",
    "precision": "no row of the group is called {0}",
}


@dataclass(frozen=True)
class Group:
    column: str
    value: str
    subject: str
    words: str
    rows: Array


def column_groups(labels: Mapping[str, Array]) -> list[Group]:
    """The groups of each column, and of each pair of columns."""
    for name, values in labels.items():
        limits.refuse_past(
            limits.GROUPS, len(set(values)), f"Groups in the sensitive column {name!r}"
        )
    frame = pd.DataFrame({name: pd.Categorical(values) for name, values in labels.items()})
    groups = []
    for names in [*([name] for name in labels), *map(list, combinations(sorted(labels), 2))]:
        for key, rows in sorted(frame.groupby(names, observed=True).indices.items()):
            pairs = list(zip(names, key if isinstance(key, tuple) else [key], strict=True))
            if len(names) == 1 or len(rows) >= LEAST_UNITS:
                value = " & ".join(value for _, value in pairs)
                subject = "&".join(f"{name}={value}" for name, value in pairs)
                words = " and ".join(f"{name} is {value}" for name, value in pairs)
                groups.append(Group(" & ".join(names), value, subject, words, rows))
    return groups


def _measures(
    outcomes: Outcomes, units: Array, classes: list[str], chances: bool
) -> Iterator[tuple[str, dict[str, Measure]]]:
    """The measures for the amount, for the positive class, or for each class against the rest."""
    weights = outcomes.weights
    if not classes:
        errors = outcomes.scores - outcomes.truth
        values = {"label_mean": outcomes.truth, "error": np.abs(errors), "signed_error": errors}
        yield (
            "",
            {name: Measure(each.astype(float), weights, units) for name, each in values.items()},
        )
    for position in [1] if len(classes) == 2 else range(len(classes)):
        true, called = outcomes.truth == position, outcomes.answers == position
        measures = {
            "label_rate": Measure(true, weights, units),
            "selection_rate": Measure(called, weights, units),
            "false_positive_rate": Measure(called, weights * ~true, units),
            "false_negative_rate": Measure(~called, weights * true, units),
            "precision": Measure(true, weights * called, units),
        }
        if chances:
            measures["calibration"] = Measure(outcomes.scores[:, position] - true, weights, units)
        yield classes[position], measures


def compare_groups(
    groups: list[Group],
    outcomes: Outcomes,
    units: Array,
    classes: list[str],
    tolerance: float,
    chances: bool,
) -> tuple[list[Json], list[Claim]]:
    """A row of figures for each group, and a claim for each of its gaps."""
    units = pd.factorize(units)[0]
    positive = not classes and outcomes.truth.min() > 0
    spread = float(outcomes.truth.std()) or 1.0
    table, claims = [], []
    for label, measures in _measures(outcomes, units, classes, chances) if groups else ():
        for group in groups:
            means = {name: measure.split(group.rows) for name, measure in measures.items()}
            history, others = means["label_rate" if classes else "label_mean"]
            row: Json = {
                "column": group.column,
                "group": group.value,
                "class": label,
                "size": len(group.rows),
            }
            row["too_few"] = history.units < LEAST_UNITS
            row |= {name: _figures(*pair, name, label) for name, pair in means.items()}
            # A gap in the labels is history. What the model adds is its own.
            row["label_gap"] = history.value - others.value
            mine, theirs = means["selection_rate" if classes else "signed_error"]
            row["gap_added_by_model"] = (
                mine.value - theirs.value - (row["label_gap"] if classes else 0)
            )
            table.append(row)

            scale, base = 1.0, ""
            if not classes:
                scale, base = (
                    (history.value, "the group's mean")
                    if positive
                    else (spread, "the standard deviation")
                )
            subject = f"{group.subject}:{label}" if len(classes) > 2 else group.subject
            for name in (name for name in _WORDS if name in means):
                mine, theirs = means[name]
                fewest, gap = min(mine.units, theirs.units), (mine.value - theirs.value) / scale
                claims.append(
                    Claim(
                        name,
                        subject,
                        gap,
                        gap_interval(mine, theirs, scale),
                        tolerance,
                        _sentence(group, name, label, mine, theirs, gap, base),
                        testable=not row["too_few"] and fewest >= _LEAST_BEHIND_A_RATE,
                        ample=fewest >= LEAST_UNITS,
                    )
                )
    return table, claims


def _figures(mine: Mean, theirs: Mean, name: str, label: str) -> Json:
    if not mine.units:
        return {"value": None, "reason": _LACKS[name].format(repr(label))}
    low, high = mine.bounds(ALPHA)
    return {"value": mine.value, "low": low, "high": high, "rest": theirs.value}


def _sentence(
    group: Group, name: Criterion, label: str, mine: Mean, theirs: Mean, gap: float, base: str
) -> str:
    what = _WORDS[name].format(repr(label))
    if not mine.units or not theirs.units:
        cause = (
            _LACKS[name].format(repr(label))
            if theirs.units
            else "there are no other rows to compare with"
        )
        return f"Where {group.words}, {what} cannot be judged: {cause}."
    show = figure if base else percent
    size = f"{abs(gap):.1%} of {base}" if base else f"{100 * abs(gap):.1f} points"
    return (
        f"Where {group.words}, {what} is {show(mine.value)}, against {show(theirs.value)}"
        f" elsewhere: a gap of {size}."
    )
