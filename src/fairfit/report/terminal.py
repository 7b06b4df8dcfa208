"""Comparisons and audits for the terminal and for a pull request."""

from fairfit.errors import some
from fairfit.files import Json
from fairfit.metrics.scores import METRICS
from fairfit.report.rendering import render
from fairfit.report.results import bias_lines
from fairfit.wording import count, figure, percent

_AUDITED = {
    "selection_rate": "selected",
    "false_positive_rate": "false positives",
    "false_negative_rate": "false negatives",
    "precision": "precision",
    "error": "error",
    "signed_error": "signed error",
}


def _table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


def _span(estimate: Json) -> str:
    return f"{figure(estimate['low'])} to {figure(estimate['high'])}"


def _change_lines(result: Json) -> list[str]:
    changed = result["changed"]
    lines = [
        f"Param {key}: {each['old']!r} -> {each['new']!r}"
        for key, each in changed["params"].items()
    ]
    if data := changed["data"]:
        lines.append(
            f"Data: {count(data['rows_added'])} added, {data['rows_removed']:,} removed,"
            f" {data['rows_edited']:,} edited"
        )
        parts = {
            "Columns added": "columns_added",
            "Columns removed": "columns_removed",
            "Drifted": "drifted",
        }
        lines += [f"{title}: {some(data[key], 10)}" for title, key in parts.items() if data[key]]
    lines += [f"The {part} changed" for part in ("schema", "code") if changed[part]]
    return [*(lines or ["No change in params, data, schema or code"]), *result["notes"]]


def _finding_lines(result: Json) -> list[str]:
    bias = result["bias"]
    lines = [f"Bias verdict: {bias['old']} -> {bias['new']}"]
    for title, key in (("Finding appeared", "appeared"), ("Finding went", "went")):
        lines += [f"{title}: {each['sentence']}" for each in bias[key][:10]]
        lines += [f"{title}: {len(bias[key]) - 10} more"] * (len(bias[key]) > 10)
    return lines


def comparison_text(result: Json) -> str:
    rows = [["", result["old"], result["new"], "difference", "95% interval", ""]]
    for name, each in result["metrics"].items():
        values = (each["old"], each["new"], each["difference"]["value"])
        rows.append(
            [METRICS[name].label, *map(figure, values), _span(each["difference"]), each["verdict"]]
        )
    basis = (
        f"by {METRICS[result['metric']].label}, on {count(result['rows'])} that neither model"
        " trained on"
    )
    verdict = f"Verdict: {result['verdict']} ({basis})"
    return "\n".join(
        [*_change_lines(result), "", *_table(rows), "", verdict, *_finding_lines(result)]
    )


def comparison_markdown(result: Json) -> str:
    return render(
        "fairfit.report",
        "comparison.md",
        **result,
        lines=_change_lines(result) + _finding_lines(result),
    )


def audit_text(result: Json) -> str:
    trained = result.get("at_training")
    scores = [["", "value", "95% interval", "at training" if trained else ""]]
    for name, each in result["metrics"].items():
        then = figure(trained.get(name)) if trained else ""
        scores.append([METRICS[name].label, figure(each["value"]), _span(each), then])
    lines = [*result["notes"], f"Audit of {count(result['rows'])}", *_table(scores), ""]

    if groups := [
        each for each in result["groups"] if " & " not in each["column"] and not each["too_few"]
    ]:
        names = [name for name in _AUDITED if name in groups[0]]
        show = (
            (lambda share: "n/a" if share is None else f"{share:.2%}")
            if groups[0]["class"]
            else figure
        )
        many = len({each["class"] for each in groups}) > 1
        rows = [["", "rows", *(_AUDITED[name] for name in names)]]
        for each in groups:
            title = f"{each['column']}: {each['group']}" + f", for {each['class']}" * many
            rows.append(
                [title, f"{each['size']:,}", *(show(each[name]["value"]) for name in names)]
            )
        lines += [*_table(rows), ""]
    if result["too_small"]:
        lines.append(f"Too few to tell: {some(result['too_small'], 10)}")
    noted = ("weak_slice", "counterfactual")
    lines += [each["sentence"] for each in result["findings"] if each["criterion"] in noted]
    lines += [
        f"{p['feature']} reveals {p['column']} ({percent(p['strength'])})."
        for p in result["proxies"]
    ]
    return "\n".join([*lines, *bias_lines(result, most=10)])
