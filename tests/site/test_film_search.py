"""Titles as readers type them."""

import pytest
from playwright.sync_api import expect

from tests.site.every_figure import open_figures

FILMS = {
    "WALL-E": "WALL·E (2008)",
    "Leon": "Léon: The Professional",
    "Monsters Inc": "Monsters, Inc. (2001)",
    "Up": "Up (2009)",
    "Big": "Big (1988)",
}


@pytest.mark.parametrize(
    "place", ["lessons/10_xdeepfm", "lessons/14_ddfl", "neighbours"]
)
def test_every_search_box_finds_a_film_however_it_is_typed(place, visit, show):
    page = open_figures(place, visit, show)
    boxes = page.locator(".cv-figure [type=search]:not([aria-label^=genres])").all()
    assert boxes
    for box in boxes:
        for typed, title in FILMS.items():
            box.fill(typed)
            chosen = page.locator(".cv-matches:visible [aria-selected=true]")
            expect(chosen).to_contain_text(title)
