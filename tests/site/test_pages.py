"""What every page promises."""

from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from book.serve import SITE

VIEWS = {  # served, colour scheme, width
    "light, served": (True, "light", 1280),
    "dark, from disk": (False, "dark", 1280),
    "phone, from disk": (False, "light", 375),
}
# Our own markup. The rest is the theme's, MathJax's or pandas'.
OURS = ".cv-figure, .lesson-links, article details, article blockquote, article h1"
WITH_A_MODEL = {"lessons/14_ddfl"}  # it carries trained weights for every film


def move(control):
    if control.locator("select").count():
        menu = control.locator("select")
        menu.select_option(index=int(menu.evaluate("menu => menu.selectedIndex == 0")))
    elif control.locator("[type=range]").count():
        slider = control.locator("input")
        slider.press("ArrowRight" if slider.input_value() == "0" else "ArrowLeft")
    elif control.locator("[type=search]").count():
        control.locator("input").fill("casablanca")
    else:
        control.locator("button, input:not(:checked)").first.click()


@pytest.mark.parametrize("view", VIEWS)
def test_controls_work_and_nothing_is_broken(visit, name, view):
    served, scheme, width = VIEWS[view]
    page = visit(name, served, scheme, width)
    assert page.evaluate("document.documentElement.dataset.theme") == scheme
    if page.locator("article .math").count():
        page.wait_for_selector("mjx-container")
        assert not page.locator("mjx-merror").count()
    if width > 500:
        context = {"include": [OURS], "exclude": ["details .highlight"]}
        found = Axe().run(page, context, {"preload": False}).response["violations"]
        assert not [
            (fault["id"], fault["nodes"][0]["html"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]

    figures = page.locator(".cv-figure:has(.cv-controls)").all()
    assert figures or "reference" in name
    for figure in figures:
        stage = figure.locator(".cv-stage").first
        controls = figure.locator(".cv-controls > div").all()
        assert controls
        for control in controls:
            before = stage.inner_html()
            move(control)
            assert stage.inner_html() != before, control.inner_text()

    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not page.locator("article .stderr, article img:not([alt])").count()


@cache
def read(file):
    return file.read_text("utf-8")


def test_weight_and_links(name):
    file = SITE / f"{name}.html"
    markup = read(file)
    soup = BeautifulSoup(markup, "html.parser")
    assert file.stat().st_size < (3_000_000 if name in WITH_A_MODEL else 1_500_000)
    assert "epoch/s" not in markup  # a progress bar
    assert len(soup.select(".lesson-links a[download]")) == 3 * name.startswith(
        "lessons/"
    )
    for link in soup.select("a[href]"):
        parts = urlsplit(link["href"])
        if parts.path and not parts.scheme:
            target = (file.parent / unquote(parts.path)).resolve()
            assert target.is_file(), link["href"]
            assert not parts.fragment or f'id="{parts.fragment}"' in read(target), link[
                "href"
            ]
