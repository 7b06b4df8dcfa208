import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from support import background, free_port, houses, program

from fairfit.wording import figure

pytestmark = pytest.mark.slow
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def test_a_house_is_typed_in_and_a_file_is_uploaded(priced, tmp_path):
    browser_path, port = program("chromium"), free_port()
    row = {"area": 400, "rooms": 5, "town": "Ash", "garden": None}
    expected = priced.model().predict(pd.DataFrame([row])).iloc[0]
    houses(30, seed=2).to_excel(tmp_path / "new.xlsx", index=False)
    command = [
        "fairfit",
        "serve",
        "--model",
        priced.folder / "models/final.fairfit",
        "--port",
        port,
    ]
    with background(*command, port=port), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_path, args=OFFLINE).new_page()
        page.goto(f"http://127.0.0.1:{port}")
        assert page.locator("label").first.inner_text() == "area"
        page.get_by_label("area").fill("400")
        page.get_by_label("rooms").fill("5")
        assert float(page.get_by_label("garden").input_value()) == pytest.approx(150, abs=15)
        page.get_by_label("garden").clear()
        page.get_by_label("town").select_option("Ash")
        page.get_by_role("button", name="Predict", exact=True).click()
        answer = page.locator("#answer").inner_text()
        assert all(figure(expected[name]) in answer for name in ("prediction", "lower", "upper"))
        assert "area is 400, outside" in answer
        assert "town is Ash (+" in answer

        page.locator("#file").set_input_files(tmp_path / "new.xlsx")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download predictions").click()
        assert pd.read_csv(download.value.path())["prediction"].count() == 30
