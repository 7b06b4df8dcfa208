"""A monitored model as text, as JSON and as a page."""

import math
from collections.abc import Iterator
from dataclasses import replace

from fairfit.errors import some
from fairfit.files import Json, to_document
from fairfit.metrics import METRICS
from fairfit.monitoring.decay import judges
from fairfit.monitoring.drift import Drift
from fairfit.monitoring.monitoring import Monitoring, Period
from fairfit.report.audit import audit_document, audit_notes
from fairfit.report.bias import describe_bias
from fairfit.report.charts import Chart, Series, chart
from fairfit.report.reading import describe_note
from fairfit.report.rendering import render, text_table
from fairfit.tables.notes import Note
from fairfit.wording import count, figure, percent, span

_SHOWN_DRIFTS = 15
_MAX_TICKS = 4
_UNSEEN = (
    "The expected score comes from the model's own probabilities or errors. Neither it nor drift"
    " can see a change in how the target goes with the columns."
)

Table = tuple[list[str], list[list[str]]]


def describe_verdict(found: Monitoring) -> str:
    whole = found.whole
    if period := found.decayed:
        changes = (
            f"{METRICS[name].label} is {figure(each.now.value)}, against"
            f" {figure(each.at_training.value)} at training"
            for name, each in period.scores.items()
            if each.status == "decayed"
        )
        return f"In {period.name}, {', and '.join(changes)}. That is beyond chance."
    if not whole.n_labelled:
        return f"No row has a value of {found.predictor.plan.target!r}, and only labels can tell."
    if whole.is_too_good:
        return "The scores are far better than at training. Was the model trained on these rows?"
    if whole.is_seen:
        return (
            "The model was trained on many of these rows, so their scores flatter. Give new ones."
        )
    if not whole.scores:
        return "The model file has no scores from training. Use the final model."
    limits = " or ".join(
        f"{figure(float(f'{each.tolerance:.2g}'))} in {METRICS[name].label}"
        for name, each in whole.scores.items()
        if (each.status == "holding") == (whole.status == "holding")
    )
    if found.verdict == "holding":
        return f"A loss of {limits} is ruled out."
    if whole.status == "holding" and found.recent:
        return f"The scores of {found.recent.name} look worse, but their rows are too few to tell."
    return f"No decay is shown, but these rows cannot rule out a loss of {limits}."


def notes_on(found: Monitoring, reading: list[Note]) -> Iterator[str]:
    yield from map(describe_note, reading)
    if found.n_filtered:
        yield f"Left out {count(found.n_filtered)} that training would have left out too."
    if n_rows := found.n_before_training_ended:
        yield f"Left out {count(n_rows)} from before the end of training, as the model knows them."
    if any(each.is_past and each.n_labelled for each in found.periods):
        yield "Periods from before the end of training have no verdict of their own."
    if found.audit:
        yield from audit_notes(replace(found.audit, n_incomplete=0), bool(found.predictor.record))
    if over := [p.name for p in found.periods if p.status == "decayed" and not found.decayed]:
        yield f"It had decayed in {some(over)}, and has recovered since."
    if found.whole.n_labelled and found.periods and not found.periods[-1].n_labelled:
        last = [each.name for each in found.periods if each.n_labelled][-1:]
        yield f"The labels end with {''.join(last)}, and the verdict says nothing of later rows."
    if beyond := [each.column for each in found.whole.drift if each.is_beyond_model]:
        yield f"No score can be expected, as {some(beyond)} is beyond what the model has seen."
    if found.whole.n_labelled < found.whole.n_rows:
        yield _UNSEEN


def _shown_metrics(found: Monitoring) -> list[str]:
    names = [each.name for each in judges(found.predictor)]
    return [name for name in names if name in found.whole.scores or name in found.whole.expected]


def _at_training(found: Monitoring, name: str) -> float | None:
    record = found.predictor.record
    scores = {n: e.value for n, e in record.scores.items()} if record else {}
    return (scores or found.predictor.performance.test).get(name)


def score_table(found: Monitoring) -> Table:
    whole, rows = found.whole, []
    for name in _shown_metrics(found):
        row = [
            METRICS[name].label,
            *map(figure, (_at_training(found, name), whole.expected.get(name))),
        ]
        if change := whole.scores.get(name):
            row += [figure(change.now.value), span(change.now.low, change.now.high)]
        rows.append(row + ["n/a"] * (5 - len(row)) * bool(whole.scores))
    return ["", "at training", "expected", *["actual", "95% interval"] * bool(whole.scores)], rows


def _describe_change(drift: Drift) -> str:
    if drift.what == "rare level":
        return f"{drift.value[:40]!r} from at most {percent(drift.before)} to {percent(drift.now)}"
    what = (
        repr(drift.value[:40]) if drift.what == "level" else f"{drift.what} {drift.value}".strip()
    )
    return f"{what} from {percent(drift.before)} to {percent(drift.now)} of rows"


def drift_table(period: Period) -> Table:
    rows = [
        [each.column, percent(each.importance), percent(each.distance), _describe_change(each)]
        for each in period.drift[:_SHOWN_DRIFTS]
    ]
    more = period.drift[_SHOWN_DRIFTS:]
    rows += [[f"({len(more)} more)", "", "", ""]] * bool(more)
    return [f"drifted in {period.name}", "importance", "rows that differ", "mainly"], rows


def period_table(found: Monitoring) -> Table:
    names, has_bias = _shown_metrics(found), any(each.bias for each in found.periods)

    def score(period: Period, name: str) -> str:
        if change := period.scores.get(name):
            return figure(change.now.value)
        return "n/a" if period.n_labelled else f"expected {figure(period.expected.get(name))}"

    rows = [
        [
            each.name,
            each.status,
            f"{each.n_rows:,}",
            *(score(each, name) for name in names),
            *[each.bias or ""] * has_bias,
            some([drift.column for drift in each.drift], 3),
        ]
        for each in found.periods
    ]
    labels = [METRICS[name].label for name in names]
    return [found.time or "", "verdict", "rows", *labels, *["bias"] * has_bias, "drifted"], rows


def tables(found: Monitoring) -> dict[str, Table]:
    """Return those that have rows, by their titles. Drift is that of the latest rows too."""
    made = {"Scores": score_table(found), "By period": period_table(found)}
    made["Drift"], known = drift_table(found.whole), {each.column for each in found.whole.drift}
    for last in found.periods[-1:]:
        own = [each for each in last.drift if each.column not in known]
        made["Latest drift"] = drift_table(replace(last, drift=own))
    return {title: table for title, table in made.items() if table[1]}


def period_charts(found: Monitoring) -> Iterator[Chart]:
    periods = found.periods
    step = math.ceil(len(periods) / _MAX_TICKS)
    ticks = [p.name.removeprefix("week of ") * (at % step == 0) for at, p in enumerate(periods)]
    for name in _shown_metrics(found) if periods else ():
        lines = {
            "actual": {
                i: p.scores[name].now.value for i, p in enumerate(periods) if name in p.scores
            },
            "expected": {i: p.expected[name] for i, p in enumerate(periods) if name in p.expected},
        }
        series = [
            Series(n, "marked", list(own), list(own.values())) for n, own in lines.items() if own
        ]
        if (then := _at_training(found, name)) is not None:
            series.append(Series("", "guide", [0, len(periods) - 1], [then, then]))
        label, note = METRICS[name].label, "Dashed: at training."
        yield chart(label, found.time or "", label, series, ticks, note)


def _counts(found: Monitoring) -> str:
    return f"{count(found.whole.n_rows)}, {found.whole.n_labelled:,} of them with a label."


def monitoring_text(found: Monitoring, reading: list[Note]) -> str:
    parts = ["\n".join([_counts(found), *notes_on(found, reading)])]
    parts += [text_table(*each) for each in tables(found).values()]
    parts += ["No column has drifted over all rows."] * (not found.whole.drift)
    bias = [describe_bias(found.audit.bias, most_failures=5)] if found.audit else []
    return "\n\n".join([*parts, *bias, f"Verdict: {found.verdict}. {describe_verdict(found)}"])


def monitoring_page(found: Monitoring, reading: list[Note], source: str) -> str:
    return render(
        "fairfit.report",
        "monitoring.html",
        found=found,
        source=source,
        counts=_counts(found),
        verdict=describe_verdict(found),
        notes=list(notes_on(found, reading)),
        tables=tables(found),
        charts=list(period_charts(found)),
        bias=describe_bias(found.audit.bias, most_failures=10).splitlines() if found.audit else [],
    )


def monitoring_document(found: Monitoring, reading: list[Note]) -> Json:
    """Return what `fairfit monitor --json` prints."""
    document: Json = to_document(
        _period_document(found.whole)
        | {
            "verdict": found.verdict,
            "summary": describe_verdict(found),
            "bias": found.audit and audit_document(found.audit),
            "time": found.time,
            "periods": [{"period": each.name} | _period_document(each) for each in found.periods],
            "notes": list(notes_on(found, reading)),
        }
    )
    return document


def _period_document(period: Period) -> Json:
    return {
        "verdict": period.status,
        "rows": period.n_rows,
        "labelled": period.n_labelled,
        "metrics": period.scores,
        "expected": period.expected,
        "drift": period.drift,
        "bias": period.bias,
    }
