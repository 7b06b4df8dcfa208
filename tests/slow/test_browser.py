import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from support import background, customers, free_port, houses, program

import fairfit
from fairfit.wording import figure

pytestmark = pytest.mark.slow
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


LONG = "How_satisfied_were_you_with_the_time_that_it_took_us_to_answer_" * 2
# What sticks out to the right of the page, unless the reader can scroll to it.
OUTSIDE = """() => [...document.querySelectorAll("body *")].filter(each =>
    each.getBoundingClientRect().right > document.documentElement.clientWidth + 1
    && !(each.closest(".scroll") && getComputedStyle(each.closest(".scroll")).overflowX == "auto")
).map(each => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def page(browser):
    return browser.new_page(viewport={"width": 360, "height": 700})


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A model with more columns than the form shows at first, and the page's address."""
    path, port = tmp_path_factory.mktemp("served") / "model.fairfit", free_port()
    noise = np.random.default_rng(0).normal(size=(8, 1200))
    table = houses(1200).assign(**{f"extra {number}": each for number, each in enumerate(noise)})
    table["price"] += 20_000 * noise[:7].sum(axis=0) + 99_000
    model = fairfit.fit(table, "price", train={"model": "linear"}).model
    model.save(path)
    with background("fairfit", "serve", "--model", path, "--port", port, port=port):
        yield model, f"http://127.0.0.1:{port}"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_house_is_typed_in_and_a_file_is_uploaded(served, page, tmp_path):
    model, address = served
    expected = model.predict(pd.DataFrame([{"area": 400, "town": "Ash"}]), partial=True).iloc[0]
    page.goto(address)
    assert page.locator("label").first.inner_text() == "area"
    assert not any(each.input_value() for each in page.locator("input[type=text]").all())
    page.get_by_label("area").fill("400")
    page.get_by_label("town").select_option("Ash")
    press(page, "Predict")
    answer = page.locator("#answer").inner_text()
    assert all(figure(expected[name]) in answer for name in ("prediction", "lower", "upper"))
    assert "area is 400, outside" in answer
    assert "town is Ash (+" in answer
    assert page.evaluate(OUTSIDE) == []

    houses(30, seed=2).to_excel(tmp_path / "new.xlsx", index=False)
    page.locator("#file").set_input_files(tmp_path / "new.xlsx")
    with page.expect_download() as download:
        press(page, "Download predictions")
    assert pd.read_csv(download.value.path())[["price", "prediction"]].count().tolist() == [30, 30]


def test_what_is_typed_survives_a_refused_upload_and_back(served, page, tmp_path):
    page.goto(served[1])
    page.get_by_label("area").fill("77")
    press(page, "Predict")
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    page.locator("#file").set_input_files(tmp_path / "other.csv")
    press(page, "Download predictions")
    assert "--" not in page.get_by_role("alert").inner_text()
    assert page.get_by_label("area").input_value() == "77"
    for _ in range(2):
        page.go_back()
        assert page.get_by_label("area").input_value() == "77"


def test_a_faulty_field_is_in_sight(served, page):
    page.goto(served[1])
    page.locator("#more summary").click()
    page.get_by_label("extra 7").fill("plenty")
    press(page, "Predict")
    assert page.locator(".faulty input").input_value() == "plenty"
    assert page.locator(".faulty input").is_visible()


@pytest.mark.parametrize(
    ("table", "target"),
    [
        (
            houses(600).assign(sex=np.resize(["F", LONG], 600)).rename(columns={"area": LONG}),
            "price",
        ),
        (customers(900, (LONG, "b")).rename(columns={"spend": LONG}), "outcome"),
        (customers(3000, tuple(f"class {n}" for n in range(20))), "outcome"),
    ],
    ids=["regression", "two classes", "many classes"],
)
def test_the_report_fits_a_phone_and_paper(page, table, target):
    page.set_content(fairfit.fit(table, target, train={"model": "linear"}).report())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate(OUTSIDE) == []
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).inner_text() == link.inner_text()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = false)")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})  # A4 within its margins
    assert page.evaluate(OUTSIDE) == []
    assert page.locator("details > :not(summary)").first.evaluate("each => each.checkVisibility()")
