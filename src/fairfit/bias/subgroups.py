"""Each subgroup against the rest, on each metric."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import get_args

import pandas as pd

from fairfit.arrays import Array, Real
from fairfit.bias.estimates import MIN_CLUSTERS, ClusteredMean, Mean, gap_interval
from fairfit.bias.evidence import Condition, GroupGap
from fairfit.bias.findings import ALPHA, ERROR_RATES, Measurement
from fairfit.bias.scored import ScoredRows
from fairfit.config.params import Criterion
from fairfit.limits import MIN_ROWS_IN_GIT
from fairfit.preparation.sensitive import bin_positions, require_few_subgroups, subgroup_labels

_MIN_BIN_SHARE = 0.1  # of the rows. A thinner bin of a number is an accident of where it is cut.


@dataclass(frozen=True)
class Subgroup:
    conditions: list[Condition]
    subject: str  # in the ids of its findings
    rows: Array
    step: int | None = None  # among the bins of a number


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


def column_subgroups(table: pd.DataFrame, columns: list[str]) -> list[Subgroup]:
    """Return the subgroups of each column, and of each pair of columns."""
    labels = {name: subgroup_labels(table[name]) for name in columns}
    steps = {name: bin_positions(table[name], labels[name]) for name in columns}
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
                step = steps[names[0]].get(str(conditions[0].value)) if len(names) == 1 else None
                subgroups.append(Subgroup(conditions, subject, rows, step))
    return subgroups


def compare_subgroups(
    subgroups: list[Subgroup], scored: ScoredRows, tolerance: float
) -> tuple[list[SubgroupMetrics], list[Measurement]]:
    """Return the metrics of each subgroup, and a measurement of each of its gaps."""
    task, n_rows = scored.task, len(scored.outcomes)
    table: list[SubgroupMetrics] = []
    measurements: list[Measurement] = []
    for label, metrics in _clustered_metrics(scored) if subgroups else ():
        for subgroup in subgroups:
            means = {name: metric.split(subgroup.rows) for name, metric in metrics.items()}
            size = means.pop("label_size", None)
            table.append(_subgroup_metrics(subgroup, label, means, task.is_classifier))
            subject = f"{subgroup.subject}:{label}" if task.n_outputs > 1 else subgroup.subject
            unit = None if size is None else size[0].value or size[1].value or 1.0
            measurements += _gaps(
                replace(subgroup, subject=subject), label, means, unit, tolerance, n_rows
            )
    if subgroups and task.n_outputs > 1:  # a gap that is spread over many classes shows in none
        errors, weight = task.errors(scored.outcomes), scored.outcomes.sample_weight
        wrong = ClusteredMean(errors, weight, pd.factorize(scored.clusters)[0])
        for subgroup in subgroups:
            means = {"false_negative_rate": wrong.split(subgroup.rows)}
            measurements += _gaps(subgroup, "", means, None, tolerance, n_rows)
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
    subgroup: Subgroup,
    label: str,
    means: Mapping[str, tuple[Mean, Mean]],
    unit: float | None,
    tolerance: float,
    n_rows: int,
) -> Iterator[Measurement]:
    """Yield a measurement of each criterion. A gap in numbers is a share of `unit`."""
    is_thin = subgroup.step is not None and len(subgroup.rows) < _MIN_BIN_SHARE * n_rows
    for criterion in (name for name in get_args(Criterion) if name in means):
        inside, outside = means[criterion]
        fewest = min(inside.n_clusters, outside.n_clusters)
        yield Measurement(
            criterion,
            subgroup.subject,
            (inside.value - outside.value) / (unit or 1),
            gap_interval(inside, outside, unit or 1),
            tolerance,
            GroupGap(
                subgroup.conditions,
                label,
                inside.value,
                outside.value,
                unit is None,
                inside.n_clusters,
                subgroup.step,
            ),
            testable=fewest >= MIN_ROWS_IN_GIT,
            ample=fewest >= MIN_CLUSTERS and len(subgroup.conditions) == 1 and not is_thin,
            over_double=gap_interval(inside, outside, times=2)
            if criterion in ERROR_RATES
            else None,
        )
