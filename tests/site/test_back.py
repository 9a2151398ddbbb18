"""A figure agrees with its controls when the browser builds its page a second time."""

import pytest

from tests.site.every_figure import (
    IN_BOOK,
    PLACES,
    SETTLE,
    key_that_moves,
    open_figures,
)

CONTROLS = ".cv-figure :is(select, [type=range], .cv-switch :checked)"
# For each figure, its controls' values and its stage, without the ids that are random.
STATE = """() => [...document.querySelectorAll(".cv-figure:has(.cv-controls)")]
  .map((figure) => [
    [...figure.querySelectorAll("input, select")]
      .map((e) => e.type == "radio" ? e.checked : e.value),
    figure.querySelector(".cv-stage").innerHTML
      .replace(/(name|id|aria-controls)="cv-[^"]*"/g, ""),
  ])"""


def state(page):
    page.wait_for_function("!document.querySelector('.cv-figure[aria-busy]')")
    page.evaluate(SETTLE)
    return page.evaluate(STATE)


def move_all(page):
    """Go backwards, since a control may replace those that follow it."""
    controls = page.locator(CONTROLS).filter(visible=True)
    for n in reversed(range(controls.count())):
        controls.nth(n).press(key_that_moves(controls.nth(n)))


def leave_and_return(page, link):
    page.evaluate("self.wasHere = true")
    page.evaluate(
        "href => Object.assign(document.createElement('a'), {href}).click()", link
    )
    page.wait_for_url(link)
    page.go_back()
    assert not page.evaluate("self.wasHere"), "The back/forward cache is on."


@pytest.fixture
def elsewhere(address, tmp_path):
    """A page to leave for, when served and when on disk."""
    file = tmp_path / "elsewhere.html"
    file.write_text("<!doctype html><title>Elsewhere</title>", "utf-8")
    return {True: f"{address}/genindex.html", False: file.as_uri()}


def assert_same(found, expected):
    assert [values for values, _ in found] == [values for values, _ in expected]
    assert [n for n, own in enumerate(found) if own != expected[n]] == []


# The book's pages take turns at being served, and the home page goes both ways.
@pytest.mark.parametrize(
    ("place", "served"),
    [(place, place in IN_BOOK[1::2]) for place in PLACES] + [(IN_BOOK[0], True)],
)
def test_back_gives_the_figures_that_the_address_does(
    place, served, visit, show, open_page, elsewhere
):
    page = open_figures(place, visit, show, served)
    first = state(page)
    move_all(page)
    assert state(page) != first
    leave_and_return(page, elsewhere[served])
    assert_same(state(page), state(open_page(page.url)) if "?" in page.url else first)


@pytest.mark.parametrize("place", ["lessons/02_clicks", "lessons/14_ddfl", "report"])
def test_so_does_a_reload(place, visit, show):
    page = open_figures(place, visit, show)
    first = state(page)
    move_all(page)
    page.reload()
    assert_same(state(page), first)


def test_the_playground_comes_back_as_it_was(visit, elsewhere):
    page = visit("lessons/06_wide_deep", served=True)
    pattern = page.get_by_role("combobox", name="pattern")
    pattern.press(key_that_moves(pattern))
    page.wait_for_url("**/*.html?model=*")
    chosen = pattern.input_value()
    for come_back in (lambda: leave_and_return(page, elsewhere[True]), page.reload):
        come_back()
        state(page)
        assert pattern.input_value() == chosen
