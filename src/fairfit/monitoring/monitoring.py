"""`fairfit monitor`: each period's scores and drift, and one verdict."""

from dataclasses import dataclass, replace

import numpy as np

from fairfit.arrays import Array
from fairfit.bias import findings
from fairfit.bias.audit import AuditRequest, AuditResult, audit_table, row_clusters
from fairfit.bias.checking import check_bias
from fairfit.config.params import BiasCheck
from fairfit.errors import UserError, require_columns
from fairfit.monitoring.decay import ScoreChange, Status, score_changes, worst
from fairfit.monitoring.drift import Drift, drifts, scores_to_expect
from fairfit.monitoring.periods import periods_of
from fairfit.monitoring.rows import (
    are_before_training_ended,
    as_in_training,
    times_of,
    were_trained_on,
)
from fairfit.predictor.predictor import Predictor
from fairfit.preparation.identifiers import find_identifiers
from fairfit.tables.cells import with_columns
from fairfit.tables.profiles import kind_of
from fairfit.tables.reading import TypedTable

_RECENT_SHARE = 0.25  # of the periods that have labels


@dataclass(frozen=True)
class Period:
    name: str
    n_rows: int
    n_labelled: int
    scores: dict[str, ScoreChange]
    expected: dict[str, float]
    drift: list[Drift]
    bias: findings.Status | None
    is_seen: bool  # many of its rows were trained on
    is_too_good: bool  # as if they were, where the model file cannot tell
    is_past: bool  # its time is one that training had, when it may have been as hard

    @property
    def status(self) -> Status:
        found = worst(each.status for each in self.scores.values())
        flatters = found == "holding" and (self.is_seen or self.is_too_good)
        return "unknown" if flatters or self.is_past else found


@dataclass(frozen=True)
class Monitoring:
    predictor: Predictor
    whole: Period
    periods: list[Period]
    recent: Period | None  # the latest periods that have labels, together
    time: str | None
    audit: AuditResult | None
    n_filtered: int
    n_before_training_ended: int

    @property
    def decayed(self) -> Period | None:
        """The rows that show decay. A period that a sound one has followed is over."""
        judged = [each for each in self.periods if each.status != "unknown"]
        tried = (self.recent, *judged[-1:], self.whole)
        return next((each for each in tried if each and each.status == "decayed"), None)

    @property
    def verdict(self) -> Status:
        if self.decayed:
            return "decayed"
        # Many sound months must not vouch for the latest ones.
        latest = self.recent.scores.values() if self.recent else ()
        is_doubted = any(each.loss > each.tolerance for each in latest)
        return "unknown" if is_doubted else self.whole.status


def monitor(
    predictor: Predictor, typed: TypedTable, target: str | None, time: str | None, unit: str | None
) -> Monitoring:
    plan, table, record = predictor.plan, typed.table, predictor.record
    require_columns(plan.inputs, table.columns, "The model")
    require_columns([target], table.columns, "--target")
    require_columns([time], table.columns, "--time")
    if time and kind_of(table[time]) not in ("date", "number"):
        raise UserError(f"--time: {time!r} must hold dates or numbers.")
    table = with_columns(table, {plan.target: table.get(target or plan.target, np.nan)})
    if (table := as_in_training(predictor, table)).empty:
        raise UserError("No row passes the filter that the model was trained under.")
    n_filtered, times = len(typed.table) - len(table), times_of(predictor, table, time)
    if unit and times is None:
        raise UserError("--period needs a column of dates. Name it with --time.")
    is_old = np.zeros(len(table), bool)
    if times is not None and were_trained_on(predictor, table):
        is_old = are_before_training_ended(predictor, times, len(table))
        is_old &= not is_old.all()
        table, times = table[~is_old], times[~is_old]
    labelled, audit = np.flatnonzero(table[plan.target].notna()), None
    if len(labelled):
        request = AuditRequest(plan.target, predictor, BiasCheck())
        audit = audit_table(table, typed.columns, [], request)
    parts = {} if times is None else periods_of(times, unit)
    parts = parts if len(parts) > 1 else {}
    others = [name for name in table if name not in plan.columns]
    groups = row_clusters(table, predictor, None, list(find_identifiers(table, others)))[1]
    is_past = are_before_training_ended(predictor, times, len(table))

    def period(name: str, rows: Array, is_part: bool = True) -> Period:
        own, scores, bias = table.iloc[rows], {}, None
        positions = np.searchsorted(labelled, np.intersect1d(rows, labelled))
        if audit and len(positions):
            scored = audit.scored.take(positions)
            scores = score_changes(predictor, scored.outcomes, scored.clusters, len(parts))
            if is_part and audit.bias.covered:
                bias = check_bias(scored, audit.settings).verdict
        drift = drifts(predictor, own, groups[rows])
        is_blind = not (record and record.rows.tells_rows_apart)
        return Period(
            name,
            len(own),
            len(positions),
            scores,
            {} if any(each.is_beyond_model for each in drift) else scores_to_expect(predictor, own),
            drift,
            bias,
            is_seen=were_trained_on(predictor, own),
            is_too_good=is_blind and any(each.is_far_better for each in scores.values()),
            is_past=is_part and is_past[rows].mean() > 1 / 2,
        )

    whole = period("all rows", np.arange(len(table)), is_part=False)
    periods = [period(name, rows) for name, rows in parts.items()]
    periods = [replace(each, is_seen=each.is_seen or whole.is_seen) for each in periods]
    names = [each.name for each in periods if each.n_labelled]
    recent = None
    if names := names[-max(round(_RECENT_SHARE * len(names)), 1) :]:
        title = " to ".join(dict.fromkeys([names[0], names[-1]]))
        recent = period(title, np.sort(np.concatenate([parts[name] for name in names])))
    by = str(times.name) if times is not None and parts else None
    return Monitoring(predictor, whole, periods, recent, by, audit, n_filtered, int(is_old.sum()))
