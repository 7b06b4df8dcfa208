"""A comparison of two revisions as text, Markdown and JSON."""

from fairfit.errors import some
from fairfit.evaluation.comparison import ModelComparison
from fairfit.files import Json
from fairfit.metrics import METRICS
from fairfit.report.changes import Comparison
from fairfit.report.rendering import render, text_table
from fairfit.wording import count, figure, span

_SHOWN_FINDINGS = 10


def _notes(comparison: Comparison) -> list[str]:
    notes = [
        f"{name} was rebuilt with the fairfit that is installed now, not with its own"
        for name in comparison.upgraded
    ]
    if lost := comparison.models.unknown_to_old:
        notes.append(
            f"In new rows, {comparison.old} takes as unknown what is gone or recoded: {some(lost)}"
        )
    return notes


def _new_rows_lines(comparison: Comparison) -> list[str]:
    if not (apart := comparison.models.on_new_rows):
        return []
    scores = (
        f"{METRICS[name].label} {figure(each.old)} -> {figure(each.new)}, {each.verdict}"
        for name in apart.judges
        for each in [apart.metrics[name]]
    )
    return [f"On the {apart.n_rows:,} that are new since {comparison.old}: {'; '.join(scores)}"]


def _input_lines(comparison: Comparison) -> list[str]:
    changed = comparison.changed
    lines = [f"Param {key}: {each.old!r} -> {each.new!r}" for key, each in changed.params.items()]
    if data := changed.data:
        lines.append(
            f"Data: {count(data.rows_added)} added, {data.rows_removed:,} removed,"
            f" {data.rows_edited:,} edited"
        )
        columns = {
            "Columns added": data.columns_added,
            "Columns removed": data.columns_removed,
            "Drifted": data.drifted,
        }
        lines += [f"{title}: {some(names, 10)}" for title, names in columns.items() if names]
    lines += ["The schema changed"] * changed.schema + ["The code changed"] * changed.code
    return [*(lines or ["No change in params, data, schema or code"]), *_notes(comparison)]


def _bias_lines(comparison: Comparison) -> list[str]:
    bias = comparison.bias
    lines = [f"Bias verdict: {bias.old} -> {bias.new}"]
    for title, findings in (("Finding appeared", bias.appeared), ("Finding went", bias.went)):
        lines += [f"{title}: {each.sentence}" for each in findings[:_SHOWN_FINDINGS]]
        if more := findings[_SHOWN_FINDINGS:]:
            lines.append(f"{title}: {len(more)} more")
    return lines


def comparison_text(comparison: Comparison) -> str:
    models = comparison.models
    rows = [
        [
            METRICS[name].label,
            *map(figure, (each.old, each.new, each.difference.value)),
            span(each.difference.low, each.difference.high),
            each.verdict,
        ]
        for name, each in models.metrics.items()
    ]
    table = text_table(["", comparison.old, comparison.new, "difference", "95% interval", ""], rows)
    verdict = (
        f"Verdict: {models.verdict} (by {METRICS[models.metric].label}, on {count(models.n_rows)}"
        " that neither model trained on)"
    )
    ending = [verdict, *_new_rows_lines(comparison), *_bias_lines(comparison)]
    return "\n".join([*_input_lines(comparison), "", table, "", *ending])


def comparison_markdown(comparison: Comparison) -> str:
    lines = _new_rows_lines(comparison) + _input_lines(comparison) + _bias_lines(comparison)
    return render("fairfit.report", "comparison.md", comparison=comparison, lines=lines)


def comparison_document(comparison: Comparison) -> Json:
    """Return what `fairfit compare --json` prints."""
    apart = comparison.models.on_new_rows
    return _scores_document(comparison.models) | {
        "new_rows": apart and _scores_document(apart),
        "old": comparison.old,
        "new": comparison.new,
        "changed": comparison.changed,
        "bias": comparison.bias,
        "notes": _notes(comparison),
    }


def _scores_document(models: ModelComparison) -> Json:
    return {
        "verdict": models.verdict,
        "metric": models.metric,
        "judges": models.judges,
        "rows": models.n_rows,
        "metrics": models.metrics,
    }
