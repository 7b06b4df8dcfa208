"""The report, the model card and the page of `explore`."""

import html

from fairfit.exploration.exploring import Exploration
from fairfit.report import bias, exploration, figures, mitigation, scores, summary
from fairfit.report.charts import bars
from fairfit.report.mistakes import mistake_tables
from fairfit.report.reading import describe_note
from fairfit.report.rendering import render
from fairfit.report.results import RunResults
from fairfit.tables.notes import Note

# Each is a template in templates/sections, with its heading. One that renders nothing is left out.
SECTIONS = {
    "overview": "",
    "scores": "Scores",
    "selection": "How the model was chosen",
    "explanation": "Why it predicts what it does",
    "mistakes": "Where it is wrong",
    "bias": "Bias",
    "mitigation": "What the constraint gains and costs",
    "data": "The data",
}


def _render(template: str, run: RunResults) -> str:
    return render(
        "fairfit.report",
        template,
        run=run,
        sections=SECTIONS,
        explored=run.explored,
        summary=summary,
        score_words=scores,
        bias_words=bias,
        mitigation_words=mitigation,
        exploration_words=exploration,
        mistake_tables=mistake_tables,
        figures=figures,
        bars=bars,
    )


def exploration_page(explored: Exploration, source: str, notes: list[Note]) -> str:
    return render(
        "fairfit.report",
        "explore.html",
        explored=explored,
        source=summary.file_name(source),
        notes=list(map(describe_note, notes)),
        main=[],
        exploration_words=exploration,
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
