"""Each subgroup against the rest, on each metric."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import get_args

import pandas as pd

from fairfit.arrays import Array, Real
from fairfit.bias.estimates import MIN_CLUSTERS, ClusteredMean, Mean, gap_interval
from fairfit.bias.evidence import Condition, GroupGap, Scale
from fairfit.bias.findings import ALPHA, Measurement
from fairfit.bias.scored import ScoredRows
from fairfit.config.params import Criterion
from fairfit.preparation.sensitive import require_few_subgroups

_MIN_CLUSTERS_BEHIND_A_RATE = 15


@dataclass(frozen=True)
class Subgroup:
    conditions: list[Condition]
    subject: str  # in the ids of its findings
    rows: Array


@dataclass(frozen=True)
class SubgroupEstimate:
    value: Real
    low: Real
    high: Real
    rest: Real


@dataclass(frozen=True)
class SubgroupMetrics:
    conditions: list[Condition]
    label: str  # the class that is held against the rest, if any
    size: int
    too_few: bool
    metrics: dict[str, SubgroupEstimate | None]  # None where one is about none of its rows
    label_gap: Real  # this is history
    gap_added_by_model: Real


def column_subgroups(labels: Mapping[str, Array]) -> list[Subgroup]:
    """Return the subgroups of each column, and of each pair of columns."""
    for name, values in labels.items():
        require_few_subgroups(name, values)
    frame = pd.DataFrame({name: pd.Categorical(values) for name, values in labels.items()})
    subgroups = []
    for names in [*([name] for name in labels), *map(list, combinations(sorted(labels), 2))]:
        for key, rows in sorted(frame.groupby(names, observed=True).indices.items()):
            if len(names) == 1 or len(rows) >= MIN_CLUSTERS:
                pairs = zip(names, key if isinstance(key, tuple) else [key], strict=True)
                conditions = [Condition(name, "is", value) for name, value in pairs]
                subject = "&".join(f"{each.column}={each.value}" for each in conditions)
                subgroups.append(Subgroup(conditions, subject, rows))
    return subgroups


def compare_subgroups(
    subgroups: list[Subgroup], scored: ScoredRows, tolerance: float
) -> tuple[list[SubgroupMetrics], list[Measurement]]:
    """Return the metrics of each subgroup, and a measurement of each of its gaps."""
    task, y_true = scored.task, scored.outcomes.y_true
    spread, all_positive = float(y_true.std()) or 1.0, y_true.min() > 0
    table: list[SubgroupMetrics] = []
    measurements: list[Measurement] = []
    for label, metrics in _clustered_metrics(scored) if subgroups else ():
        for subgroup in subgroups:
            means = {name: metric.split(subgroup.rows) for name, metric in metrics.items()}
            table.append(row := _subgroup_metrics(subgroup, label, means, task.is_classifier))
            scale: tuple[Scale, float] = ("rate", 1.0)
            if not task.is_classifier:
                own_mean = means["label_mean"][0].value
                scale = ("mean", own_mean) if all_positive else ("standard deviation", spread)
            subject = f"{subgroup.subject}:{label}" if task.n_outputs > 1 else subgroup.subject
            measurements += _gaps(row, subject, means, scale, tolerance)
    return table, measurements


def _clustered_metrics(scored: ScoredRows) -> Iterator[tuple[str, dict[str, ClusteredMean]]]:
    clusters = pd.factorize(scored.clusters)[0]
    for label, metrics in scored.task.row_metrics(scored.outcomes):
        if scored.response != "probabilities":
            metrics.pop("calibration", None)
        yield label, {name: ClusteredMean(*each, clusters) for name, each in metrics.items()}


def _subgroup_metrics(
    subgroup: Subgroup, label: str, means: Mapping[str, tuple[Mean, Mean]], is_classifier: bool
) -> SubgroupMetrics:
    gaps = {name: inside.value - outside.value for name, (inside, outside) in means.items()}
    of_labels = "label_rate" if is_classifier else "label_mean"
    added = gaps["selection_rate"] - gaps[of_labels] if is_classifier else gaps["signed_error"]
    return SubgroupMetrics(
        subgroup.conditions,
        label,
        len(subgroup.rows),
        too_few=means[of_labels][0].n_clusters < MIN_CLUSTERS,
        metrics={name: _estimate(*pair) for name, pair in means.items()},
        label_gap=gaps[of_labels],
        gap_added_by_model=added,
    )


def _estimate(inside: Mean, outside: Mean) -> SubgroupEstimate | None:
    if not inside.n_clusters:
        return None
    return SubgroupEstimate(inside.value, *inside.bounds(ALPHA), outside.value)


def _gaps(
    row: SubgroupMetrics,
    subject: str,
    means: Mapping[str, tuple[Mean, Mean]],
    scale: tuple[Scale, float],
    tolerance: float,
) -> Iterator[Measurement]:
    scale_name, unit = scale
    for criterion in (name for name in get_args(Criterion) if name in means):
        inside, outside = means[criterion]
        fewest = min(inside.n_clusters, outside.n_clusters)
        yield Measurement(
            criterion,
            subject,
            (inside.value - outside.value) / unit,
            gap_interval(inside, outside, unit),
            tolerance,
            GroupGap(row.conditions, row.label, inside.value, outside.value, scale_name),
            testable=not row.too_few and fewest >= _MIN_CLUSTERS_BEHIND_A_RATE,
            ample=fewest >= MIN_CLUSTERS,
        )
