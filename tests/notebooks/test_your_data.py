"""Lesson 16 with a reader's own files, by the button and by a typed path."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
from playwright.sync_api import expect

from ctrviz import load

LESSON = Path(__file__).parents[2] / "lessons" / "16_your_data.ipynb"
LIMIT = 10 * 2**20  # bytes in one message to a Jupyter server


def recipe(file):
    """Return the lesson's first half, as a reader edits it for a file of their own."""
    cells = nbformat.read(LESSON, 4).cells
    end = next(i for i, cell in enumerate(cells) if "## Split by time" in cell.source)
    for cell in cells:
        cell.source = cell.source.replace("ctrviz-files/example-flights.csv", file)
        cell.source = cell.source.replace('LABEL = "late"', 'LABEL = "click"')
    return cells[:end]


def write_clicks(path, rows, separator=","):
    city, app = np.random.default_rng(0).integers(3, size=(2, rows))
    table = {"city": np.take(["Oslo", "Lima", "Pune"], city), "app": app}
    pd.DataFrame(table | {"click": 1 * (city == app)}).to_csv(
        path, sep=separator, index=False
    )


def upload(cell, file):
    with cell.page.expect_file_chooser() as chooser:
        cell.locator(".widget-upload").click()
    chooser.value.set_files(file)


def test_an_upload_outlasts_run_all_and_ends_in_a_report(jupyterlab, tmp_path):
    write_clicks(tmp_path / "mine.csv", 600, ";")
    with jupyterlab(recipe("ctrviz-files/mine.csv")) as notebook:
        assert "no file ctrviz-files/mine.csv" in notebook.run_all()[-1]["evalue"]
        cell = notebook.cell("Upload()")
        upload(cell, tmp_path / "mine.csv")
        expect(cell).to_contain_text("mine.csv has 600 rows")

        assert "error" not in {each["output_type"] for each in notebook.run_all()}
        expect(notebook.cell("ENCODING =")).to_contain_text(
            "Read 600 rows from ctrviz-files/mine.csv"
        )
        with notebook.page.expect_download() as download:
            notebook.cell("save_html").get_by_role("link").click()
        report = (tmp_path / "ctrviz-files" / "report.html").read_bytes()
        assert download.value.suggested_filename == "report.html"
        assert download.value.path().read_bytes() == report
    model = load(tmp_path / "ctrviz-files" / "model.ctrviz")
    assert list(model.feature_names_in_) == ["city", "app"]


def test_an_upload_past_the_limit_names_another_way_and_trains_nothing(
    jupyterlab, tmp_path
):
    write_clicks(tmp_path / "large.csv", 1_500_000)
    assert (tmp_path / "large.csv").stat().st_size > LIMIT
    with jupyterlab(recipe("ctrviz-files/large.csv")[:10]) as notebook:
        notebook.run_all()
        cell = notebook.cell("Upload()")
        with notebook.page.expect_websocket():  # the server hangs up, and it reconnects
            upload(cell, tmp_path / "large.csv")
        notebook.page.get_by_text("| Idle").wait_for()
        expect(cell.get_by_text("drag it into the file browser")).to_be_visible()
        assert "no file ctrviz-files/large.csv" in notebook.run_all()[-1]["evalue"]
        expect(
            notebook.cell('CTRClassifier("deepfm", e').locator("table")
        ).to_have_count(0)

        (tmp_path / "large.csv").rename(tmp_path / "ctrviz-files" / "large.csv")
        reading = notebook.cell("ENCODING =")
        notebook.command("notebook:run-cell")
        expect(reading).to_contain_text(
            "Read 1,500,000 rows from ctrviz-files/large.csv"
        )
