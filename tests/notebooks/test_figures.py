"""Figures in a notebook: under a kernel, after losing it, and saved and reopened."""

import re
from pathlib import Path

import nbformat
from playwright.sync_api import expect

LESSON = Path(__file__).parents[2] / "lessons" / "04_fm.ipynb"
WIDGET = "application/vnd.jupyter.widget-view+json"
NEEDS_KERNEL = "you need a running kernel"
PLOTLY = """
from ctrviz import Recommender, datasets, plots

small = Recommender("cml", epochs=1).fit(datasets.load_ratings()[:3000])
plots.distance_space(small)
"""
EARLY_STOP = """
import time

from ctrviz.training.progress import progress_bar

with progress_bar(range(100), "fitting", "epoch") as bar:
    for epoch in bar:
        time.sleep(0.2)
        if epoch == 20:
            break
"""


def test_a_saved_lesson_shows_its_figures_under_a_new_server(jupyterlab):
    cells = nbformat.read(LESSON, 4).cells
    with jupyterlab([*cells, PLOTLY]) as notebook:
        outputs = notebook.run_all()
        assert not [each for each in outputs if each["output_type"] == "error"]
        assert (
            sum(WIDGET in each.get("data", {}) for each in outputs) == 2
        )  # shapes, auc
        ran = notebook.ask("panel.model.toJSON().cells")
        notebook.command("docmanager:save")

    drawn = [c["source"] for c in ran if "data-awaits" in str(c.get("outputs"))]
    assert len(drawn) >= 6
    with jupyterlab() as notebook:
        for source in drawn:
            cell = notebook.cell(source)
            expect(cell.locator(".cv-controls > div").first).to_be_visible()
            expect(cell.locator("[aria-busy]")).to_have_count(0)
            words = cell.locator(".jp-OutputArea").inner_text()
            assert not re.search("Error displaying|Loading widget|needs scripts", words)
            assert (NEEDS_KERNEL in words) == bool(
                re.search(r"s\.(auc|shapes)", source)
            )

        cell = notebook.cell("widgets.auc")
        banner = cell.locator(".cv-stage .cv-banner")
        before = banner.inner_text()
        cell.get_by_role("slider").press("End")
        expect(banner).not_to_have_text(before)
        expect(
            notebook.cell(PLOTLY).locator(".scatterlayer .point").first
        ).to_be_visible()


def test_a_move_retrains_until_the_kernel_goes(jupyterlab):
    with jupyterlab(['from ctrviz import widgets\nwidgets.auc("fm")']) as notebook:
        notebook.run_all()
        page = notebook.page
        banner = page.locator(".widget-html .cv-banner")
        expect(banner).to_contain_text("(recorded)")
        expect(page.locator(".cv-banner:visible")).to_have_count(1)
        expect(page.get_by_text(NEEDS_KERNEL)).to_be_hidden()
        before = re.search(r"AUC [\d.]+", banner.inner_text())[0]
        page.locator(".ui-slider-handle, .noUi-handle").press("End")
        expect(banner).to_contain_text("Training seed")
        expect(banner).to_contain_text("(trained now)")
        assert before not in banner.inner_text()

        notebook.ask("panel.sessionContext.restartKernel()")
        expect(page.get_by_text(NEEDS_KERNEL)).to_be_visible()
        expect(banner).to_be_hidden()
        expect(page.locator(".cv-banner:visible")).to_contain_text(before)


def test_a_figure_keeps_its_keys_and_works_when_shown_twice(jupyterlab):
    code = 'widgets.playground("xdeepfm", "lr", models=[], pattern="triple")'
    with jupyterlab([f"from ctrviz import widgets\n{code}", "# below"]) as notebook:
        notebook.run_all()
        cell, page = notebook.cell(code), notebook.page
        cell.get_by_role("button", name="Train").click()
        expect(cell.locator(".cv-auc").first).to_have_text(re.compile(r"0\.9"))
        cell.get_by_role("radio", name="clicks", exact=True).press("ArrowDown")
        expect(cell.get_by_role("radio", name="50:50")).to_be_checked()
        sheet = cell.locator(".cv-paintable").first
        for key in (
            "ArrowDown",
            "Space",
            "d",
            "d",
        ):  # JupyterLab's own: next cell, delete
            sheet.press(key)
        expect(sheet).to_have_attribute("data-values", re.compile("^[^;]*;50%"))
        expect(sheet).to_be_focused()
        assert notebook.ask("panel.model.cells.length") == 2
        page.wait_for_timeout(500)
        assert "paint=" not in page.url

        notebook.command("notebook:create-output-view")
        expect(page.get_by_role("button", name="Step")).to_have_count(2)
        expect(page.locator(".cv-figure[aria-busy]")).to_have_count(0)


def test_a_bar_that_stops_early_goes(jupyterlab):
    with jupyterlab([EARLY_STOP]) as notebook:
        notebook.page.keyboard.press("Control+Enter")
        output = notebook.page.locator(".jp-OutputArea")
        expect(output).to_contain_text("/100")
        notebook.page.get_by_text("| Idle").wait_for()
        expect(output).to_have_text("")
        assert WIDGET not in str(notebook.ask("panel.model.toJSON()"))
