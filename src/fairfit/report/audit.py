"""An audit as text, and as JSON."""

from fairfit.bias.audit import AuditResult
from fairfit.bias.checking import BiasResult
from fairfit.bias.findings import Finding
from fairfit.bias.subgroups import SubgroupMetrics
from fairfit.errors import some
from fairfit.files import Json, to_document
from fairfit.metrics import METRICS
from fairfit.report import bias as words
from fairfit.report.reading import describe_note
from fairfit.report.rendering import text_table
from fairfit.wording import count, figure, percent, span

_NOT_IN_THE_TERMINAL = ("calibration", "label_mean")


def audit_notes(audit: AuditResult, knows_rows: bool = False) -> list[str]:
    notes = list(map(describe_note, audit.notes))
    if proposed := audit.proposed_sensitive:
        notes.append(
            f"Sensitive columns, proposed from their names and values: {some(proposed, 10)}."
        )
    if absent := audit.absent_sensitive:
        notes.append(f"Training checked {some(absent)} for bias, which this table lacks.")
    if audit.n_incomplete:
        blank_in = " or ".join(audit.required)
        notes.append(f"Left out {count(audit.n_incomplete)} with a blank in {blank_in}.")
    if cutoff := audit.cutoff:
        notes.append(
            f"{cutoff.column} of {cutoff.threshold:g} and up counts as {cutoff.positive!r}."
            " `positive` (--positive) names the other class."
        )
    if audit.clustered_by:
        notes.append(
            f"Rows with the same {audit.clustered_by} count as one case. `id` (--id) names another"
            " column."
        )
    if audit.absent_weight:
        notes.append(
            f"The table lacks {audit.absent_weight!r}, so these scores are not weighted, as those"
            " at training were."
        )
    if audit.at_training is not None and not knows_rows:
        notes.append("These scores hold only if the model was not trained on these rows.")
    return notes


def audit_text(audit: AuditResult) -> str:
    bias, trained = audit.bias, audit.at_training
    scores = [
        [METRICS[name].label, figure(each.value), span(each.low, each.high)]
        + ([figure(trained.get(name))] if trained else [])
        for name, each in audit.metrics.items()
    ]
    header = ["", "value", "95% interval", *["at training"] * bool(trained)]
    lines = [*audit_notes(audit), f"Audit of {count(bias.n_rows)}", text_table(header, scores), ""]
    if shown := [each for each in bias.subgroups if len(each.conditions) == 1 and not each.too_few]:
        lines += [_subgroup_table(shown), ""]
    if small := words.too_small(bias):
        lines.append(f"Too few to tell: {some(small, 10)}")
    lines += map(words.describe_finding, _reported(bias))
    lines += [f"{p.feature} reveals {p.column} ({percent(p.strength)})." for p in bias.proxies]
    return "\n".join([*lines, words.describe_bias(bias, most_failures=10)])


def _reported(bias: BiasResult) -> list[Finding]:
    found = bias.by_criteria("weak_slice", "counterfactual")
    return [each for each in found if each not in bias.counted("fail")]


def _subgroup_table(subgroups: list[SubgroupMetrics]) -> str:
    names = [n for n in words.TITLES if n in subgroups[0].metrics and n not in _NOT_IN_THE_TERMINAL]
    many_classes = len({each.label for each in subgroups}) > 1

    def shown(subgroup: SubgroupMetrics, name: str) -> str:
        if (estimate := subgroup.metrics[name]) is None:
            return "n/a"
        return f"{estimate.value:.2%}" if subgroup.label else figure(estimate.value)

    rows = [
        [
            f"{words.subgroup_column(each)}: {words.subgroup_value(each)}"
            + f", for {each.label}" * many_classes,
            f"{each.size:,}",
            *(shown(each, name) for name in names),
        ]
        for each in subgroups
    ]
    return text_table(["", "rows", *(words.TITLES[name] for name in names)], rows)


def audit_document(audit: AuditResult) -> Json:
    """Return what `fairfit audit --json` prints."""
    trained = {} if audit.at_training is None else {"at_training": audit.at_training}
    document: Json = to_document(
        _bias_document(audit.bias)
        | {"metrics": audit.metrics, **trained, "notes": audit_notes(audit)}
    )
    return document


def finding_document(finding: Finding) -> Json:
    sentence, advice = words.describe_finding(finding), words.advice(finding)
    return {"id": finding.id, **vars(finding), "sentence": sentence, "advice": advice}


def _bias_document(bias: BiasResult) -> Json:
    return {
        "verdict": bias.verdict,
        "rows": bias.n_rows,
        "sensitive": bias.sensitive,
        "checked": bias.n_checked,
        "covered": bias.covered,
        "summary": words.describe_verdict(bias),
        "findings": list(map(finding_document, bias.findings)),
        "groups": list(map(_subgroup_document, bias.subgroups)),
        "too_small": words.too_small(bias),
        "proxies": bias.proxies,
        "identity_scores": [
            {"kind": each.kind, "term": each.term, "in": words.TEXTS[each.texts]}
            | {"class": each.label, "score": each.score, "example": each.example}
            for each in bias.term_scores
        ],
        "identity_aucs": bias.identity_aucs,
    }


def _subgroup_document(subgroup: SubgroupMetrics) -> Json:
    return {
        "column": words.subgroup_column(subgroup),
        "group": words.subgroup_value(subgroup),
        "class": subgroup.label,
        "size": subgroup.size,
        "too_few": subgroup.too_few,
        **{
            name: each or {"value": None, "reason": words.why_undefined(name, subgroup.label)}
            for name, each in subgroup.metrics.items()
        },
        "label_gap": subgroup.label_gap,
        "gap_added_by_model": subgroup.gap_added_by_model,
    }
