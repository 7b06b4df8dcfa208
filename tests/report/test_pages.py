import re

import pytest
from support import customers, houses

from fairfit.report.rendering import as_markdown

HOSTILE = "<img src=x onerror=alert(1)> [a](http://b) | $x$"


def test_the_first_screen_and_the_card(priced):
    page, card = priced.text("reports/report.html"), priced.text("reports/model_card.md")
    first_screen = page[: page.index("<h2>")]
    assert all(
        words in first_screen
        for words in ("naive guess", "house_id", "<b>area</b>", "time of prediction")
    )
    assert not re.search(r"<script|<link|src=|https?:", page)
    assert card.count("*Unanswered*") == 10


def test_answers_reach_the_card_and_a_target_filter_stands_by_the_score(project, capsys):
    made = project(houses(200), "price").run(
        train={"model": "linear"},
        task={"card": {"use": "First offers"}},
        clean={"filter": "price > 99"},
    )
    assert "| How will the model be used? | First offers |" in made.text("reports/model_card.md")
    assert "filter on the target: price > 99" in capsys.readouterr().out


@pytest.mark.parametrize("model", ["tree", "logistic"])
def test_names_and_values_stay_text(project, model):
    table = (
        customers(400, (HOSTILE, "b"))
        .replace({"F": HOSTILE})
        .rename(columns={"spend": HOSTILE, "outcome": f"y{HOSTILE}"})
    )
    made = project(table, f"y{HOSTILE}").run(train={"model": model})
    for text in (made.text("reports/report.html"), made.text("reports/model_card.md")):
        assert "<img" not in text
        assert "&lt;img" in text


def test_markdown_is_escaped():
    assert as_markdown("a_b *c* @d [e](http://f)\n| g") == r"a_b \*c\* \@d \[e\](http\://f) \| g"
