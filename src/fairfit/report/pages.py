"""The report and the model card."""

import html

from fairfit.evaluation.description import column_summaries
from fairfit.report import bias, figures, mitigation, scores, summary
from fairfit.report.charts import bars
from fairfit.report.rendering import render
from fairfit.report.results import RunResults

# Each is a template in templates/sections. It gets the run, and the modules that put it in words.
SECTIONS = ["overview", "scores", "selection", "explanation", "bias", "mitigation", "data"]


def _render(template: str, run: RunResults) -> str:
    return render(
        "fairfit.report",
        template,
        run=run,
        sections=SECTIONS,
        columns=column_summaries(run.training_rows, run.plan),
        summary=summary,
        score_words=scores,
        bias_words=bias,
        mitigation_words=mitigation,
        figures=figures,
        bars=bars,
    )


def report_page(run: RunResults) -> str:
    return _render("report.html", run)


def model_card(run: RunResults) -> str:
    return _render("model_card.md", run)


def inline_frame(page: str) -> str:
    """Return the page in a frame, so that its style and a notebook's leave each other alone."""
    return (
        f'<iframe sandbox title="fairfit report" srcdoc="{html.escape(page)}"'
        ' style="width: 100%; height: 760px; border: 0; background: #fff"></iframe>'
    )
