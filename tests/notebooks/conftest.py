"""A real JupyterLab in a browser: version 4 in .venv, and 3 with Colab's versions."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from playwright.sync_api import expect, sync_playwright

from tests.browsers import launch

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
OPTIONS = (
    "--no-browser --allow-root --ip=127.0.0.1 --expose-app-in-browser "
    "--LabApp.news_url=None "
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
)
if hasattr(LabApp, "extension_manager"):  # which from version 4 would ask PyPI
    OPTIONS += " --LabApp.extension_manager=readonly"
PATIENCE = 120_000  # milliseconds, since cells train models


class Notebook:
    """An open notebook. `command` takes the name behind one of JupyterLab's menu items."""

    def __init__(self, page):
        self.page = page

    def command(self, name, **arguments):
        script = "async (given) => { await jupyterapp.commands.execute(...given) }"
        self.page.evaluate(script, [name, arguments])

    def ask(self, expression):
        """Evaluate a script in which `panel` is the notebook."""
        return self.page.evaluate(
            f"(async (panel) => {expression})(jupyterapp.shell.currentWidget)"
        )

    def run_all(self):
        """Return the outputs of every cell, as they would be saved."""
        self.command("notebook:run-all-cells")
        cells = self.ask("panel.model.toJSON().cells")
        return [output for cell in cells for output in cell.get("outputs", [])]

    def cell(self, words):
        """Scroll to the first cell whose source has these words, and return it."""
        sources = self.ask("panel.model.toJSON().cells.map((cell) => cell.source)")
        index = next(i for i, source in enumerate(sources) if words in source)
        self.ask(f"panel.content.activeCellIndex = {index}")
        self.ask("panel.content.scrollToCell(panel.content.activeCell)")
        return self.page.locator(".jp-Cell.jp-mod-active")


@contextmanager
def serve(folder, home):
    """Start a server whose settings and record of trusted notebooks are in `home`."""
    folders = ("RUNTIME_DIR", "CONFIG_DIR", "DATA_DIR")
    token = secrets.token_hex()
    environment = {
        **{name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"},
        **{f"JUPYTER_{name}": str(home) for name in folders},
        "JUPYTER_TOKEN": token,
    }
    # A reader's JupyterLab is often installed apart from the kernel, with no plotly.
    (home / "labconfig").mkdir(parents=True, exist_ok=True)
    config = {"disabledExtensions": {"jupyterlab-plotly": True}}
    (home / "labconfig" / "page_config.json").write_text(json.dumps(config))
    for old in home.glob("jpserver-*"):
        old.unlink()
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS.split()]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while not any(home.glob("jpserver-*-open.html")):
                assert server.poll() is None, "JupyterLab did not start."
                time.sleep(0.2)
            about = json.loads(next(home.glob("jpserver-*.json")).read_text())
            yield f"{about['url']}lab/tree/lesson.ipynb?token={token}"
        finally:
            server.terminate()


@contextmanager
def open_notebook(browser, folder, home, cells=None):
    if cells:
        cells = [
            nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells
        ]
        notebook = nbformat.v4.new_notebook(
            cells=cells, metadata={"kernelspec": KERNEL}
        )
        nbformat.write(notebook, folder / "lesson.ipynb")
    view = {"width": 1280, "height": 1100}
    with serve(folder, home) as address, browser.new_page(viewport=view) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        page.get_by_text("| Idle").wait_for()
        yield Notebook(page)


@pytest.fixture
def jupyterlab(tmp_path, tmp_path_factory, browser):
    """Start a server and open the notebook in tmp_path, after writing any cells given."""
    expect.set_options(timeout=PATIENCE)
    yield partial(open_notebook, browser, tmp_path, tmp_path_factory.mktemp("jupyter"))
    expect.set_options(timeout=None)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)
