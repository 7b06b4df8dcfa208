import re

import numpy as np
import pytest
from support import customers, houses

import fairfit
from fairfit.report.charts import histogram
from fairfit.report.figures import validation_curves
from fairfit.report.mistakes import mistake_tables
from fairfit.report.rendering import as_markdown

HOSTILE = "<img src=x onerror=alert(1)> [a](http://b) | $x$"


def test_the_first_screen_and_the_card(priced):
    page, card = priced.text("reports/report.html"), priced.text("reports/model_card.md")
    first_screen = page[: page.index("<h2")]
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


def test_the_report_and_the_card_name_weights_mitigation_and_the_threshold():
    found = fairfit.fit(
        customers(500).assign(w=np.resize([1, 2], 500)),
        "outcome",
        task={"weight": "w"},
        clean={"features": ["spend"]},
        train={"model": "linear", "decision": {"recall": 0.9}, "mitigate": {"reweight": "sex"}},
    )
    for text in (found.report(), found.model_card()):
        assert all(w in text for w in ("weighted by w", "balance sex", "chosen to find 90%"))
        assert "every row and column is used" not in text


def test_what_a_chart_leaves_out_is_said():
    table = customers(3000, tuple(f"class {n}" for n in range(20)))
    page = fairfit.fit(table, "outcome", train={"model": "linear"}).report()
    assert "with the rarer classes together" in page
    assert re.search(r"For the 6 commonest of \d\d classes", page)
    assert histogram("", "", np.append(np.arange(999), 1e6)).note.endswith("up to 1,000,000.")


def test_a_search_of_two_params_has_a_line_for_each_value_of_one():
    search = {"max_depth": [2, 4, 8], "min_samples_leaf": [1, 20]}
    found = fairfit.fit(houses(300), "price", train={"model": "tree", "search": search})
    [curve] = validation_curves(found.results.trained)
    assert curve.x_label == "max_depth"
    assert {each.name: len(each.x) for each in curve.series} == {
        "min_samples_leaf=1": 3,
        "min_samples_leaf=20": 3,
    }


def test_a_lost_digit_is_named_by_its_id_and_effects_follow_the_truth():
    table = houses(800)
    table.loc[123, "price"] /= 10
    found = fairfit.fit(table, "price", train={"model": "boosting"}).results
    assert [row[0] for row in list(mistake_tables(found))[1].rows] == [table["house_id"][123]]
    area, town = found.evaluation.effects[:2]
    assert np.polyfit(area.knots, area.scores, 1)[0] == pytest.approx(2000 * 3.4 / 3, rel=0.15)
    assert town.levels[np.argmax(town.scores)] == "Ash"
