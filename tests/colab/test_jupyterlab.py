"""The live widgets, in a real JupyterLab in Chromium."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CELLS = [
    'from ctrviz import widgets\nwidgets.auc("fm")',
    "from ctrviz.course.figures.upload import Upload\nUpload()",
    'widgets.playground("xdeepfm", "lr", models=[], pattern="triple")',
]


@pytest.fixture
def address(tmp_path):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [*map(nbformat.v4.new_code_cell, CELLS)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "live.ipynb")
    token, own = secrets.token_hex(), tmp_path / "jupyter"
    folders = ("RUNTIME_DIR", "CONFIG_DIR", "DATA_DIR")
    environment = os.environ | {f"JUPYTER_{name}": str(own) for name in folders}
    options = "--no-browser --allow-root --ip=127.0.0.1 --LabApp.news_url=None"
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    server = subprocess.Popen(
        command, cwd=tmp_path, env=environment | {"JUPYTER_TOKEN": token}
    )
    try:
        while not (found := list(own.glob("jpserver-*-open.html"))):
            assert server.poll() is None, "JupyterLab did not start."
            time.sleep(0.2)
        about = json.loads(next(found[0].parent.glob("jpserver-*.json")).read_text())
        yield f"{about['url']}lab/tree/live.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait()


def test_a_move_retrains_an_upload_is_read_and_the_playground_trains(address, tmp_path):
    names = ("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, names)))
        )
        page = browser.new_page(viewport={"width": 1280, "height": 1100})
        page.goto(address)
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run").click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

        banner = page.locator(".widget-html .cv-banner").first
        expect(banner).to_contain_text("(recorded)")
        before = re.search(r"AUC [\d.]+", banner.inner_text())[0]
        page.locator(".ui-slider-handle, .noUi-handle").first.press("End")
        expect(banner).to_contain_text("Training seed")
        expect(banner).to_contain_text("(trained now)")
        assert before not in banner.inner_text()

        (tmp_path / "mine.csv").write_text("city;click\nOslo;1\nLima;0\n")
        with page.expect_file_chooser() as chooser:
            page.locator(".widget-upload").click()
        chooser.value.set_files(tmp_path / "mine.csv")
        expect(page.get_by_text("mine.csv has 2 rows")).to_be_visible()

        playground = page.locator(".cv-playground")
        playground.get_by_role("button", name="Train").click()
        expect(playground.locator(".cv-auc").first).to_have_text(re.compile(r"0\.9"))
        playground.get_by_role("radio", name="50:50").check()
        sheet = playground.locator(".cv-paintable").first
        for key in "ArrowDown", "Space":
            sheet.press(key)
        expect(sheet).to_have_attribute("data-values", re.compile("^[^;]*;50%"))
        expect(sheet).to_be_focused()
        page.wait_for_timeout(500)
        assert "paint=" not in page.url
