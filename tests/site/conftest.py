"""The built book in a real browser, with every outside request refused."""

import json
import re
from functools import cache
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from playwright.sync_api import BrowserContext, Locator, Page, sync_playwright

from book.serve import SITE, open_server
from ctrviz.widgets.linking import SCRIPTS, link
from tests.browsers import chosen, firefox_options, launch

TOC = yaml.safe_load((Path(__file__).parents[2] / "_toc.yml").read_text("utf-8"))
PAGES = [TOC["root"], *(c["file"] for part in TOC["parts"] for c in part["chapters"])]
IN_FIREFOX = chosen() == "firefox"


@pytest.fixture(params=PAGES)
def name(request):
    return request.param


@pytest.fixture(scope="session")
def browser_for():
    """One Chromium serves for every view, but each needs a Firefox of its own."""
    with sync_playwright() as playwright:

        @cache
        def launched(*view):
            return launch(playwright, **(firefox_options(*view) if view else {}))

        yield lambda *view: launched(*view) if IN_FIREFOX else launched()


@pytest.fixture(scope="session")
def browser(browser_for):
    return browser_for()


@pytest.fixture
def finger():
    """Ask for this where a click cannot stand in for a tap."""
    if IN_FIREFOX:
        pytest.skip("Playwright has no touch in a stock Firefox")


@pytest.fixture(autouse=IN_FIREFOX)
def _without_touch(monkeypatch):
    """In Firefox, Playwright's taps silently do nothing, so they become clicks."""

    def touchscreen(page):
        return SimpleNamespace(tap=page.mouse.click)

    def skip(*_):
        pytest.skip("Firefox has no CDP, by which Playwright drags a finger")

    monkeypatch.setattr(Locator, "tap", Locator.click)
    monkeypatch.setattr(BrowserContext, "new_cdp_session", skip)
    monkeypatch.setattr(Page, "touchscreen", property(touchscreen))


@pytest.fixture(scope="session")
def address():
    """The site under a sub-path, as on GitHub Pages. Port 0 is any free one."""
    assert (SITE / "index.html").exists(), "Build the site first, with `make site`."
    with open_server(range(1), SITE.parent) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}"
        server.shutdown()


@pytest.fixture
def problems():
    """The errors and outside requests of a test's pages. Any one of them fails it."""
    yield (problems := [])
    assert not problems


@pytest.fixture
def open_page(browser_for, address, problems):
    """Open a page, and watch it for problems."""
    pages = []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    def open_page(url, scheme="light", width=1280, motion="reduce"):
        phone = width < 500
        page = browser_for(scheme, motion, phone).new_page(
            color_scheme=scheme,
            viewport={"width": width, "height": 800},
            has_touch=phone,
            reduced_motion=motion,
        )
        pages.append(page)
        page.on(
            "console", lambda said: said.type == "error" and problems.append(said.text)
        )
        page.on("pageerror", lambda error: problems.append(str(error)))
        # Firefox leaves a missing file out of the console.
        page.on("response", lambda got: got.status == 404 and problems.append(got.url))
        page.route(re.compile(rf"^(?!{re.escape(address)})https?:"), refuse)
        page.goto(url)
        page.wait_for_function("!document.querySelector('.cv-figure[aria-busy]')")
        return page

    yield open_page
    for page in pages:
        page.close()


@pytest.fixture
def visit(open_page, address):
    """Open a page of the book."""

    def visit(name, served=False, *view, query="", **named):
        root = address if served else SITE.as_uri()
        return open_page(f"{root}/{name}.html{query}", *view, **named)

    return visit


@pytest.fixture
def show(open_page, tmp_path):
    """Open one figure on a bare page, as a notebook would show it."""

    def show(figure, **view):
        file = tmp_path / "figure.html"
        head = "<!doctype html><meta charset=utf-8><html lang=en><title>Figure</title>"
        file.write_text(head + figure.to_html(), "utf-8")
        return open_page(file.as_uri(), **view)

    return show


@pytest.fixture(scope="session")
def play(browser):
    """Run a recorded program in the page's player, and return its outputs as arrays."""
    page = browser.new_page()
    page.add_script_tag(
        content=link({SCRIPTS / "player.js": "load"}, "self.load = load;")
    )
    script = """(given) => {
      const [program, inputs] = JSON.parse(given);
      const { run, shapes } = load(program);
      const flat = Object.entries(run(inputs));
      return flat.map(([name, numbers]) => [name, [...numbers], shapes[name]]);
    }"""

    def play(program, **inputs):
        flat = {name: np.ravel(own.tolist()).tolist() for name, own in inputs.items()}
        outputs = page.evaluate(script, json.dumps([program, flat]))
        return {name: np.reshape(numbers, shape) for name, numbers, shape in outputs}

    yield play
    page.close()
